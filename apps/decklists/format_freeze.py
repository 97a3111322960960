"""Freezes an event's card format and pool at round 1, since decks were built for them (§3.5).

Nothing is stored at round 1 itself. Just before an edit, each event that has begun gets a copy of what is
about to change, and events that began since the last edit share one. A copy stays when round 1 is taken back,
or pairing that round again would bring in a ban that nobody was told of.
"""

from datetime import datetime
from functools import cache

from django.db.models import Q

from apps.cards.copies import fixed_copy
from apps.cards.models import CardFormat, CardPool
from apps.cards.selectors import load_pool
from apps.decklists.models import FormatChoice
from apps.decklists.selectors import choice_of
from apps.events.models import Event
from apps.pairings.models import Round


def fix_before_editing(edited: CardFormat | CardPool) -> list[Event]:
    """Gives the events that have not begun, and so follow the edit."""
    copy_of, following = cache(fixed_copy), []
    for event in _events_using(edited):
        choice = choice_of(event)
        if edited not in (choice.format_in_force, choice.pool_in_force):
            continue
        if (start := choice.fixed_at or _start_of_play(event)) is None:
            following.append(event)
            continue
        if isinstance(edited, CardPool):
            choice.fixed_pool = copy_of(edited)
        if choice.card_format and not choice.fixed_format:  # its bans follow a card that is renamed
            choice.fixed_format = copy_of(choice.card_format)
        choice.fixed_at = start
        choice.save(update_fields=["fixed_format", "fixed_pool", "fixed_at"])
    return following


def has_later_edits(choice: FormatChoice) -> bool:
    """Whether the format or the pool now differs from what the event is played by."""
    return bool(choice.fixed_pool or choice.fixed_format) and _content(choice) != _content(
        FormatChoice(card_format=choice.card_format, pool=choice.pool)
    )


def _start_of_play(event: Event) -> datetime | None:
    """When round 1 was published, or else when the event ended."""
    rounds = Round.objects.published().filter(event=event).order_by("number")
    return rounds.values_list("published_at", flat=True).first() or event.finished_at


def _content(choice: FormatChoice) -> object:
    card_format, pool = choice.format_in_force, choice.pool_in_force
    return card_format and card_format.as_format(), pool and load_pool(pool).cards


def _events_using(edited: CardFormat | CardPool) -> list[Event]:
    """Each is locked, so that its round 1 is published either before the edit or after it."""
    if isinstance(edited, CardFormat):
        uses, has_copy = Q(card_format=edited), Q(fixed_format__isnull=False)
    else:
        uses = Q(pool=edited) | Q(card_format__pool=edited) | Q(fixed_format__pool=edited)
        has_copy = Q(fixed_pool__isnull=False)
    choices = FormatChoice.objects.filter(uses, voided_at=None).exclude(has_copy)
    events = Event.objects.filter(pk__in=choices.values("event"))
    return list(events.select_for_update(no_key=True).order_by("id"))
