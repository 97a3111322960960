import argparse
import signal
import sys
from random import Random

from scripts import services
from tests.server.faults.runs import LAPTOP, SERVER, event_on


def main():
    parser = argparse.ArgumentParser(
        "faults.py", description="Kills each part of a private Torikumi in mid-event."
    )
    parser.add_argument(
        "--seed", type=int, default=1, help="fixes the order, delays and results (default: 1)"
    )
    parser.add_argument(
        "--passes", type=int, default=1, choices=range(1, 13), metavar="1-12", help="default: 1"
    )
    parser.add_argument("--players", type=int, default=129, help="default: 129")
    parser.add_argument("--only", choices=["laptop", "server"])
    options = parser.parse_args()
    if not 16 <= options.players <= 20_000:
        parser.error("--players must be from 16 to 20000")
    if options.only != "laptop" and not (services.find_postgres() and services.find_redis()):
        parser.error("the server's run needs Postgres and Redis installed. Without them, use --only laptop")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that everything started is stopped
    for name, kinds in (("laptop", LAPTOP), ("server", SERVER)):
        if options.only in (None, name):
            strikes = kinds * options.passes
            Random(options.seed).shuffle(strikes)
            _play(name, strikes, options)


def _play(name, strikes, options):
    with event_on(
        server=name == "server", players=options.players, rounds=len(strikes) + 1, seed=options.seed
    ) as run:
        for strike in strikes:
            print(f"{name}: {strike.part} killed {strike.moment}".ljust(56), end="", flush=True)
            print(f"round paired in {run.play_round(strike):4.1f} s", flush=True)
        run.play_round()
        print(
            f"{name}: {len(strikes)} kills. All {len(run.hall.acknowledged)} acknowledged results "
            f"are stored once, and all {run.number} rounds are whole.",
            flush=True,
        )


main()
