"""Writes an event as a results file: its closed rounds, and the public record of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from apps.events.models import PUBLIC_REVISIONS, Event
from apps.exchange.export_data import (
    file_players,
    file_results,
    games_by_side,
    in_layers,
    kept_document,
    sides_key,
)
from apps.infra import progress
from apps.pairings.models import Amendment, Match, Result, Round, Seat, Stage
from apps.pairings.selectors import fairness
from apps.pairings.selectors.history import as_at, as_result, plays_of
from apps.pairings.selectors.stages import public_stages
from apps.players.selectors import players_of
from apps.rules.play import Bout, Play, Purpose
from apps.rules.results import MatchResult
from apps.rules.results_file import AsPaired, FilePlayer, ResultsFile, results_to_json
from apps.rules.results_file.as_paired import read_paired_round
from apps.rules.results_file.record import Change, RecordedRound, StageRecord, players_at

# Only a round paired by points stores its engine. Any other is put down to the first, so that an engine
# which draws it differently passes over its replay and never fails it falsely.
_FIRST_ENGINE = "1"


def results_document(event: Event) -> dict[str, Any]:
    return kept_document(
        "results-file", event, PUBLIC_REVISIONS, lambda: results_to_json(_Export(event).results())
    )


class _Export:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.published = list(Round.objects.published().filter(event=event).order_by("number"))
        self.closed = [round_ for round_ in self.published if round_.closed_at]
        self.amendments = fairness.amendments_of(self.closed)
        self.redraws = fairness.redraws_of(event, self.amendments)
        self.players = file_players(event)
        self.games = games_by_side(event)
        matches = Match.objects.filter(round__in=[r for r in self.closed if self.amendments[r.number]])
        self.places = {
            pk: (group, slot) for pk, group, slot in matches.values_list("id", "group__number", "slot")
        }
        self.own_points: dict[int, list[tuple[datetime | None, list[int] | None]]] = defaultdict(list)
        results = Result.objects.filter(match__in=matches.filter(results__points__isnull=False))
        for pk, voided_at, points in results.order_by("pk").values_list("match", "voided_at", "points"):
            self.own_points[pk].append((voided_at, points))
        self.first_key = next((side.key for side in event.profile.side_names), None)
        seats = (
            Seat.objects.filter(match__in=matches, side=self.first_key)
            if self.first_key
            else Seat.objects.none()
        )
        self.first_seats = dict(seats.order_by("pk").values_list("match", "position"))
        self.settings = list(
            event.log.filter(kind="event.changed").order_by("-pk").values_list("created_at", "before")
        )

    def results(self) -> ResultsFile:
        if not self.published:  # the seeds are not public yet
            return self._file(list(self.players.values()), [])
        main, *further = (part for stage in public_stages(self.event) for part in self._parts(stage))
        placed = {player.id for part in (main, *further) for player in part.players}
        never_began = [player for player in self.players.values() if player.id not in placed]
        return replace(main, players=main.players + never_began, parts=further)

    def _file(
        self, players: list[FilePlayer], rounds: list[list[MatchResult]], has_sides: bool = False
    ) -> ResultsFile:
        event = self.event
        sides = sides_key(event, has_sides)
        return ResultsFile(event.name, event.profile, event.regulation.scoring, players, rounds, sides=sides)

    def _parts(self, stage: Stage) -> Iterator[ResultsFile]:
        plays = plays_of(self.event, stage)
        rounds = [round_ for round_ in self.published if round_.stage_id == stage.pk]
        regular = [round_ for round_ in rounds if round_.is_regular]
        deciding = rounds[rounds.index(regular[-1]) + 1 :] if regular else []  # earlier ones are moot
        paired = self._paired_by_group(stage)
        for group, play in enumerate(plays, start=1):
            played = [
                *zip(regular, play.rounds, strict=False),
                *zip(deciding, (found.bouts for found in play.deciding), strict=False),
            ]
            closed = [(round_, list(bouts)) for round_, bouts in played if round_.closed_at]
            yield self._part(stage, group, play, closed, paired[group])

    def _paired_by_group(self, stage: Stage) -> dict[int, dict[int, list[AsPaired]]]:
        """Then by round number. A removed entry's place is voided, but still tells its group."""
        group_of = {
            str(pk): n for pk, n in stage.members.order_by("pk").values_list("entry", "group__number")
        }
        known = {str(pk): str(pk) for pk in players_of(self.event, with_removed=True)}
        found: dict[int, dict[int, list[AsPaired]]] = defaultdict(lambda: defaultdict(list))
        rounds = Round.objects.filter(pk__in=[round_.pk for round_ in self.closed], stage=stage)
        for number, stored in rounds.values_list("number", "as_paired"):
            for item in stored or ():
                paired = read_paired_round(item, "as_paired", known)
                group = next((group_of[p.id] for p in paired.field.players if p.id in group_of), 1)
                found[group][number].append(paired)
        return found

    def _part(
        self,
        stage: Stage,
        group: int,
        play: Play,
        closed: list[tuple[Round, list[Bout]]],
        paired: dict[int, list[AsPaired]],
    ) -> ResultsFile:
        recorded = [
            self._round(stage, group, play, r, bouts, paired[r.number])
            for r, bouts in progress.counting(progress.Phase.WRITING, closed)
        ]
        regular = [(round_, bouts) for round_, bouts in closed if round_.is_regular]
        rounds = [file_results(bouts, self.games[round_.pk]) for round_, bouts in regular]
        as_paired = [next(iter(paired[round_.number]), None) for round_, _ in regular]
        if stage.rules.is_continuous:
            rounds, as_paired = in_layers([result for results in rounds for result in results]), []
        removed = sorted(_named_in(recorded, paired) - play.seeds.keys(), key=int)
        players = [self.players.get(p) or FilePlayer(p, dropped=True) for p in (*play.seeds, *removed)]
        _, commitment, seed = fairness.stage_seed(self.event, stage)
        record = StageRecord(
            stage.number,
            group,
            stage.format,
            play.options,
            dict(play.seeds),
            _left(play),
            recorded,
            commitment,
            seed,
            play.has_sides,
        )
        return replace(
            self._file(players, rounds, play.has_sides),
            planned_rounds=play.options.planned_rounds,
            as_paired=as_paired,
            record=record,
        )

    def _round(
        self, stage: Stage, group: int, play: Play, round_: Round, bouts: list[Bout], paired: list[AsPaired]
    ) -> RecordedRound:
        amendments = self.amendments[round_.number]
        changes = [(made, self._change(made, group)) for made in amendments]
        is_imported = fairness.is_imported(round_, [made.kind for made in amendments])
        then: dict[str, Any] = {}
        for changed_at, before in self.settings:
            then |= (before or {}) if changed_at > round_.created_at else {}
        points = {
            key: then[f"{key}_points"] for key in ("win", "loss", "draw", "bye") if f"{key}_points" in then
        }
        return RecordedRound(
            number=round_.number,
            purpose=Purpose(round_.purpose),
            seats=[bout._replace(result=None) for bout in bouts] if round_.is_regular else bouts,
            unreported=sum(bout.result is None for bout in bouts),
            changes=[c for made, c in changes if c.before or c.after or not (made.before or made.after)],
            seed=round_.seed,
            engine=paired[0].engine if paired else _FIRST_ENGINE if round_.digest else None,
            redraws=self.redraws[round_.number],
            is_imported=is_imported,
            scoring=replace(play.scoring, **points),
            places_played=then.get("places_played", play.options.places_played),
            left=_left(as_at(play, round_.created_at)) + _returned(amendments)
            if stage.rules.is_knockout
            else [],
            as_paired=[] if round_.is_regular else paired,
        )

    def _change(self, made: Amendment, group: int) -> Change:
        before, after = (
            [self._bout(item, made, is_after) for item in items if self.places[item["match"]][0] == group]
            for items, is_after in ((made.before, False), (made.after, True))
        )
        paired_through = max((r.number for r in self.closed if r.created_at < made.created_at), default=0)
        return Change(
            made.kind, paired_through, before, after, made.bends, fairness.public_seed(self.event, made)
        )

    def _bout(self, item: dict[str, Any], made: Amendment, is_after: bool) -> Bout:
        players = [str(entry_id) for entry_id in item["entries"]]
        b = players[1] if len(players) > 1 else None
        bout = Bout(players[0], b, table=item["table"], slot=self.places[item["match"]][1])
        first = (
            item["sides"].index(self.first_key) if item.get("sides") else self.first_seats.get(item["match"])
        )
        if first is not None and b:
            bout = bout._replace(first_side=players[first])
        if not (result := item.get("result")):
            return bout
        # A correction voids one result and stores the next, and is listed after that.
        stored = self.own_points.get(item["match"], [])
        voided = sum(at is not None and at <= made.created_at for at, _ in stored)
        points = dict(enumerate(points for _, points in stored)).get(voided if is_after else voided - 1)
        return bout._replace(
            result=as_result(result["kind"], result["outcome"], players, points, bout.slot),
            advances=None if result["advances"] is None else players[result["advances"]],
        )


def _left(play: Play) -> list[str]:
    return sorted(play.left, key=play.left.__getitem__)


def _returned(amendments: list[Amendment]) -> list[str]:
    """Who had left when the round was paired, and has been seated in it since."""
    returned: set[int] = set()
    for made in amendments:
        if made.kind == Amendment.Kind.RETURNED:
            before, after = (
                {pk for item in items for pk in item["entries"]} for items in (made.before, made.after)
            )
            returned |= after - before
    return list(map(str, sorted(returned)))


def _named_in(rounds: list[RecordedRound], paired: dict[int, list[AsPaired]]) -> set[str]:
    changed = (bout for found in rounds for change in found.changes for bout in change.before + change.after)
    fields = (item.field for found in rounds for item in paired[found.number])
    return {player for bout in changed for player in players_at(bout)} | {
        player for field in fields for contender in field.players for player in (contender.id, *contender.met)
    }
