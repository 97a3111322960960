"""Install Torikumi if need be, then run the benchmarks, on a private Postgres and Redis where both exist."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import environment

_OWN_SETTINGS = ("DATABASE_", "REDIS_", "EMAIL_", "TORIKUMI_")


def main() -> int:
    environment.install(environment.RUNTIME_LOCK)
    import services  # only now: it needs the Python version that install() has checked

    # Never the user's own database, broker or mail server.
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the services are stopped
    with ExitStack() as running:
        if (postgres := services.find_postgres()) and (redis := services.find_redis()):
            variables["DATABASE_URL"] = running.enter_context(services.postgres(postgres))
            variables["REDIS_URL"] = running.enter_context(services.redis(redis))
        command = [str(environment.program("python")), "-m", "benchmarks", *sys.argv[1:]]
        benchmarks = subprocess.Popen(command, cwd=environment.ROOT, env=variables)
        running.callback(benchmarks.wait)
        running.callback(benchmarks.terminate)  # not kill: it has servers of its own to stop
        return benchmarks.wait()


if __name__ == "__main__":
    sys.exit(main())
