"""Install Torikumi if need be, then take the manual's screenshots from the demo, into docs/img."""

import os

import environment


def main() -> None:
    environment.install(environment.DEVELOPMENT_LOCK)
    os.chdir(environment.ROOT)
    environment.hand_over([str(environment.program("python")), "-m", "tests.journeys.pictures"])


if __name__ == "__main__":
    main()
