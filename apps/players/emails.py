"""Email to players. Each email is a row until it is sent, so a mail server that is down loses none."""

from collections.abc import Iterable
from functools import partial
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core import mail
from django.template.loader import render_to_string
from django.utils import timezone, translation

from apps.events.gate import EventWrite
from apps.events.models import Announcement, Event
from apps.events.signed_links import public_address
from apps.infra import broker
from apps.players.models import Entry, Letter
from apps.players.private_links import private_path
from apps.players.selectors import lottery_outcomes


def write_to(write: EventWrite, entries: Iterable[Entry], announcement: Announcement | None = None) -> int:
    """Gives the number of emails, which is 0 without a mail server."""
    if not settings.MAIL_IS_SET_UP:
        return 0
    emails = Letter.objects.bulk_create(
        Letter(entry=entry, announcement=announcement) for entry in entries if entry.email
    )
    if emails:
        write.afterwards(partial(broker.send_or_start, broker.SEND_EMAILS, write.scope.pk))
    return len(emails)


def resume_emails() -> None:
    if settings.MAIL_IS_SET_UP:
        unsent = Letter.objects.filter(sent_at=None)
        for event_id in set(unsent.values_list("entry__event", flat=True)):
            broker.send_or_start(broker.SEND_EMAILS, event_id)


def send_emails(event_id: int) -> None:
    event = Event.objects.select_related("organization").get(pk=event_id)
    unsent = Letter.objects.filter(entry__event=event, sent_at=None)
    drawn = lottery_outcomes(event)
    with mail.get_connection() as server:
        for email in list(unsent.select_related("entry", "announcement").order_by("id")):
            own_row = Letter.objects.filter(pk=email.pk)
            if not own_row.filter(sent_at=None).update(sent_at=timezone.now()):
                continue  # another worker has it
            try:
                server.send_messages([_message(event, email, drawn.get(email.entry.number))])
            except (SMTPRecipientsRefused, ValueError):
                Entry.objects.filter(pk=email.entry_id).update(email_refused_at=timezone.now())
            except OSError:
                own_row.update(sent_at=None)
                raise


def _message(event: Event, email: Letter, lottery: str | None) -> mail.EmailMessage:
    entry, address = email.entry, public_address()
    context = {
        "event": event,
        "entry": entry,
        "lottery": lottery,
        "must_check_in": event.entry_closed_at is not None and entry.attended_at is None,
        "announcement": email.announcement,
        "link": address and address + private_path(event, entry),
    }
    with translation.override(entry.language or settings.LANGUAGE_CODE):
        subject, body = render_to_string("mail/email.txt", context).strip().split("\n", 1)
    return mail.EmailMessage(" ".join(subject.split()), body.strip() + "\n", to=[entry.email])
