"""Events in short: "A>B" is a win, "A=B" a draw, "A!B" a double loss, "A" a bye, "A/B" a walkover."""

import re

from apps.rules.profiles import ACG
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file import FilePlayer, ResultsFile

OUTCOMES = {">": Outcome.A, "=": Outcome.DRAW, "!": Outcome.DOUBLE_LOSS}


def result(text):
    a, sign, b = re.fullmatch(r"(\w+)([>=!/]?)(\w*)", text).groups()
    if sign in OUTCOMES:
        return MatchResult(a, b, OUTCOMES[sign])
    return MatchResult(a, None, Outcome.BYE, absent=b or None)


def event(players, *rounds, planned=None, dropped="", scoring=ACG.scoring):
    return ResultsFile(
        name="Test",
        profile=ACG,
        scoring=scoring,
        players=[FilePlayer(player, dropped=player in dropped) for player in players],
        rounds=[[result(text) for text in line.split()] for line in rounds],
        planned_rounds=planned,
    )


def meetings(pairing):
    return {"".join(sorted((table.a, table.b))) for table in pairing.tables}
