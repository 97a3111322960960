"""Giving, confirming and rescinding penalties (§10, §10.1)."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Revision
from apps.events.permissions import Action, actions_of_caller
from apps.events.refusals import Invalid, Missing, Refusal, Stale
from apps.penalties import effects
from apps.penalties.calls import require_judge
from apps.penalties.guards import require_impartial, vetted_note
from apps.penalties.models import Penalty
from apps.penalties.selectors.records import suggestion_for
from apps.penalties.subjects import Subject, subject_in
from apps.rules.forfeits import is_over
from apps.rules.match_formats import GameScore
from apps.rules.penalties import INFRACTIONS, LATE, SPECTATOR_LEVELS, Level

MAX_MINUTES_LATE = 1440


class Charge(NamedTuple):
    infraction: str
    level: int | None = None  # None: as suggested
    is_ejected: bool = False  # added to a disqualification
    minutes_late: int | None = None
    note: str = ""
    timing: str = ""
    score: GameScore | None = None  # of the games before a game loss, from the left seat
    play_moved_on: bool = False


class Seen(NamedTuple):
    """What the judge's screen showed. A part that is None is not checked."""

    open_match: int | None = None  # 0: the player was between matches
    last_penalty: int | None = None  # the event's newest


@command(Action.VIEW_CONSOLE)
def give_penalty(
    write: EventWrite,
    charge: Charge,
    entry_ids: Sequence[int] = (),
    spectator: str = "",
    seen: Seen | None = None,
) -> Done:
    """For one player, two at once, or a spectator. The event may have it wait for the head judge."""
    require_judge(write)
    if len(set(entry_ids)) > 2:
        raise Invalid.about("players", gettext("A penalty is for one player, or for two at once."))
    if charge.level is None and charge.infraction in INFRACTIONS:
        suggested = suggestion_for(write.scope, entry_ids, charge.infraction, charge.minutes_late)
        charge = charge._replace(level=suggested.level.value)
    charge = _vetted(charge, is_spectator=not entry_ids and bool(spectator.strip()))
    chosen: list[int | None] = [*dict.fromkeys(entry_ids)] or [None]
    penalties = [
        _draft(write, charge, subject_in(write.scope, pk, spectator), seen or Seen()) for pk in chosen
    ]
    if charge.play_moved_on and penalties[0].level >= Level.GAME_LOSS:
        write.require_reason(
            gettext("Play has moved past this mistake, so as a rule it costs no game or match (§9.4).")
        )
    waits = write.scope.regulation.penalties_by_head_judge and Action.DECIDE not in actions_of_caller(
        write.caller, write.scope
    )
    if not waits:
        return _put_in_force(write, penalties, "penalty.given")
    for penalty in penalties:
        if not penalty.timing and penalty.match and effects.is_open(penalty.match):
            penalty.timing = Penalty.Timing.THIS_MATCH  # though it may end before the head judge comes
    return _saved(write, penalties, Penalty.Status.PROPOSED, "penalty.proposed")


@command(Action.VIEW_CONSOLE)
def confirm_penalty(write: EventWrite, penalty_id: int, level: int | None = None) -> Done | Unchanged:
    """The head judge may go lower or higher."""
    if not (penalties := _proposed(write, penalty_id, Penalty.Status.GIVEN)):
        return Unchanged({"penalties": [penalty_id]})
    for penalty in penalties:
        if level is not None and level != penalty.level:
            is_added = (
                penalty.is_ejected and penalty.level != Level.EJECTION and level >= Level.DISQUALIFICATION
            )
            changed = _vetted(Charge(penalty.infraction, level, is_added), is_spectator=not penalty.entry)
            penalty.level, penalty.is_ejected = level, changed.is_ejected
        if penalty.timing == Penalty.Timing.THIS_MATCH and not _can_still_take_its_match(penalty):
            penalty.timing, penalty.score = "", None
        _require_not_disqualified_yet(penalty)
    return _put_in_force(write, penalties, "penalty.confirmed")


@command(Action.VIEW_CONSOLE)
def decline_penalty(write: EventWrite, penalty_id: int) -> Done | Unchanged:
    if not (penalties := _proposed(write, penalty_id, Penalty.Status.DECLINED)):
        return Unchanged({"penalties": [penalty_id]})
    return _saved(write, penalties, Penalty.Status.DECLINED, "penalty.declined")


@command(Action.VIEW_CONSOLE)
def rescind_penalty(write: EventWrite, penalty_id: int) -> Done | Unchanged:
    """The receipt's `remainders` say what could not be undone."""
    penalty = _penalty_to_decide(write, penalty_id)
    if penalty.status == Penalty.Status.RESCINDED:
        return Unchanged({"penalties": [penalty.pk], "remainders": []})
    if penalty.status != Penalty.Status.GIVEN:
        raise Stale(gettext("That penalty is not in force."))
    write.require_reason(gettext("The publisher's report shows a rescinded penalty, and why."))
    remainders = effects.undo(write, penalty)
    done = _saved(write, [penalty], Penalty.Status.RESCINDED, "penalty.rescinded")
    done.subject["remainders"] = [str(remainder) for remainder in remainders]
    return done


