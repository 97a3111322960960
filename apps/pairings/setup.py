"""Creating an event and changing its settings, which span the event, its regulation and its stage."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction
from django.utils.text import slugify
from django.utils.translation import gettext

from apps.accounts.models import Organization
from apps.events.gate import Done, EventWrite, Unchanged, Write, command
from apps.events.models import Event, Regulation, Revision
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal, Stale
from apps.pairings.models import Group, Stage, StandingsCache
from apps.pairings.selectors.rounds import active_job, has_begun, latest_round, stage_of
from apps.pairings.standings import outdate_standings
from apps.rules.match_formats import MATCH_FORMATS
from apps.rules.profiles import DEFAULT_PROFILE, PROFILES

EVENT_SETTINGS = ("name", "date", "start_time", "time_zone", "place", "is_public")
STAGE_SETTINGS = ("match_format", "minutes", "planned_rounds", "open_ended")
REGULATION_SETTINGS = tuple(
    field.name for field in Regulation._meta.concrete_fields if field.name not in ("id", "event", "kind")
)
SETTING_FIELDS: dict[str, Any] = {
    name: model._meta.get_field(name)
    for model, names in ((Event, EVENT_SETTINGS), (Stage, STAGE_SETTINGS), (Regulation, REGULATION_SETTINGS))
    for name in names
}
_SCORING_SETTINGS = frozenset(Regulation.fields_for(DEFAULT_PROFILE.scoring))
_FREE_TEXT = frozenset({"name", "place", "fee", "card_pool", "schedule", "prizes", "other_rules"})

# The console has no sides yet, so it runs the games that have none.
RUNNABLE_GAMES = {key: profile for key, profile in PROFILES.items() if not profile.sides}


def settings_of(event: Event, stage: Stage) -> dict[str, Any]:
    rows = {Event: event, Stage: stage, Regulation: event.regulation}
    return {name: getattr(rows[field.model], name) for name, field in SETTING_FIELDS.items()}


@command(Action.MANAGE_ORGANIZATION)
def create_event(write: Write[Organization], values: Mapping[str, Any]) -> Done:
    """`values` holds a name and a date, and may hold `game`, `slug` and any setting."""
    event, _ = build_event(write.scope, values)
    return Done("event.created", {"slug": event.slug}, created_event=event)


def build_event(organization: Organization, values: Mapping[str, Any]) -> tuple[Event, Stage]:
    given = dict(values)
    profile = RUNNABLE_GAMES.get(given.pop("game", DEFAULT_PROFILE.key))
    if profile is None:
        names = ", ".join(RUNNABLE_GAMES)
        raise Invalid.about(
            "game", gettext("The console runs events of these games: %(games)s.") % {"games": names}
        )
    slug = given.pop("slug", None)
    event = Event(organization=organization, game=profile.key, time_zone=settings.LOCAL_TIME_ZONE)
    match_format = profile.match_format
    stage = Stage(number=1, match_format=match_format.key, minutes=match_format.recommended_minutes)
    regulation = Regulation(**Regulation.fields_for(profile.scoring))
    _assign(given, event, stage, regulation)
    event.slug = _free_slug(event) if slug is None else slug
    event.full_clean()
    try:
        with transaction.atomic():
            event.save()
    except IntegrityError:  # another organization took the address this instant
        raise Invalid.about("slug", gettext("Another event has this address. Choose another.")) from None
    regulation.event = stage.event = event
    regulation.save()
    stage.save()
    Group.objects.create(stage=stage, number=1)
    StandingsCache.objects.create(stage=stage)
    return event, stage


@command(Action.MANAGE_EVENT)
def change_settings(
    write: EventWrite, values: Mapping[str, Any], revision: int | None = None
) -> Done | Unchanged:
    """`revision` is the notice's as the sender saw it."""
    event, stage = write.scope, stage_of(write.scope)
    before = settings_of(event, stage)
    _assign(values, event, stage, event.regulation)
    after = {name: value for name, value in settings_of(event, stage).items() if value != before[name]}
    if not after:
        return Unchanged()
    if revision not in (None, event.notice_revision):
        raise Stale(gettext("The settings were changed meanwhile. Check them, then save again."))
    if event.finished_at and after.keys() - set(EVENT_SETTINGS):
        raise Refusal(gettext("The event has ended. Reopen it to change this."))
    if after.keys() & {"planned_rounds", "open_ended"}:
        _check_plan(event, stage)
    if after.keys() & _SCORING_SETTINGS:
        if has_begun(event):
            write.require_reason(
                gettext("Points must be announced beforehand, and this changes the standings.")
            )
        outdate_standings(write)
    for row in (event, stage, event.regulation):
        row.save()
    write.raise_revision(Revision.NOTICE)
    return Done(
        "event.changed",
        before={name: before[name] for name in after if name not in _FREE_TEXT},
        after={name: after[name] for name in after if name not in _FREE_TEXT},
        typed_before={name: before[name] for name in after if name in _FREE_TEXT},
        typed_after={name: after[name] for name in after if name in _FREE_TEXT},
    )


def _assign(values: Mapping[str, Any], event: Event, stage: Stage, regulation: Regulation) -> None:
    rows: dict[type[models.Model], models.Model] = {Event: event, Stage: stage, Regulation: regulation}
    had_recommended_time = stage.minutes == MATCH_FORMATS[stage.match_format].recommended_minutes
    plan_before = stage.planned_rounds
    for name, value in values.items():
        if name not in SETTING_FIELDS:
            raise Invalid.about(name, gettext("There is no such setting."))
        setattr(rows[SETTING_FIELDS[name].model], name, value.strip() if isinstance(value, str) else value)

    errors: dict[str, list[ValidationError]] = {}
    for row in rows.values():
        try:
            row.clean_fields(exclude={"event", "slug"})
        except ValidationError as error:
            errors |= error.error_dict
    if errors:
        raise ValidationError(errors)

    if had_recommended_time and "minutes" not in values:
        stage.minutes = MATCH_FORMATS[stage.match_format].recommended_minutes
    if stage.planned_rounds not in (None, plan_before):
        stage.open_ended = False
    elif stage.open_ended:
        stage.planned_rounds = None


def _check_plan(event: Event, stage: Stage) -> None:
    if stage.open_ended:
        return
    latest, job = latest_round(event), active_job(stage)
    paired = job.round_number if job else latest.number if latest else 0
    if stage.planned_rounds is None and not has_begun(event):
        return
    if (stage.planned_rounds or 0) < paired:
        message = gettext("Round %(number)s has been paired, so plan at least that many.") % {
            "number": paired
        }
        raise Invalid.about("planned_rounds", message)


def _free_slug(event: Event) -> str:
    stem = "-".join(filter(None, [slugify(event.name)[:40].strip("-_"), event.date.isoformat()]))
    while Event.objects.filter(slug=stem).exists():
        stem = f"{stem[:60]}-{secrets.token_hex(2)}"
    return stem
