"""Runs a pairing job: compute with no lock, then store the round under the gate if its inputs still hold."""

import logging
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from apps.events.actors import SYSTEM
from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.pairings import broker
from apps.pairings.models import Match, PairingJob, Round
from apps.pairings.selectors.history import field_for
from apps.pairings.storage import NewMatch, store_matches
from apps.pairings.transitions import end_job, mark_published
from apps.rules.engine import checked_round
from apps.rules.field import Field, Pairing
from apps.rules.pairing import ENGINE_VERSION
from apps.rules.results import Outcome
from apps.rules.results_file import AsPaired, as_paired_to_json

logger = logging.getLogger(__name__)

_TRIES_WITHOUT_THE_LOCK = 2


class _Draw(NamedTuple):
    digest: str
    pairing: Pairing


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.PAIRING_LEASE_SECONDS)


def dispatch(job_id: int) -> None:
    if not broker.send(broker.PAIR_ROUND, job_id):
        run_job(job_id)


def resume_unfinished_jobs() -> None:
    """For the start of the server: a job may have died with the last process."""
    unfinished = PairingJob.objects.filter(ended_at=None).exclude(status=PairingJob.Status.FAILED)
    if not broker.is_set_up():
        unfinished.update(lease_until=timezone.now())
    for job_id in list(unfinished.values_list("pk", flat=True)):
        dispatch(job_id)


def run_job(job_id: int) -> float:
    """Gives 0, or the seconds until another worker's lease on the job ends."""
    unended = PairingJob.objects.filter(pk=job_id, ended_at=None).exclude(status=PairingJob.Status.FAILED)
    free = Q(status=PairingJob.Status.QUEUED) | Q(lease_until__lte=timezone.now())
    if not unended.filter(free).update(status=PairingJob.Status.RUNNING, lease_until=lease_end()):
        held = unended.first()
        return max(0.1, (held.lease_until - timezone.now()).total_seconds()) if held else 0
    event = Event.objects.get(stages__jobs=job_id)
    try:
        for _ in range(_TRIES_WITHOUT_THE_LOCK):
            if _store_round(SYSTEM, event, job_id, _draw_unlocked(job_id))["ended"]:
                return 0
        _store_round(SYSTEM, event, job_id, None)  # the field keeps changing, so hold it still
    except Exception:
        logger.exception("Pairing job %s failed", job_id)
        _mark_failed(SYSTEM, event, job_id)
    return 0


def _draw_unlocked(job_id: int) -> _Draw | None:
    job = PairingJob.objects.select_related("stage__event__regulation").get(pk=job_id)
    field = field_for(job.stage.event, job.stage, job.round_number)
    return _Draw(field.digest(), checked_round(field, job.seed)[0]) if len(field.players) > 1 else None


@command(Action.ADMINISTER)
def _store_round(write: EventWrite, job_id: int, draw: _Draw | None) -> Done | Unchanged:
    job = PairingJob.objects.select_related("stage").get(pk=job_id)
    if job.ended_at:
        return Unchanged({"ended": True})  # delivered twice, or cancelled
    field = field_for(write.scope, job.stage, job.round_number)
    if len(field.players) < 2:
        end_job(write, job, PairingJob.Status.CANCELLED)
        return Done("round.cancelled", {"round": job.round_number, "ended": True})
    job.digest = field.digest()
    if draw and draw.digest != job.digest:
        return Unchanged({"ended": False})

    job.round = _create_round(job, field, draw.pairing if draw else checked_round(field, job.seed)[0])
    if job.publish:
        mark_published(write, job.round)
    end_job(write, job, PairingJob.Status.DONE)
    return Done(
        "round.paired", {"round": job.round_number, "seed": job.seed, "published": job.publish, "ended": True}
    )


def _create_round(job: PairingJob, field: Field, pairing: Pairing) -> Round:
    round_ = Round.objects.create(
        event_id=job.stage.event_id,
        stage=job.stage,
        number=job.round_number,
        match_format=job.stage.match_format,
        minutes=job.stage.minutes,
        seed=job.seed,
        digest=job.digest,
        as_paired=as_paired_to_json(AsPaired(field, pairing, ENGINE_VERSION)),
        notes=list(pairing.notes),
    )
    matches = [NewMatch((int(t.a), int(t.b)), t.number, reasons=t.reasons) for t in pairing.tables]
    if pairing.bye is not None:
        matches.append(
            NewMatch((int(pairing.bye),), None, Match.Kind.BYE, Outcome.BYE, reasons=pairing.bye_reasons)
        )
    store_matches(round_, matches)
    return round_


@command(Action.ADMINISTER)
def _mark_failed(write: EventWrite, job_id: int) -> Done | Unchanged:
    job = PairingJob.objects.get(pk=job_id)
    if job.ended_at:
        return Unchanged()
    job.status = PairingJob.Status.FAILED
    job.save(update_fields=["status"])
    write.raise_revision(Revision.STAFF)
    return Done("round.failed", {"round": job.round_number})
