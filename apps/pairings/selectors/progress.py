"""Where an event stands and what comes next, derived from its rows."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from apps.events.models import Event
from apps.pairings.models import PairingJob, Round, Stage
from apps.pairings.selectors import rounds
from apps.pairings.selectors.history import field_for, records_of
from apps.rules.field import Reason
from apps.rules.rounds import won_every_match


class Step(StrEnum):
    ADD_PLAYERS = auto()
    PAIR = auto()
    WAIT_FOR_PAIRING = auto()
    RETRY_PAIRING = auto()
    PUBLISH = auto()
    PAIR_AGAIN = auto()  # the draft is out of date
    ENTER_RESULTS = auto()
    FINISH = auto()
    FINISHED = auto()


class Ending(StrEnum):
    """Grounds on which the event may end here (§3.2.1)."""

    PLANNED_ROUNDS_PLAYED = auto()
    TOO_FEW_PLAYERS = auto()
    ONE_UNBEATEN = auto()
    NONE_UNBEATEN = auto()
    FORCED_REMATCH = auto()
    NO_PLAN = auto()


@dataclass
class Progress:
    stage: Stage
    round: Round | None  # the latest, which may be a draft
    job: PairingJob | None
    active_players: int
    planned_rounds: int | None
    step: Step = Step.FINISHED
    open_tables: list[int] = field(default_factory=list)
    ending: Ending | None = None

    @property
    def next_number(self) -> int:
        return self.round.number + 1 if self.round else 1

    @property
    def is_last_round(self) -> bool:
        return self.planned_rounds is not None and self.next_number > self.planned_rounds

    @property
    def may_end_after(self) -> int | None:
        """The last round that would count if the event ended now; None where ending is not on offer."""
        if self.round is None or self.step is Step.FINISHED:
            return None
        if self.round.is_draft or self.open_tables:
            return self.round.number - 1 if self.ending else None
        return self.round.number


def progress_of(event: Event) -> Progress:
    stage, active = rounds.stage_of(event), rounds.count_active(event)
    # The job is read before the round: the other way, a job that ends in between would show as neither.
    job = rounds.active_job(stage)
    progress = Progress(stage, rounds.latest_round(event), job, active, rounds.planned_rounds(stage, active))
    if event.finished_at is None:
        if progress.round and progress.round.is_running:
            progress.open_tables = rounds.open_tables(progress.round)
        progress.ending = _ending(event, progress)
        progress.step = _step(event, progress)
    return progress


def _step(event: Event, progress: Progress) -> Step:
    latest = progress.round
    if progress.job:
        return Step.RETRY_PAIRING if progress.job.is_stuck else Step.WAIT_FOR_PAIRING
    if latest is None:
        return Step.PAIR if progress.active_players > 1 else Step.ADD_PLAYERS
    if latest.is_draft:
        current = field_for(event, progress.stage, latest.number).digest() == latest.digest
        return Step.PUBLISH if current else Step.PAIR_AGAIN
    if progress.open_tables:
        return Step.ENTER_RESULTS
    return (
        Step.FINISH
        if progress.ending in (Ending.PLANNED_ROUNDS_PLAYED, Ending.TOO_FEW_PLAYERS)
        else Step.PAIR
    )


def _ending(event: Event, progress: Progress) -> Ending | None:
    latest = progress.round
    if latest is None:
        return None
    if latest.is_draft or progress.open_tables:
        if Reason.FORCED_REMATCH in latest.notes and is_unplayed(event, latest):
            return Ending.FORCED_REMATCH
        if not latest.is_draft or latest.number == 1:
            return None
    played = latest.number - latest.is_draft
    if progress.planned_rounds is not None and played >= progress.planned_rounds:
        return Ending.PLANNED_ROUNDS_PLAYED
    if progress.active_players < 2:
        return Ending.TOO_FEW_PLAYERS
    if (unbeaten := len(won_every_match(records_of(event, progress.stage), played))) < 2:
        return Ending.ONE_UNBEATEN if unbeaten else Ending.NONE_UNBEATEN
    return Ending.NO_PLAN if progress.planned_rounds is None else None


def is_unplayed(event: Event, round_: Round) -> bool:
    return not rounds.played_results(event).filter(match__round=round_).exists()
