"""Matches with their players and results, ready to show."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils.translation import gettext

from apps.events.models import Event
from apps.events.refusals import Missing
from apps.pairings.models import Game, Match, Result, Round, Seat
from apps.pairings.selectors.history import as_result, records_among, results_of
from apps.players.selectors import Player, players_of
from apps.rules.field import Reason
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome
from apps.rules.wording import REASON_TEXTS

_FEW_PLAYERS = 200  # up to here, ask for them by id; beyond, one sweep of the event is quicker


@dataclass(slots=True)
class SeatView:
    player: Player
    points_before: int = 0
    outcome: str = ""  # win, loss, draw, bye, walkover or absent; empty while the table is open
    points_won: int | None = None


@dataclass(slots=True)
class TableView:
    id: int
    round_number: int
    table: int | None
    kind: str
    version: int
    reasons: list[str]
    a: SeatView
    b: SeatView | None
    outcome: str | None
    score: GameScore | None

    @property
    def explanation(self) -> str:
        return " ".join(explain(self.reasons))

    @property
    def is_rematch(self) -> bool:
        return Reason.FORCED_REMATCH in self.reasons

    @property
    def sides(self) -> list["Side"]:
        """The match as each of its players sees it."""
        if self.b is None:
            return [Side(self, self.a, None, None)]
        mirrored = self.score and GameScore(self.score.b, self.score.a, self.score.drawn)
        return [Side(self, self.a, self.b, self.score), Side(self, self.b, self.a, mirrored)]


class Side(NamedTuple):
    match: TableView
    own: SeatView
    opponent: SeatView | None
    score: GameScore | None


_SEAT_OUTCOMES: dict[tuple[str, str], tuple[str, ...]] = {
    (Match.Kind.PLAYED, Outcome.A): ("win", "loss"),
    (Match.Kind.PLAYED, Outcome.B): ("loss", "win"),
    (Match.Kind.PLAYED, Outcome.DRAW): ("draw", "draw"),
    (Match.Kind.PLAYED, Outcome.DOUBLE_LOSS): ("loss", "loss"),
    (Match.Kind.WALKOVER, Outcome.A): ("walkover", "absent"),
    (Match.Kind.WALKOVER, Outcome.B): ("absent", "walkover"),
    (Match.Kind.BYE, Outcome.BYE): ("bye",),
}


def explain(reasons: list[str]) -> list[str]:
    return [gettext(REASON_TEXTS[Reason(reason)]) for reason in reasons]


def match_in(event: Event, match_id: int) -> Match:
    """Voided and draft matches too: for staff only."""
    if (
        match := Match.objects.select_related("round")
        .defer("round__as_paired")
        .filter(round__event=event, pk=match_id)
        .first()
    ):
        return match
    raise Missing(gettext("There is no such table in this event."))


def tables_of(event: Event, round_: Round, *, changed_since: int | None = None) -> list[TableView]:
    matches = round_.matches.filter(voided_at=None)
    if changed_since is not None:
        matches = matches.filter(version__gt=changed_since)
    return _with_points_before(event, round_, _views(event, matches))


def table_of(event: Event, match: Match) -> TableView:
    if views := _views(event, Match.objects.filter(pk=match.pk, voided_at=None)):
        return _with_points_before(event, match.round, views)[0]
    raise Missing(gettext("There is no such table in this event."))


def record_of(event: Event, entry_id: int) -> list[Side]:
    """One player's published matches, first round first."""
    own = Seat.objects.filter(entry_id=entry_id, voided_at=None, round__published_at__isnull=False)
    views = _views(event, Match.objects.filter(pk__in=own.values("match")))
    return [side for view in views for side in view.sides if side.own.player.id == entry_id]


def score_of(winners: list[int | None]) -> GameScore | None:
    counts = Counter(winners)
    return GameScore(counts[Seat.A], counts[Seat.B], counts[None]) if winners else None


def _views(event: Event, matches: QuerySet[Match]) -> list[TableView]:
    rows = list(
        matches.order_by("round__number", F("table").asc(nulls_last=True), "id").values_list(
            "id", "round__number", "table", "kind", "version", "reasons"
        )
    )
    seated: dict[int, list[int]] = defaultdict(list)
    seats = Seat.objects.filter(match__in=matches, voided_at=None).order_by("position")
    for match_id, entry_id in seats.values_list("match_id", "entry_id"):
        seated[match_id].append(entry_id)
    accepted = Result.objects.filter(match__in=matches, voided_at=None)
    results = {row[0]: row[1:] for row in accepted.values_list("match_id", "outcome", "points")}
    winners: dict[int, list[int | None]] = defaultdict(list)
    for match_id, winner in Game.objects.filter(result__in=accepted).values_list(
        "result__match_id", "winner"
    ):
        winners[match_id].append(winner)
    entry_ids = [entry_id for entries in seated.values() for entry_id in entries]
    # A draft may still seat someone who has been removed since.
    players = players_of(
        event, among=entry_ids if len(entry_ids) <= _FEW_PLAYERS else None, with_removed=True
    )

    scoring = event.regulation.scoring
    views = []
    for match_id, round_number, table, kind, version, reasons in rows:
        if not (places := [SeatView(players[entry_id]) for entry_id in seated[match_id]]):
            continue  # voided between two of the queries above
        outcome, points = results.get(match_id, (None, None))
        if outcome and (kind, outcome) in _SEAT_OUTCOMES:
            result = as_result(kind, outcome, [str(seat.player.id) for seat in places], points)
            won = dict(zip((result.a, result.b), scoring.points_for(result), strict=False))
            for seat, seat_outcome in zip(places, _SEAT_OUTCOMES[kind, outcome], strict=True):
                seat.outcome, seat.points_won = seat_outcome, won.get(str(seat.player.id), 0)
        a, b = places[0], places[1] if len(places) > 1 else None
        score = score_of(winners[match_id])
        views.append(TableView(match_id, round_number, table, kind, version, reasons, a, b, outcome, score))
    return views


def _with_points_before(event: Event, round_: Round, views: list[TableView]) -> list[TableView]:
    seats = [seat for view in views for seat in (view.a, view.b) if seat]
    among = [seat.player.id for seat in seats] if len(seats) <= _FEW_PLAYERS else None
    records = records_among(event, results_of(round_.stage_id, before=round_.number, of=among))
    for seat in seats:
        if record := records.get(str(seat.player.id)):
            seat.points_before = record.points
    return views
