"""Undoing an entry of the log. An undo is a new write by the ordinary commands, so nothing is erased."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from apps.events.actors import Caller
from apps.events.gate import Done, EventWrite, command
from apps.events.guards import require_unfinished
from apps.events.models import Event, LogEntry
from apps.events.permissions import Action
from apps.events.refusals import Missing, Refusal, Stale
from apps.events.selectors import log_of
from apps.pairings import ending, reseating, results, roster, rounds, top_cut
from apps.pairings.by_hand import vetted_matches
from apps.pairings.drafts import require_current
from apps.pairings.games import games_from_json
from apps.pairings.models import Amendment, Match, Round, Seat
from apps.pairings.selectors.seating import open_round, seating_of
from apps.pairings.selectors.tables import match_in
from apps.pairings.side_changes import set_side
from apps.players.selectors import entry_in
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome

UNDONE = "undone"


class Overtaken(Refusal):
    code = "overtaken"


@command(Action.VIEW_LOG)
def undo(write: EventWrite, log_entry_id: int) -> Done:
    """Whoever undoes needs the right to each of the writes that it takes."""
    event = write.scope
    if (entry := log_of(event).filter(pk=log_entry_id).first()) is None:
        raise Missing(gettext("There is no such entry in the log."))
    if not is_undoable(entry):
        raise Refusal(gettext("This kind of entry has no undo."))
    if undone_among(event, [entry.pk]):
        raise Stale(gettext("That has been undone already."))
    _UNDOS[entry.kind](replace(write.caller, request_key=""), event, entry)
    return Done(UNDONE, {"undoes": entry.pk})


def is_undoable(entry: LogEntry) -> bool:
    needs = {"round.paired": "published", "round.requested": "closed"}.get(entry.kind)
    return entry.kind in _UNDOS and (needs is None or bool(entry.subject[needs]))


def undone_among(event: Event, entry_ids: Collection[int]) -> set[int]:
    undos = event.log.filter(kind=UNDONE, pk__gt=min(entry_ids, default=0))
    return {subject["undoes"] for subject in undos.values_list("subject", flat=True)}.intersection(entry_ids)


def _require_latest(event: Event, entry: LogEntry, kinds: Collection[str], /, **about: object) -> None:
    """Or the undo would hit a later drop, publication or cut than the one that was meant."""
    same = {f"subject__{key}": value for key, value in about.items()}
    if event.log.filter(pk__gt=entry.pk, kind__in=kinds, **same).exists():
        raise Overtaken(gettext("This has been changed again since. Look further up the log."))


def _restore_result(caller: Caller, event: Event, match_id: int, before: Any, after: Any) -> None:
    match = match_in(event, match_id)
    if match.voided_at or results.snapshot_of(match) != after:
        raise Overtaken(gettext("That table has changed again since. Enter the right result instead."))
    if match.round.stage.rules.is_continuous and not before:
        raise Overtaken(gettext("That table has gone on to its next match. Enter the right result instead."))
    if before and before["kind"] == Match.Kind.PLAYED:
        score = before["score"] and GameScore(*before["score"])
        result = Outcome(before["outcome"]), score, games_from_json(before.get("played"))
        results.enter_result(caller, event, match_id, match.version, *result, exactly=True)
    else:
        results.clear_result(caller, event, match_id, match.version)


def _undo_result(caller: Caller, event: Event, entry: LogEntry) -> None:
    _return_leavers(caller, event, entry)
    _restore_result(caller, event, entry.subject["match"], entry.before, entry.after)


def _undo_accepted(caller: Caller, event: Event, entry: LogEntry) -> None:
    for accepted in entry.subject["accepted"]:
        _restore_result(caller, event, accepted["match"], None, accepted["result"])


def _return_leavers(caller: Caller, event: Event, entry: LogEntry) -> None:
    for entry_id in entry.subject.get(
        "leaving", [entry.subject["entry"]] if "entry" in entry.subject else []
    ):
        _require_latest(event, entry, ["player.dropped", "player.returned"], entry=entry_id)
        if (
            missed := Round.objects.published()
            .filter(event=event, published_at__gt=entry.created_at)
            .order_by("number")
            .first()
        ):
            message = gettext(
                "Round %(number)s was paired without %(name)s. Use Bring back, for no points in it."
            )
            raise Overtaken(message % {"number": missed.number, "name": entry_in(event, entry_id).name})
        roster.bring_back(caller, event, entry_id)


def _undo_publication(caller: Caller, event: Event, entry: LogEntry) -> None:
    kinds = ["round.published", "round.paired", "round.typed", "round.withdrawn", "round.unpublished"]
    _require_latest(event, entry, kinds, round=entry.subject["round"])
    rounds.unpublish_round(caller, event, entry.subject["round"])


def _undo_closing(caller: Caller, event: Event, entry: LogEntry) -> None:
    number = entry.subject["closed" if entry.kind == "round.requested" else "round"]
    if not rounds.reopen_round(caller, event, number).changed:
        raise Overtaken(gettext("This has been changed again since. Look further up the log."))


def _undo_cut(caller: Caller, event: Event, entry: LogEntry) -> None:
    _require_latest(event, entry, ["cut.made", "cut.taken_back"])
    top_cut.take_back_cut(caller, event)


def _undo_end(caller: Caller, event: Event, entry: LogEntry) -> None:
    _require_latest(event, entry, ["event.reopened"])
    ending.reopen_event(caller, event)


def _undo_sides(caller: Caller, event: Event, entry: LogEntry) -> None:
    subject = entry.subject
    _require_latest(event, entry, ["sides.swapped"], match=subject["match"])
    set_side(caller, event, subject["match"], subject["entries"][0], subject["sides"][1])


def _undo_reseating(caller: Caller, event: Event, entry: LogEntry) -> None:
    _put_tables_back(caller, event, entry.subject["amendment"])


@command(Action.RUN_ROUNDS)
def _put_tables_back(write: EventWrite, amendment_id: int) -> Done:
    require_unfinished(write)
    change = Amendment.objects.get(pk=amendment_id)
    round_ = open_round(write.scope, change.round.number)
    reseating.require_right_to_reseat(write, round_)
    require_current(write.scope, round_)
    seating, made = seating_of(write.scope, round_), {item["match"] for item in change.after}
    old = [table for table in seating.tables if table.id in made]
    if (
        round_ != change.round
        or len(old) != len(made)
        or any(table.was_played or table.is_locked for table in old)
    ):
        raise Overtaken(gettext("One of those tables has been played, locked or changed again since."))
    new = vetted_matches(
        seating, [t for t in seating.tables if t.id not in made], [item["entries"] for item in change.before]
    )
    originals = Match.objects.in_bulk([item["match"] for item in change.before])
    seats = Seat.objects.filter(match__in=originals).exclude(side="")
    sides = dict(seats.values_list("entry_id", "side"))
    new = [
        match._replace(
            reasons=originals[item["match"]].reasons,
            sides=[sides[player] for player in match.entry_ids if player in sides],
        )
        for match, item in zip(new, change.before, strict=True)
    ]
    former = {player: item["table"] for item in change.before for player in item["entries"] if item["table"]}
    in_use = {table.table for table in seating.tables if table.table and table.id not in made}
    amendment = reseating.reseat(
        write, round_, old, reseating.at_their_tables(write.scope, new, in_use, former), Amendment.Kind.UNDONE
    )
    if change.kind != Amendment.Kind.BY_HAND or seating_of(write.scope, round_).unseated():
        reseating.ask_for_review(write)  # what the change had mended is wrong again
    return Done("round.put_back", {"round": round_.number, "amendment": amendment.pk})


_UNDOS: dict[str, Callable[[Caller, Event, LogEntry], None]] = {
    **dict.fromkeys(("result.entered", "result.changed", "result.cleared", "result.confirmed"), _undo_result),
    **dict.fromkeys(("player.dropped", "players.left"), _return_leavers),
    **dict.fromkeys(("round.published", "round.paired"), _undo_publication),
    **dict.fromkeys(("round.closed", "round.requested"), _undo_closing),
    **dict.fromkeys(("round.by_hand", "round.repaired", "round.paired_again"), _undo_reseating),
    **dict.fromkeys(("event.finished", "event.closed", "event.called_off"), _undo_end),
    "reports.accepted": _undo_accepted,
    "sides.swapped": _undo_sides,
    "cut.made": _undo_cut,
}
