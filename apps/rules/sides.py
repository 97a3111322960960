"""Who plays which side, in a game whose two players have different roles.

The engine knows only a first side and a second. A game's profile names them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain
from random import Random
from typing import NamedTuple

from apps.rules.field import Contender, Field, Table
from apps.rules.play import Bout, Draw, Play
from apps.rules.results import MatchResult


class SideReason(StrEnum):
    SWAPPED = "swapped"
    SURPLUS = "surplus"
    LOT = "lot"
    CHOICE = "choice"


class SideChoice(NamedTuple):
    first_side: str  # the player who takes it
    reason: SideReason
    chooser: str | None = None  # who may choose otherwise; until then `first_side` stands


@dataclass
class SideHistory:
    """The games played so far. A bye or a walkover is none."""

    surplus: Counter[str] = field(default_factory=Counter)  # games on the first side, less the second
    first_against: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    played: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, play: Play) -> "SideHistory":
        history = cls()
        history.add_bouts(chain(play.bouts(), *(bouts for _, bouts in play.deciding)))
        return history

    def add(self, first: str, second: str) -> None:
        self.surplus[first] += 1
        self.surplus[second] -= 1
        self.first_against[first].add(second)
        self.played.update((first, second))

    def add_bouts(self, bouts: Iterable[Bout]) -> None:
        for bout in bouts:
            is_walkover = bout.result is not None and bout.result.b is None
            if bout.first_side and not is_walkover and (second := bout.other(bout.first_side)):
                self.add(bout.first_side, second)

    def add_results(self, results: Iterable[MatchResult]) -> None:
        """As a results file has them, with `a` on the first side."""
        for result in results:
            if result.b is not None:
                self.add(result.a, result.b)

    def mark(self, player: Contender) -> Contender:
        against = frozenset(self.first_against.get(player.id, ()))
        return player._replace(surplus=self.surplus[player.id], first_against=against)

    def onto(self, plain: Field) -> Field:
        return Field(tuple(map(self.mark, plain.players)), has_sides=True)


def field_with_sides(play: Play, plain: Field) -> Field:
    """`plain` itself where the play has no sides."""
    if not play.has_sides:
        return plain
    history = SideHistory()
    history.add_bouts(play.bouts())
    return history.onto(plain)


def due_first_side(a: Contender, b: Contender) -> SideChoice | None:
    """A rematch swaps sides; otherwise the lower surplus takes the first. None leaves it to chance."""
    a_had_it, b_had_it = b.id in a.first_against, a.id in b.first_against
    if a_had_it != b_had_it:
        return SideChoice(b.id if a_had_it else a.id, SideReason.SWAPPED)
    if a.surplus != b.surplus:
        return SideChoice(a.id if a.surplus < b.surplus else b.id, SideReason.SURPLUS)
    return None


def choose_sides(
    history: SideHistory, a: str, b: str, seed: int, cut_seeds: Mapping[str, int] | None = None
) -> SideChoice:
    """For any two players, in either order.

    In a cut, `history` is the cut's own. Until a choice is made there, the usual rule gives the sides.
    """
    pair = sorted((a, b))
    found = due_first_side(history.mark(Contender(a, 0)), history.mark(Contender(b, 0))) or SideChoice(
        Random(f"{seed}/{pair}").choice(pair), SideReason.LOT
    )
    if cut_seeds is not None and (chooser := chooser_in_cut(history, a, b, cut_seeds)):
        return SideChoice(found.first_side, SideReason.CHOICE, chooser)
    return found


def chooser_in_cut(history: SideHistory, a: str, b: str, seeds: Mapping[str, int]) -> str | None:
    """The higher seed chooses the side of their first game in the cut, also where a bye came before it."""
    higher = min(a, b, key=seeds.__getitem__)
    return None if higher in history.played else higher


def sides_for(play: Play, pairs: Collection[tuple[str, str]], seed: int) -> list[SideChoice]:
    """For each pair of the round after `play`."""
    history, cut_seeds = SideHistory.of(play), play.seeds if play.options.is_top_cut else None
    return [choose_sides(history, a, b, seed, cut_seeds) for a, b in pairs]


def with_sides(play: Play, draw: Draw, seed: int) -> Draw:
    """Gives sides to each table that has none, and leaves its seats as they are."""
    bare = [table for table in draw.tables if table.first_side is None] if play.has_sides else []
    if not bare:
        return draw
    choices = sides_for(play, [(table.a, table.b) for table in bare], seed)
    sided: dict[Table, Table] = {
        table: table._replace(first_side=choice.first_side)
        for table, choice in zip(bare, choices, strict=True)
    }
    return replace(draw, tables=tuple(sided.get(table, table) for table in draw.tables))
