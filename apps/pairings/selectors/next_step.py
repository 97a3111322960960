"""Where an event stands and what comes next, derived from its rows."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from django.utils.translation import gettext

from apps.events.models import Event
from apps.infra.errors import describe
from apps.pairings.models import PairingJob, Round, Stage
from apps.pairings.selectors import rounds
from apps.pairings.selectors.entry_window import awaits_lottery
from apps.pairings.selectors.history import plays_of, unbeaten_in
from apps.pairings.selectors.inbox import open_objections
from apps.pairings.selectors.pairing_input import fields_to_pair
from apps.pairings.selectors.self_reports import open_reports
from apps.pairings.selectors.stages import (
    members_of,
    plan_of,
    planned_rounds,
    rounds_to_recommend,
    stage_of,
    top_cut_of,
)
from apps.players.models import Entry
from apps.players.suspensions import suspended_players
from apps.rules.field import Reason
from apps.rules.plans import PlanError
from apps.rules.play import digest_of


class Step(StrEnum):
    ADD_PLAYERS = auto()
    DRAW_LOTTERY = auto()
    MEND_PLAN = auto()  # the settings cannot work for these players, and must be changed
    PAIR = auto()
    WAIT_FOR_PAIRING = auto()
    RETRY_PAIRING = auto()
    PUBLISH = auto()
    PAIR_AGAIN = auto()  # the draft is out of date
    ENTER_RESULTS = auto()
    RUN_TABLES = auto()  # they start and end one by one
    TAKE_ATTENDANCE = auto()
    CUT = auto()
    FINISH = auto()
    FINISHED = auto()


class Ending(StrEnum):
    """Grounds on which the stage may end here (§3.2.1, §3.2.3)."""

    PLANNED_ROUNDS_PLAYED = auto()
    DECIDED = auto()
    TOO_FEW_PLAYERS = auto()
    ONE_UNBEATEN = auto()
    NONE_UNBEATEN = auto()
    FORCED_REMATCH = auto()
    NO_PLAN = auto()


_NOTHING_LEFT = (Ending.PLANNED_ROUNDS_PLAYED, Ending.DECIDED, Ending.TOO_FEW_PLAYERS)


@dataclass
class Progress:
    stage: Stage
    cut_ahead: Stage | None
    round: Round | None  # the event's latest, which may be a draft
    job: PairingJob | None
    active_players: int  # in this stage
    planned_rounds: int | None
    played: int  # this stage's regular rounds that are published
    results_optional: bool
    step: Step = Step.FINISHED
    open_tables: list[int] = field(default_factory=list)
    is_unplayed: bool = False  # the latest round is running, with no played result
    ending: Ending | None = None
    problem: str = ""  # why the plan cannot work with these players
    warnings: list[str] = field(default_factory=list)
    undisputed_reports: int = 0
    objections: int = 0
    disputed_tables: list[int] = field(default_factory=list)

    @property
    def next_number(self) -> int:
        return self.round.number + 1 if self.round else 1

    @property
    def is_blocked(self) -> bool:
        return bool(self.open_tables) and not self.results_optional

    @property
    def is_last_round(self) -> bool:
        return self.planned_rounds is not None and self.played >= self.planned_rounds

    @property
    def is_stage_over(self) -> bool:
        return self.ending in _NOTHING_LEFT

    @property
    def can_add_rounds(self) -> bool:
        return self.ending is Ending.PLANNED_ROUNDS_PLAYED and self.step in (Step.CUT, Step.FINISH)

    @property
    def can_separate_level_players(self) -> bool:
        return self.stage.rules.can_qualify and not self.stage.is_top_cut and not self.results_optional

    @property
    def may_end_after(self) -> int | None:
        """The last round that would count if the stage ended now; None where ending is not on offer."""
        if self.round is None or self.step is Step.FINISHED:
            return None
        if self.round.is_draft or self.is_blocked:
            return self.round.number - 1 if self.ending else None
        return self.round.number


def progress_of(event: Event, *, counts_unbeaten: bool = True) -> Progress:
    """Counting the unbeaten reads every result, and can only lead to an offer to end early."""
    stage = stage_of(event)
    members = members_of(stage).filter(entry__dropped_at=None)
    active = members.count() if stage.is_top_cut else rounds.count_active(event)
    # The job is read before the rounds: the other way, a job that ends in between would show as neither.
    job = rounds.active_job(stage)
    live = rounds.rounds_of(event, with_draft=True)
    progress = Progress(
        stage=stage,
        cut_ahead=None if stage.is_top_cut else top_cut_of(event),
        round=live[-1] if live else None,
        job=job,
        active_players=active,
        planned_rounds=planned_rounds(stage, active),
        played=sum(r.stage_id == stage.pk and r.is_regular and not r.is_draft for r in live),
        results_optional=not event.regulation.is_competitive,
    )
    if event.finished_at is None:
        if progress.round and progress.round.is_running:
            progress.open_tables = rounds.open_tables(progress.round)
            progress.is_unplayed = rounds.is_unplayed(progress.round)
            undisputed, progress.disputed_tables = open_reports(progress.round)
            progress.undisputed_reports = len(undisputed)
        progress.objections = open_objections(event).count()
        progress.problem = "" if live else _plan_problem(event, progress)
        progress.warnings = _warnings(event, progress)
        progress.ending = _ending(event, progress, counts_unbeaten)
        progress.step = _step(event, progress)
    return progress


def is_current(event: Event, draft: Round) -> bool:
    if suspended_players(event):  # pairing again leaves them out (§10.2)
        return False
    return digest_of(fields_to_pair(event, draft.stage, draft.purpose, draft.level_points)) == draft.digest


def _step(event: Event, progress: Progress) -> Step:
    latest, job, format_ = progress.round, progress.job, progress.stage.rules
    if not format_.has_matches:
        return Step.TAKE_ATTENDANCE
    if job and job.is_stuck:
        return Step.RETRY_PAIRING
    if format_.is_continuous and latest and latest.is_running:
        return Step.RUN_TABLES
    if job:
        return Step.WAIT_FOR_PAIRING
    if latest is None:
        return _first_step(event, progress)
    if latest.is_draft:
        return Step.PUBLISH if is_current(event, latest) else Step.PAIR_AGAIN
    if progress.is_blocked:
        return Step.ENTER_RESULTS
    if progress.is_stage_over:
        return Step.CUT if progress.cut_ahead else Step.FINISH
    return Step.PAIR


def _first_step(event: Event, progress: Progress) -> Step:
    if awaits_lottery(event) and event.entries.filter(status=Entry.Status.APPLIED, voided_at=None).exists():
        return Step.DRAW_LOTTERY
    if progress.active_players < 2:
        return Step.ADD_PLAYERS
    return Step.MEND_PLAN if progress.problem else Step.PAIR


def _ending(event: Event, progress: Progress, counts_unbeaten: bool) -> Ending | None:
    latest, format_ = progress.round, progress.stage.rules
    if latest is None:
        return None if format_.has_matches else Ending.NO_PLAN
    if format_.is_continuous:
        return Ending.NO_PLAN
    if latest.is_draft or progress.is_blocked:
        needs_rematch = (
            Reason.FORCED_REMATCH in latest.notes and latest.is_regular and format_.recommends_rounds
        )
        if needs_rematch and (latest.is_draft or progress.is_unplayed):
            return Ending.FORCED_REMATCH
        if not latest.is_draft or latest.number == 1:
            return None
    # Swiss is over only when too few are left, and the whole hall would wait for its history to be read.
    plays = plays_of(event, progress.stage, with_rounds=not format_.recommends_rounds)
    if progress.is_last_round and not (format_.eliminates and all(map(format_.is_over, plays))):
        return Ending.PLANNED_ROUNDS_PLAYED
    if all(map(format_.is_over, plays)):
        return Ending.DECIDED if format_.eliminates or progress.active_players > 1 else Ending.TOO_FEW_PLAYERS
    if format_.recommends_rounds and counts_unbeaten:
        winners = unbeaten_in(progress.stage, progress.played) if progress.played else None
        unbeaten = max(len(play.seeds if winners is None else winners & play.seeds.keys()) for play in plays)
        if unbeaten < 2:
            return Ending.ONE_UNBEATEN if unbeaten else Ending.NONE_UNBEATEN
    has_no_plan = format_.recommends_rounds and progress.planned_rounds is None
    return Ending.NO_PLAN if has_no_plan or progress.results_optional else None


def _plan_problem(event: Event, progress: Progress) -> str:
    try:
        plan_of(event.regulation, progress.stage, progress.cut_ahead, progress.active_players).check(
            progress.active_players
        )
    except PlanError as error:
        return describe(error)
    return ""


def _warnings(event: Event, progress: Progress) -> list[str]:
    stage, warnings = progress.stage, event.regulation.warnings
    now = rounds_to_recommend(stage, progress.active_players)
    if stage.recommended_rounds and stage.planned_rounds is None and now > (progress.planned_rounds or now):
        text = gettext(
            "With the late entries, %(rounds)s rounds are recommended. Change the number under Settings."
        )
        warnings.append(text % {"rounds": now})
    return warnings
