from apps.events.models import Event
from apps.pairings.models import Match
from apps.pairings.selectors.stages import members_of
from apps.rules.formats.drawn_knockouts import who_advances
from apps.rules.play import Decider, Slot


def seat_that_advances(event: Event, match: Match) -> int | None:
    """From a drawn knockout match."""
    stage, seated = match.round.stage, match.entry_ids()
    members = members_of(stage).filter(entry__in=seated)
    seeds = {str(pk): seed for pk, seed in members.values_list("entry_id", "seed")}
    chosen = who_advances(Slot.parse(match.slot), seeds, Decider(event.regulation.decider), stage.lot_seed)
    return None if chosen is None else seated.index(int(chosen))
