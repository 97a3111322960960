"""Install Torikumi if need be, then serve it. Options are those of `torikumi serve`."""

import sys

import environment

if __name__ == "__main__":
    environment.install(environment.RUNTIME_LOCK)
    environment.hand_over([str(environment.program("torikumi")), "serve", *sys.argv[1:]])
