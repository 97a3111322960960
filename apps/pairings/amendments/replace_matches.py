"""Replaces some of a round's matches, and records that. Callers are inside the gate."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.pairings.models import Amendment, Match, Objection, Round
from apps.pairings.scores.carried_losses import serve_pending
from apps.pairings.scores.stored_result import settle_table
from apps.pairings.selectors.rounds import latest_round, play_has_started
from apps.pairings.selectors.seating import can_be_rearranged, table_plan_of
from apps.pairings.selectors.tables import TableView
from apps.pairings.sides import with_sides
from apps.pairings.standings import outdate_standings
from apps.pairings.storage import NewMatch, end_objections, store_matches, void_matches
from apps.players.models import Entry
from apps.players.push_subscriptions import queue_push
from apps.rules.results import Outcome


def listed(
    match_id: int, table: int | None, entry_ids: Sequence[int], sides: Sequence[str] = ()
) -> dict[str, Any]:
    match = {"match": match_id, "table": table, "entries": list(entry_ids)}
    return match | {"sides": list(sides)} if any(sides) else match


def new_match(players: Sequence[int], reasons: Sequence[str], group: int = 1, slot: str = "") -> NewMatch:
    """A table of two, not numbered yet, or a bye."""
    if len(players) == 2:
        return NewMatch(players, None, reasons=reasons, slot=slot, group=group)
    return NewMatch(players, None, Match.Kind.BYE, Outcome.BYE, None, reasons, slot, group)


def at_their_tables(
    event: Event,
    matches: Sequence[NewMatch],
    in_use: Collection[int] = (),
    former: Mapping[int, int] | None = None,
) -> list[NewMatch]:
    pairs = [match.entry_ids for match in matches if len(match.entry_ids) == 2]
    numbers = iter(table_plan_of(event).number(pairs, in_use, former))
    return [match._replace(table=next(numbers)) if len(match.entry_ids) == 2 else match for match in matches]


def in_place_of(
    event: Event, round_: Round, old: Sequence[TableView], new: Sequence[NewMatch]
) -> list[NewMatch]:
    """Numbers the new tables so that as few as possible have to get up."""
    staying = round_.matches.filter(voided_at=None).exclude(pk__in=[table.id for table in old])
    former = {player: table.table for table in old if table.table for player in table.entry_ids}
    return at_their_tables(
        event, new, {table for table in staying.values_list("table", flat=True) if table}, former
    )


def needs_the_organizer(event: Event, round_: Round) -> bool:
    is_under_way = event.regulation.tables_start_alone and not round_.is_draft  # §5.4
    return event.regulation.is_competitive and (
        is_under_way or play_has_started(Round.objects.filter(pk=round_.pk))
    )


def require_right_to_amend(write: EventWrite, round_: Round) -> None:
    """Staff until play starts; after that, the organizer alone (§5.3.3, §8.5)."""
    write.require(Action.RUN_ROUNDS)
    if needs_the_organizer(write.scope, round_):
        write.require(
            Action.CORRECT_PLAYED_ROUND,
            gettext("Play has started, so only the organizer can change the pairings."),
        )


def replace_matches(
    write: EventWrite,
    round_: Round,
    old: Sequence[TableView],
    new: Sequence[NewMatch],
    kind: str,
    **details: object,
) -> Amendment:
    """`new` is numbered already."""
    old_ids = [table.id for table in old]
    void_matches(Match.objects.filter(pk__in=old_ids))
    end_objections(write, Objection.objects.filter(match__in=old_ids))
    new = with_sides(write.scope, round_, new)
    stored = store_matches(round_, new)
    if not round_.is_draft:
        Match.objects.filter(pk__in=[match.pk for match in stored]).update(is_changed=True)
        dropped = set(
            Entry.objects.filter(event=write.scope).exclude(dropped_at=None).values_list("id", flat=True)
        )
        for match, made in zip(stored, new, strict=True):
            if (
                match.kind == Match.Kind.PLAYED
                and made.outcome is None
                and dropped.intersection(made.entry_ids)
            ):
                settle_table(write, match)
        serve_pending(write, round_)
        outdate_standings(write)
    show_changed_seats(write, round_)
    return Amendment.objects.create(
        round=round_,
        kind=kind,
        before=[listed(table.id, table.table, table.entry_ids, table.side_keys) for table in old],
        after=[
            listed(match.pk, match.table, made.entry_ids, made.sides)
            for match, made in zip(stored, new, strict=True)
        ],
        **details,
    )


def show_changed_seats(write: EventWrite, round_: Round) -> None:
    """The public must not notice a change to a draft."""
    if round_.is_draft:
        write.raise_revision(Revision.STAFF)
    else:
        write.raise_revision(Revision.PAIRINGS)
        queue_push(write)


def ask_for_review(write: EventWrite, stage_id: int | None = None) -> None:
    """The running round was paired on a field that has changed since, so the console offers a re-pair."""
    round_ = latest_round(write.scope)
    if round_ and round_.is_running and can_be_rearranged(round_) and stage_id in (None, round_.stage_id):
        set_needs_review(write, round_, True)


def set_needs_review(write: EventWrite, round_: Round, needs_review: bool) -> None:
    if (
        Round.objects.filter(pk=round_.pk)
        .exclude(needs_review=needs_review)
        .update(needs_review=needs_review)
    ):
        write.raise_revision(Revision.INBOX)