def _vetted(charge: Charge, *, is_spectator: bool) -> Charge:
    if charge.infraction not in INFRACTIONS:
        raise Invalid.about("infraction", gettext("Choose an infraction."))
    if charge.level is None or charge.level not in set(Level):
        raise Invalid.about("level", gettext("Choose a level from 1 to 7."))
    if is_spectator and charge.level not in SPECTATOR_LEVELS:
        raise Invalid.about("level", gettext("A spectator can get a caution, a warning or ejection."))
    if charge.is_ejected and charge.level < Level.DISQUALIFICATION:
        raise Invalid.about("level", gettext("Ejection can be added only to a disqualification."))
    if not 0 <= (charge.minutes_late or 0) <= MAX_MINUTES_LATE:
        raise Invalid.about(
            "minutes_late", gettext("Give from 1 to %(most)s minutes.") % {"most": MAX_MINUTES_LATE}
        )
    if charge.timing not in ("", *Penalty.Timing):
        raise Invalid.about("timing", gettext("Choose this round's match or the next."))
    return charge._replace(
        note=vetted_note(charge.note),
        is_ejected=charge.is_ejected or charge.level == Level.EJECTION,
        minutes_late=charge.minutes_late if charge.infraction == LATE.key else None,
        score=charge.score if charge.level == Level.GAME_LOSS else None,
    )


def _draft(write: EventWrite, charge: Charge, subject: Subject, seen: Seen) -> Penalty:
    match = effects.current_match(subject.entry) if subject.entry else None
    require_impartial(write, match)
    if match and charge.score and (min(charge.score) < 0 or is_over(match.round.match_rules, charge.score)):
        raise Invalid.about("score", gettext("Give the score before the game that is lost."))
    given = charge._asdict()
    del given["play_moved_on"]
    penalty = Penalty(
        event=write.scope,
        person=subject.person,
        entry=subject.entry,
        match=match,
        given_by=write.caller.user,
        **given,
    )
    _require_as_seen(penalty, seen)
    _require_not_disqualified_yet(penalty)
    return penalty


def _require_as_seen(penalty: Penalty, seen: Seen) -> None:
    if seen.last_penalty is not None:
        same = Penalty.objects.filter(
            event=penalty.event, person=penalty.person, infraction=penalty.infraction
        )
        newer = same.filter(
            pk__gt=seen.last_penalty, status__in=(Penalty.Status.GIVEN, Penalty.Status.PROPOSED)
        )
        if other := newer.exclude(given_by=penalty.given_by).first():
            message = gettext("%(judge)s has given %(name)s a penalty for this meanwhile: %(level)s.")
            judge = other.given_by.name if other.given_by else "Torikumi"
            raise Stale(message % {"judge": judge, "name": penalty.name, "level": other.level_name})
    if seen.open_match is None or penalty.level < Level.GAME_LOSS or penalty.timing or not penalty.entry:
        return
    now_open = penalty.match if penalty.match and effects.is_open(penalty.match) else None
    if seen.open_match != (now_open.pk if now_open else 0):
        message = (
            gettext("%(name)s is now playing at table %(table)s, so this would take that match.")
            if now_open
            else gettext("The match of %(name)s has ended meanwhile, so a loss would go to the next one.")
        )
        raise Stale(message % {"name": penalty.name, "table": now_open and now_open.table})


def _require_not_disqualified_yet(penalty: Penalty) -> None:
    """A second one must add something, or the publisher reads of two and rescinding one frees nobody."""
    if penalty.level < Level.DISQUALIFICATION or not penalty.entry:
        return
    earlier = Penalty.objects.in_force().filter(entry=penalty.entry, level__gte=Level.DISQUALIFICATION)
    takes_prizes = penalty.level == Level.NO_PRIZES and not earlier.filter(level=Level.NO_PRIZES).exists()
    ejects = penalty.is_ejected and not earlier.filter(is_ejected=True).exists()
    if earlier.exists() and not takes_prizes and not ejects:
        message = gettext("%(name)s is disqualified already, and this penalty would add nothing.")
        raise Refusal(message % {"name": penalty.name})


def _can_still_take_its_match(penalty: Penalty) -> bool:
    match = effects.current_match(penalty.entry) if penalty.entry else None
    if match is None or match != penalty.match:
        return False
    return (
        effects.is_open(match) or penalty.level > Level.GAME_LOSS or match.round.match_rules.most_games == 1
    )


def _penalty_to_decide(write: EventWrite, penalty_id: int) -> Penalty:
    write.require(Action.DECIDE, gettext("Only the head judge confirms, declines or rescinds a penalty."))
    if penalty := Penalty.objects.filter(event=write.scope, pk=penalty_id).first():
        return penalty
    raise Missing(gettext("There is no such penalty."))


def _proposed(write: EventWrite, penalty_id: int, wanted: Penalty.Status) -> list[Penalty]:
    """With the one that was proposed together with it. Empty where it is as wanted already."""
    penalty = _penalty_to_decide(write, penalty_id)
    if penalty.status == wanted:
        return []
    if penalty.status != Penalty.Status.PROPOSED:
        raise Stale(gettext("That penalty has been decided meanwhile."))
    first = penalty.together_with or penalty
    return [first, *Penalty.objects.filter(together_with=first)]


def _put_in_force(write: EventWrite, penalties: list[Penalty], kind: str) -> Done:
    effects.apply(write, penalties)
    return _saved(write, penalties, Penalty.Status.GIVEN, kind)


def _saved(write: EventWrite, penalties: list[Penalty], status: Penalty.Status, kind: str) -> Done:
    first, *others = penalties
    for penalty in others:
        penalty.together_with = first
    for penalty in penalties:
        penalty.status = status
        penalty.save()
    write.raise_revision(Revision.FLOOR)
    subject = {
        "penalties": [penalty.pk for penalty in penalties],
        "level": first.level,
        "status": str(status),
    }
    return Done(kind, subject, typed_after={"who": ", ".join(penalty.name for penalty in penalties)})
