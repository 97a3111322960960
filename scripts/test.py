"""Install Torikumi if need be, then run the tests. Arguments go to pytest.

TORIKUMI_TEST_STRICT=1 makes a missing program a failure. TORIKUMI_TEST_SQLITE=1 leaves Postgres out.
"""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import environment

HOW_TO_GET = {
    "Postgres": "apt install postgresql, or brew install postgresql",
    "Redis": "apt install redis-server, or brew install redis",
    "Chromium": "apt install chromium, or set TORIKUMI_CHROMIUM to Chrome's path",
}


def main() -> int:
    environment.install(environment.DEVELOPMENT_LOCK)
    import services  # only now: it needs the Python version that install() has checked

    postgres, redis, chromium = services.find_postgres(), services.find_redis(), services.find_chromium()
    missing = [name for name, found in zip(HOW_TO_GET, (postgres, redis, chromium), strict=True) if not found]
    advice = "".join(f"\n  {name}: {HOW_TO_GET[name]}" for name in missing)
    if missing and os.environ.get("TORIKUMI_TEST_STRICT"):
        sys.exit(f"Programs that the tests need are missing:{advice}")

    variables = dict(os.environ, TORIKUMI_CHROMIUM=chromium or "")
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts compiles everything
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the services are stopped
    with ExitStack() as running:
        try:
            if postgres and not os.environ.get("TORIKUMI_TEST_SQLITE"):
                database = services.postgres(postgres, services.UnsyncedPostgres)
                variables["TORIKUMI_TEST_DATABASE_URL"] = running.enter_context(database)
                if redis:
                    variables["TORIKUMI_TEST_REDIS_URL"] = running.enter_context(services.redis(redis))
        except services.ServiceError as error:
            sys.exit(f"{error}\nTo test on SQLite instead, set TORIKUMI_TEST_SQLITE=1.")
        command = [str(environment.program("python")), "-m", "pytest", *sys.argv[1:]]
        status = subprocess.call(command, cwd=environment.ROOT, env=variables)

    if missing:
        skipped = ["the races and the worker's tests"] * (not (postgres and redis))
        skipped += ["the browser journeys"] * (not chromium)
        used = "Postgres" if "TORIKUMI_TEST_DATABASE_URL" in variables else "SQLite"
        print(f"\nThe tests ran on {used}, and skipped {' and '.join(skipped)}. To run them:{advice}")
    return status


if __name__ == "__main__":
    sys.exit(main())
