"""Who wins each raffle. They are settled together, as one may leave out another's winners.

What stands is played through in the order in which it happened: draws, passings over, handovers, drops and
disqualifications. So a winner keeps a prize whatever becomes of other winners, and what is undone leaves no
trace. A prize that comes free goes to the first in its lot's order who can have it at that moment.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from apps.prizes.eligibility import Candidate
from apps.prizes.models import Handover, Prize, PrizeLot


@dataclass(eq=False)
class Raffle:
    """Players are given by entry id."""

    prize: Prize
    number: int  # among the event's raffles, as they were drawn
    order: list[int]
    rivals: list["Raffle"] = field(default_factory=list)  # nobody wins both this and one of these
    is_drawn: bool = False
    out: set[int] = field(default_factory=set)  # barred, or passed over
    waiting: set[int] = field(default_factory=set)  # winners who have not had it yet
    handed: dict[int, int] = field(default_factory=dict)

    @property
    def unclaimed(self) -> int:
        return (self.prize.quantity - sum(self.handed.values())) // self.prize.each

    def has_won_a_rival(self, player: int) -> bool:
        return any(player in rival.waiting or player in rival.handed for rival in self.rivals)

    def is_a_second_prize(self, player: int) -> bool:
        """Of two that were both handed over, the one that was drawn later is not due."""
        return any(player in rival.handed for rival in self.rivals if rival.number < self.number)

    def fill(self) -> None:
        free = self.unclaimed - len(self.waiting) if self.is_drawn else 0
        for player in self.order:
            if free <= 0:
                break
            if player in self.out or player in self.waiting or player in self.handed:
                continue
            if not self.has_won_a_rival(player):
                self.waiting.add(player)
                free -= 1

    # Each step says whether a prize may have come free.

    def draw(self) -> bool:
        self.is_drawn = True
        return True

    def put_out(self, player: int) -> bool:
        was_waiting = player in self.waiting
        self.out.add(player)
        self.waiting.discard(player)
        return was_waiting

    def hand_over(self, player: int, count: int) -> bool:
        """What has left the table comes before any claim."""
        self.handed[player], was_waiting = count, player in self.waiting
        self.waiting.discard(player)
        if was_waiting and count == self.prize.each:
            return False
        self.waiting = set([one for one in self.order if one in self.waiting][: max(0, self.unclaimed)])
        for rival in self.rivals:
            rival.waiting.discard(player)
        return True

    def take_back(self, player: int) -> bool:
        """They are still its winner, if they can be."""
        self.handed.pop(player, None)
        can_win = player in self.order and player not in self.out and not self.has_won_a_rival(player)
        if can_win and len(self.waiting) < self.unclaimed:
            self.waiting.add(player)
        return True


def raffles_of(
    lots: Sequence[PrizeLot], candidates: Mapping[int, Candidate], handovers: Iterable[Handover]
) -> dict[int, Raffle]:
    """By prize id. `lots` come oldest first, and `handovers` include those that were taken back."""
    ids = {found.player.number: pk for pk, found in candidates.items()}
    raffles: dict[int, Raffle] = {}
    steps: list[tuple[datetime, Callable[[], bool]]] = []
    for lot in lots:
        if lot.prize is None:
            continue
        raffle = Raffle(lot.prize, len(raffles), [ids[number] for number in lot.numbers if number in ids])
        for earlier in raffles.values() if lot.prize.skips_winners else ():
            raffle.rivals.append(earlier)
            earlier.rivals.append(raffle)
        raffles[lot.prize.pk] = raffle
        for player in raffle.order:
            if candidates[player].bar_from(lot.prize):
                at = candidates[player].barred_at(lot.prize) or lot.created_at
                steps.append((at, partial(raffle.put_out, player)))
        steps.append((lot.created_at, raffle.draw))
    for given in handovers:
        if (of := raffles.get(given.prize_id)) is None:
            continue
        if given.count:
            steps.append((given.created_at, partial(of.hand_over, given.entry_id, given.count)))
            if given.voided_at:
                steps.append((given.voided_at, partial(of.take_back, given.entry_id)))
        elif given.voided_at is None:
            steps.append((given.created_at, partial(of.put_out, given.entry_id)))
    for _, step in sorted(steps, key=lambda timed: timed[0]):
        if step():
            for raffle in raffles.values():
                raffle.fill()
    return raffles
