"""What waits for the scorekeeper: objections, requests to drop, and self-reports that disagree."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from apps.events.models import Event
from apps.pairings.models import Match, Objection, Seat
from apps.pairings.selectors.rounds import latest_round, open_matches
from apps.pairings.selectors.self_reports import Claim, ReportedResult
from apps.pairings.selectors.tables import TableView, views_of
from apps.pairings.text import describe_result
from apps.players.selectors import Player, players_of
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


class InboxItem(NamedTuple):
    objection: Objection
    player: Player
    table: TableView | None
    met_in: list[int]  # the rounds in which the two have played each other before

    @property
    def claim(self) -> Claim | None:
        return claim_in(self.objection)

    @property
    def claim_text(self) -> str:
        if self.claim is None or self.table is None:
            return ""
        names = [side.own.player.label for side in self.table.sides]
        return describe_result({"kind": Match.Kind.PLAYED} | self.claim._asdict(), names)


class Inbox(NamedTuple):
    items: list[InboxItem]
    disputes: list[TableView]


class Question(NamedTuple):
    """An objection to a result, as put to the opponent."""

    id: int
    round: int
    asker: int
    claim: ReportedResult  # from the opponent's side


def claim_in(objection: Objection) -> Claim | None:
    return (
        Claim(Outcome(objection.outcome), objection.score and GameScore(*objection.score))
        if objection.outcome
        else None
    )


def open_objections(event: Event) -> QuerySet[Objection]:
    return event.objections.filter(ending="", entry__voided_at=None).order_by("id")


def items_of(event: Event, objections: QuerySet[Objection]) -> list[InboxItem]:
    found = list(objections)
    tables = {
        table.id: table
        for table in views_of(event, Match.objects.filter(pk__in=[o.match_id or 0 for o in found]))
    }
    players = players_of(event, among=[objection.entry_id for objection in found], with_removed=True)
    items = []
    for objection in found:
        table = tables.get(objection.match_id or 0)
        met_in = _earlier_meetings(table) if table and objection.kind == Objection.Kind.HAVE_MET else []
        items.append(InboxItem(objection, players[objection.entry_id], table, met_in))
    return items


def inbox_of(event: Event) -> Inbox:
    disputes = []
    if round_ := latest_round(event):
        reported = open_matches(round_).filter(reports__voided_at=None, reports__position=Seat.B)
        disputes = [table for table in views_of(event, reported) if table.is_disputed]
    return Inbox(items_of(event, open_objections(event)), disputes)


def questions_of(event: Event) -> dict[int, Question]:
    """By the player who is to answer: the oldest that they have not."""
    unanswered: dict[int | None, list[Objection]] = defaultdict(list)
    for objection in open_objections(event).filter(kind=Objection.Kind.RECORD, opponent_agrees=None):
        unanswered[objection.match_id].append(objection)
    seats = Seat.objects.filter(match__in=[pk for pk in unanswered if pk], voided_at=None).order_by(
        "-match_id"
    )
    questions = {}
    for match_id, entry_id, position, number in seats.values_list(
        "match_id", "entry_id", "position", "round__number"
    ):
        for asked in unanswered[match_id]:
            if entry_id != asked.entry_id and (claim := claim_in(asked)):
                questions[entry_id] = Question(
                    asked.pk, number, asked.entry_id, ReportedResult.of(claim, position)
                )
    return questions


def _earlier_meetings(table: TableView) -> list[int]:
    a, b = table.entry_ids
    played = Seat.objects.filter(voided_at=None, match__kind=Match.Kind.PLAYED, match__lt=table.id)
    shared = played.filter(entry=a, match__in=played.filter(entry=b).values("match"))
    return sorted(shared.values_list("round__number", flat=True))
