"""A player's private link."""

import re
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext

from apps.events.callers import Guest
from apps.events.gate import EventWrite
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.signed_links import signature
from apps.infra.errors import Forbidden, Missing
from apps.players.models import Entry

TOKEN = re.compile(r"([0-9]{1,15})\.([0-9]{1,15})\.([\w-]{22})", re.ASCII)


class Token(NamedTuple):
    event_id: int
    entry_id: int
    signature: str

    @classmethod
    def parse(cls, text: str) -> "Token | None":
        found = TOKEN.fullmatch(text)
        return found and cls(int(found[1]), int(found[2]), found[3])

    @classmethod
    def of(cls, event: Event, entry_id: int, serial: int) -> "Token":
        return cls(event.pk, entry_id, signature(event, "player", entry_id, serial))

    def opens(self, event: Event, serial: int) -> bool:
        return constant_time_compare(str(self), str(Token.of(event, self.entry_id, serial)))

    def __str__(self) -> str:
        return ".".join(map(str, self))


def token_of(event: Event, entry: Entry) -> str:
    return str(Token.of(event, entry.pk, entry.link_serial))


def private_path(event: Event, entry: Entry) -> str:
    return f"/p/{token_of(event, entry)}/"


def links_open_to(event: Event, actions: Collection[Action] = ()) -> QuerySet[Entry]:
    """A link reads its player's deck list, so it is then shown only to those who may see lists (§6.4)."""
    entries = Entry.objects.listed().filter(event=event)
    return entries if Action.VIEW_DECKS in actions else entries.filter(deck_lists=None)


def is_link_open_to(event: Event, entry: Entry, actions: Collection[Action] = ()) -> bool:
    return links_open_to(event, actions).filter(pk=entry.pk).exists()


def require_link_open_to(event: Event, entry: Entry, actions: Collection[Action]) -> None:
    if not is_link_open_to(event, entry, actions):
        raise Forbidden(
            gettext("This link opens a deck list. Ask a scorekeeper, the head judge or the organizer for it.")
        )


def entry_with_token(text: str) -> Entry:
    if token := Token.parse(text):
        entries = Entry.objects.listed().select_related("event__regulation", "event__organization")
        entry = entries.filter(pk=token.entry_id).first()
        if entry and token.opens(entry.event, entry.link_serial):
            return entry
    raise dead_link()


def guest_of(entry: Entry) -> Guest:
    return Guest(entry.pk, entry.link_serial)


def own_entry(write: EventWrite) -> Entry:
    """Checked again under the lock, so that a replaced link does nothing from that moment."""
    guest = write.caller.guest or Guest()
    entries = Entry.objects.listed().filter(event=write.scope, link_serial=guest.link_serial)
    if entry := entries.filter(pk=guest.entry_id or 0).first():
        return entry
    raise dead_link()


def dead_link() -> Missing:
    return Missing(gettext("This link no longer works. Ask at the desk for a new one."))
