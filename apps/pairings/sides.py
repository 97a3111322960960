"""Assigns sides to matches that are about to be stored. Callers are inside the gate."""

from collections.abc import Sequence

from apps.events.models import Event
from apps.pairings.models import Round
from apps.pairings.selectors.history import plays_before, plays_of
from apps.pairings.storage import NewMatch
from apps.rules.random_order import derived_seed
from apps.rules.sides import sides_for


def with_sides(event: Event, round_: Round, new: Sequence[NewMatch]) -> list[NewMatch]:
    """By the pairer's rule, for each table that has none. In a top cut it also marks who may choose."""
    profile, stage, sided = event.profile, round_.stage, list(new)
    if not profile.gives_sides(round_.match_rules):
        return sided
    wanted = [
        index
        for index, match in enumerate(new)
        if len(match.entry_ids) == 2 and (stage.is_top_cut or not match.sides)
    ]
    if not wanted:
        return sided
    plays = plays_of(event, stage) if stage.rules.is_continuous else plays_before(event, round_)
    keys, seed = side_keys_of(event), derived_seed(stage.lot_seed, round_.pk)
    for group, play in enumerate(plays, start=1):
        own = [index for index in wanted if new[index].group == group]
        pairs = [(str(new[index].entry_ids[0]), str(new[index].entry_ids[1])) for index in own]
        for index, pair, choice in zip(own, pairs, sides_for(play, pairs, seed), strict=True):
            sided[index] = new[index]._replace(
                sides=new[index].sides or in_seat_order(keys, pair[0], choice.first_side),
                chooser=pair.index(choice.chooser) if choice.chooser else None,
            )
    return sided


def in_seat_order(side_keys: Sequence[str], a: str, first_side: str | None) -> tuple[str, ...]:
    if first_side is None:
        return ()
    return tuple(side_keys if first_side == a else reversed(side_keys))


def side_keys_of(event: Event) -> list[str]:
    return [side.key for side in event.profile.side_names]
