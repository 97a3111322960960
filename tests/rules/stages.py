"""Plays a stage of any format with chosen results."""

from dataclasses import replace
from itertools import count

from apps.rules.engine import checked_pairings
from apps.rules.formats import FORMATS
from apps.rules.play import Bout, Options
from apps.rules.results import MatchResult, Outcome
from benchmarks.simulate_stage import new_play
from tests.rules.notation import result


class Stage:
    """Players are letters, seeded in the order given."""

    def __init__(self, key, players, **options):
        self.format = FORMATS[key]
        self.play = new_play(list(players), Options(**options))
        self.clock = count(1)

    def draw(self, seed=1):
        return checked_pairings(self.format, self.play, seed)

    def meetings(self):
        return [table.a + table.b for table in self.draw().tables]

    def round(self, winners="", *, drawn="", both_lose="", advances="", seed=1):
        """Any table not named goes to its better seed."""
        draw = self.draw(seed)
        bouts = [
            Bout(bye.player, None, MatchResult(bye.player, None, Outcome.BYE), slot=bye.slot)
            for bye in draw.byes
        ]
        for number, a, b, _, slot, _ in draw.tables:
            best = min(a, b, key=lambda player: (player not in winners, self.play.seeds[player]))
            outcome = Outcome.A if best == a else Outcome.B
            outcome = (
                Outcome.DRAW
                if {a, b} & set(drawn)
                else Outcome.DOUBLE_LOSS
                if {a, b} & set(both_lose)
                else outcome
            )
            chosen = next((player for player in advances if player in (a, b)), None)
            bouts.append(Bout(a, b, MatchResult(a, b, outcome), number, slot, chosen, next(self.clock)))
        self.play = replace(self.play, rounds=[*self.play.rounds, bouts])
        return self

    def with_rounds(self, *rounds):
        """As given in the notation of notation.py, whatever the format would have paired."""
        played = [[Bout(r.a, r.b or r.absent, r) for r in map(result, line.split())] for line in rounds]
        self.play = replace(self.play, rounds=[*self.play.rounds, *played])
        return self

    def drop(self, players):
        self.play = replace(
            self.play, left={**self.play.left, **{player: next(self.clock) for player in players}}
        )
        return self

    def finish(self):
        while not self.is_over:
            self.round()
        return self

    @property
    def is_over(self):
        return self.format.is_over(self.play)

    @property
    def places(self):
        return " ".join(f"{row.rank}{row.player}" for row in self.format.standings(self.play))
