"""Install Torikumi if need be, then break it on purpose in mid-event. `--help` lists the options."""

import importlib.util
import os
import sys

import environment


def main() -> None:
    python = sys.executable
    if sys.prefix == sys.base_prefix or importlib.util.find_spec("config") is None:
        environment.install(environment.RUNTIME_LOCK)
        python = str(environment.program("python"))
    os.chdir(environment.ROOT)
    environment.hand_over([python, "-m", "tests.server.faults", *sys.argv[1:]])


if __name__ == "__main__":
    main()
