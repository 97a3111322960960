"""Entering a result, for the pages and the API. From a judge it also answers the table's call."""

from datetime import datetime

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.permissions import Action
from apps.pairings.scores import staff_entry
from apps.pairings.scores.games import Games
from apps.pairings.selectors.tables import match_in
from apps.penalties.call_answers import answer_own_call
from apps.penalties.calls import answer_with_ruling
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


@command(Action.ENTER_RESULT)
def enter_result(
    write: EventWrite,
    /,
    match_id: int,
    version: int,
    outcome: Outcome | None,
    score: GameScore | None = None,
    games: Games = (),
    *,
    at_the_table: bool = False,
    at: datetime | None = None,
    **options: bool,
) -> Done | Unchanged:
    """A slip that is typed in at the desk answers no call but one that the typist has claimed."""
    done = staff_entry.take_result(write, match_id, version, outcome, score, games, **options)
    match = match_in(write.scope, match_id)
    call = answer_with_ruling(write, match, at) if at_the_table else answer_own_call(write, match)
    if call and isinstance(done, Unchanged):
        return Done("call.ruled", done.subject | {"call": call.pk})  # that the result stands
    return done
