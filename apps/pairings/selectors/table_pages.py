"""Reads one page of a large round's tables, without reading the rest."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import F

from apps.events.models import Event
from apps.pairings.models import Match, Round, Seat
from apps.pairings.selectors.rounds import open_matches
from apps.pairings.selectors.tables import TableView, views_of, with_points_or_seeds
from apps.players.names import search_key
from apps.players.selectors import players_of


class MatchPosition(NamedTuple):
    match: int
    table: int | None


def places_of(round_: Round) -> list[MatchPosition]:
    """In the order in which tables are listed."""
    matches = round_.matches.filter(voided_at=None).order_by(F("table").asc(nulls_last=True), "id")
    return [MatchPosition(*row) for row in matches.values_list("id", "table")]


def open_match_ids(round_: Round) -> set[int]:
    return set(open_matches(round_).values_list("id", flat=True))


def matches_seating(event: Event, round_: Round, name: str) -> set[int]:
    """Those with a player whose name or reading holds `name`."""
    key = search_key(name)
    found = {pk for pk, player in players_of(event, with_removed=True).items() if key in player.search_text}
    seats = Seat.objects.filter(round=round_, voided_at=None).values_list("match_id", "entry_id")
    return {match_id for match_id, entry_id in seats if entry_id in found}


def changed_among(event: Event, revisions: Mapping[int, int]) -> list[int]:
    """The matches that have moved on from the revision given for each."""
    now = Match.objects.filter(pk__in=revisions, round__event=event).values_list("id", "revision")
    return [match_id for match_id, revision in now if revision > revisions[match_id]]


def tables_among(event: Event, round_: Round, match_ids: Collection[int]) -> list[TableView]:
    if not match_ids:
        return []
    matches = round_.matches.filter(pk__in=match_ids, voided_at=None)
    return with_points_or_seeds(event, round_, views_of(event, matches))
