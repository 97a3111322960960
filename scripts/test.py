"""Install Torikumi if need be, then run the tests. Arguments go to pytest.

With no selection, the slow tests are left out. A path, -m or -k runs all that it selects.
--all runs the slow tests too, and then runs again on SQLite whatever used Postgres.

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
    "Chromium": "apt install chromium-headless-shell, or set TORIKUMI_CHROMIUM to Chrome's path",
}
_NO_TESTS_SELECTED = 5  # pytest's exit status


def run_pytest(arguments: list[str], variables: dict[str, str]) -> int:
    # tests/support/selection.py says how many workers `auto` is. A later -n overrides it.
    command = [str(environment.program("python")), "-m", "pytest", "-n", "auto", "--dist", "worksteal"]
    return subprocess.call([*command, *arguments], cwd=environment.ROOT, env=variables)


def main() -> int:
    environment.install(environment.DEVELOPMENT_LOCK)
    import services  # only now: it needs the Python version that install() has checked

    postgres, redis, chromium = services.find_postgres(), services.find_redis(), services.find_test_browser()
    missing = [name for name, found in zip(HOW_TO_GET, (postgres, redis, chromium), strict=True) if not found]
    advice = "".join(f"\n  {name}: {HOW_TO_GET[name]}" for name in missing)
    if missing and os.environ.get("TORIKUMI_TEST_STRICT"):
        sys.exit(f"Programs that the tests need are missing:{advice}")

    runs_all = "--all" in sys.argv
    arguments = [argument for argument in sys.argv[1:] if argument != "--all"]
    uses_postgres = postgres and not os.environ.get("TORIKUMI_TEST_SQLITE")
    variables = dict(os.environ)
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts compiles everything
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the services are stopped
    with ExitStack() as running:
        database = {}
        try:
            if postgres and uses_postgres:
                url = running.enter_context(services.postgres(postgres, services.UnsyncedPostgres))
                database["TORIKUMI_TEST_DATABASE_URL"] = url
        except services.ServiceError as error:
            sys.exit(f"{error}\nTo test on SQLite instead, set TORIKUMI_TEST_SQLITE=1.")
        status = run_pytest(arguments if runs_all else ["--quick", *arguments], variables | database)
    if runs_all and uses_postgres and status in (0, 1):  # it was neither interrupted nor called wrongly
        print("\nThe second pass, on SQLite:", flush=True)
        second = run_pytest(["--second-pass", *arguments], variables | {"TORIKUMI_TEST_DATABASE_URL": ""})
        if status and not second:
            print("\nThe first pass, on Postgres, failed: see above.")
        status = status or (0 if second == _NO_TESTS_SELECTED else second)

    if missing:
        skipped = ["the races and the worker's tests"] * (not (postgres and redis))
        skipped += ["the browser journeys"] * (not chromium)
        used = "Postgres" if uses_postgres else "SQLite"
        print(f"\nThe tests ran on {used}, and skipped {' and '.join(skipped)}. To run them:{advice}")
    return status


if __name__ == "__main__":
    sys.exit(main())
