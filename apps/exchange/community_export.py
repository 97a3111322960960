"""Writes an event as the community's results JSON, for games whose profile has one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from apps.decklists.selectors import leaders_of
from apps.events.models import PUBLIC_REVISIONS, Event, Revision
from apps.exchange.export_data import (
    file_players,
    file_results,
    games_by_side,
    in_layers,
    kept_document,
    sides_key,
)
from apps.infra.errors import Missing
from apps.pairings.models import Round, Stage
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.stages import public_stages
from apps.rules.cut import final_places, rounds_played
from apps.rules.play import Bout, Play
from apps.rules.results import MatchResult
from apps.rules.results_file import ResultsFile
from apps.rules.results_file.community_writer import community_to_json, with_identities
from apps.rules.results_file.model import FileCut


def community_document(event: Event) -> dict[str, Any]:
    if not event.profile.has_community_file:
        raise Missing(gettext("This game has no community results file. Use the results file instead."))
    follows = (*PUBLIC_REVISIONS, Revision.STAFF)  # a list and its consent raise the last
    return kept_document(
        "community-file", event, follows, lambda: with_identities(_document(event), _identities(event))
    )


def _identities(event: Event) -> dict[str, list[str | None]]:
    """Only from lists that the public may see."""
    deck_of = {kind.side: kind.key for kind in event.profile.decks.kinds}
    return {
        str(entry_id): [leaders.get(deck_of.get(side.key, "")) for side in event.profile.side_names]
        for entry_id, leaders in leaders_of(event).items()
    }


def _document(event: Event) -> dict[str, Any]:
    players = file_players(event)
    first, *cuts = public_stages(event)
    plays = [_with_whole_rounds(first, play) for play in plays_of(event, first)]
    rounds = _rounds(event, first, plays)
    results = ResultsFile(
        event.name,
        event.profile,
        event.regulation.scoring,
        list(players.values()),
        rounds,
        planned_rounds=plays[0].options.planned_rounds if rounds else None,
        sides=sides_key(event, plays[0].has_sides),
        date=event.date.isoformat(),
    )
    if cuts:
        results = replace(results, cut=FileCut(cuts[0].format, plays_of(event, cuts[0])[0]))
    # The stage keeps its own ranks, in which an extra round or a knockout may come ahead of points.
    places = final_places([first.rules.standings(play) for play in plays], [], rounds_played(plays))
    return community_to_json(results, ranks={player: place for place, player in places} if rounds else None)


def _with_whole_rounds(stage: Stage, play: Play) -> Play:
    """Without a round that is still being played: a reader would take it for finished."""

    def is_whole(bouts: Sequence[Bout]) -> bool:
        return all(bout.result or bout.ended for bout in bouts)

    if stage.rules.is_continuous:
        return play
    is_running = Round.objects.published().filter(stage=stage, closed_at=None).exists()
    if is_running and play.deciding and not is_whole(play.deciding[-1].bouts):
        return replace(play, deciding=play.deciding[:-1])
    if is_running and play.rounds and not is_whole(play.rounds[-1]):
        return replace(play, rounds=play.rounds[:-1])
    return play


def _rounds(event: Event, stage: Stage, plays: list[Play]) -> list[list[MatchResult]]:
    """The format has no groups, so each round holds the tables of them all."""
    games = games_by_side(event)
    published = Round.objects.published().filter(stage=stage).order_by("number")
    regular = [round_.pk for round_ in published.only("purpose") if round_.is_regular]
    rounds = [
        file_results([bout for bouts in groups for bout in bouts], games[round_id])
        for round_id, *groups in zip(regular, *(play.rounds for play in plays), strict=False)
    ]
    if stage.rules.is_continuous:
        return in_layers([result for results in rounds for result in results])
    return [results for results in rounds if results]
