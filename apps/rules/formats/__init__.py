"""The formats of §3.1 and §3.2, each a `Format`. docs/using/formats.md describes them."""

from apps.rules.formats.base import Format
from apps.rules.formats.brackets import DoubleBracket, SingleBracket
from apps.rules.formats.casual import FreePlay, NoMatches, RandomPairing
from apps.rules.formats.queue import LoserStays, WinnerStays
from apps.rules.formats.random_knockout import RedrawnKnockout
from apps.rules.formats.round_robin import RoundRobin
from apps.rules.formats.swiss import DoubleElimination, Swiss

FORMATS: dict[str, Format] = {
    found.key: found
    for found in (
        *(Swiss(), SingleBracket(), RedrawnKnockout(), DoubleElimination(), DoubleBracket(), RoundRobin()),
        *(FreePlay(), RandomPairing(), WinnerStays(), LoserStays(), NoMatches()),
    )
}

__all__ = ["FORMATS", "Format"]
