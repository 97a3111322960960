"""Install Torikumi if need be, then run the benchmarks."""

import os
import sys

import environment

if __name__ == "__main__":
    environment.install(environment.RUNTIME_LOCK)
    os.chdir(environment.ROOT)
    environment.hand_over([str(environment.program("python")), "-m", "benchmarks", *sys.argv[1:]])
