"""The front desk's ticks, check-in by the venue's code, and private links (§5.1)."""

from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.links import Code, kind_of_code
from apps.events.models import Event, Revision
from apps.events.permissions import Action, actions_of_caller
from apps.events.refusals import Forbidden, Refusal
from apps.players.desk_list import Visitor, visitors_of
from apps.players.letters import write_to
from apps.players.links import is_link_open_to, links_open_to, own_entry, require_link_open_to
from apps.players.models import Entry
from apps.players.selectors import listed_entry_in
from apps.players.suspensions import kept_out_of, require_not_suspended, turned_away

EXPECTED = (Entry.Status.ENTERED, Entry.Status.APPLIED, Entry.Status.WAITING)


@command(Action.RUN_DESK)
def mark_attendance(write: EventWrite, entry_id: int, *, attended: bool) -> Done | Unchanged:
    entry = listed_entry_in(write.scope, entry_id)
    if attended:
        require_not_suspended(write.scope, [entry])
    return _check_in(write, entry, attended=attended)


@command(Action.RUN_DESK)
def mark_fee(write: EventWrite, entry_id: int, *, paid: bool) -> Done | Unchanged:
    entry = listed_entry_in(write.scope, entry_id)
    return _tick(write, entry, "fee_paid_at", paid, "player.paid" if paid else "player.unpaid")


@command(Action.RUN_DESK)
def mark_id(write: EventWrite, entry_id: int, *, seen: bool) -> Done | Unchanged:
    entry = listed_entry_in(write.scope, entry_id)
    return _tick(write, entry, "id_seen_at", seen, "player.id_seen" if seen else "player.id_unseen")


@command(Action.ACT_AS_PLAYER)
def check_in_at_venue(write: EventWrite, code: str) -> Done | Unchanged:
    _require_venue(write, code)
    entry = own_entry(write)
    if kept_out_of(write.scope).covers(entry):
        raise turned_away()
    return _check_in(write, entry, attended=True)


@command(Action.ENTER_EVENT)
def claim_entry(write: EventWrite, code: str, entry_id: int) -> Done:
    """Someone whom staff entered picks their name in the hall. It is consent and check-in, once."""
    _require_venue(write, code)
    entry = listed_entry_in(write.scope, entry_id)
    # To a stranger, a suspended player's name is like one that has been picked.
    is_taken = bool(entry.consented_at or entry.attended_at) or kept_out_of(write.scope).covers(entry)
    if not (_can_be_picked(write.scope, is_taken=is_taken) and is_link_open_to(write.scope, entry)):
        raise Refusal(gettext("This name cannot be picked here. Ask at the desk for your link."))
    _check_in(write, entry, attended=True)
    _tick(write, entry, "consented_at", True, "")
    return Done("player.claimed", {"entry": entry.pk, "serial": entry.link_serial})


@command(Action.RUN_DESK)
def replace_link(write: EventWrite, entry_id: int) -> Done:
    entry = listed_entry_in(write.scope, entry_id)
    require_link_open_to(write.scope, entry, actions_of_caller(write.caller, write.scope))
    entry.link_serial += 1
    entry.account = None  # or the old link's holder would find the new one in their history
    entry.save(update_fields=["link_serial", "account"])
    entry.push_subscriptions.all().delete()
    write.raise_revision(Revision.ENTRIES)
    return Done("player.link_replaced", {"entry": entry.pk})


@command(Action.RUN_DESK)
def send_links(write: EventWrite) -> Done:
    """For those who came from an entry list, and have not opened their page yet."""
    entries = Entry.objects.listed().filter(event=write.scope, status__in=EXPECTED, consented_at=None)
    if not (count := write_to(write, entries)):
        raise Refusal(gettext("There is nobody to write to, or no mail server is set."))
    return Done("players.links_sent", {"count": count})


@command(Action.ACT_AS_PLAYER)
def keep_in_account(write: EventWrite, user: User) -> Done | Unchanged:
    """Links this entry alone: a link to one event must not open the person's others."""
    entry = own_entry(write)
    if entry.account_id == user.pk:
        return Unchanged({"entry": entry.pk})
    if entry.account_id is not None:
        raise Refusal(gettext("This entry belongs to another account."))
    entry.account = user
    entry.save(update_fields=["account"])
    return Done("player.kept", {"entry": entry.pk})


def names_to_pick(event: Event) -> list[Visitor]:
    """Those whom the venue's page offers for `claim_entry`."""
    without_list = set(links_open_to(event).values_list("pk", flat=True))
    return [
        visitor
        for visitor in visitors_of(event)
        if visitor.status in EXPECTED
        and visitor.id in without_list
        and _can_be_picked(event, is_taken=visitor.consented or visitor.attended)
    ]


def _can_be_picked(event: Event, *, is_taken: bool) -> bool:
    """Not after check-in, or once pairings have gone up: it may be the name of a child with no phone."""
    return not (is_taken or event.regulation.id_required or event.pairings_revision)


def _require_venue(write: EventWrite, code: str) -> None:
    if kind_of_code(write.scope, code) is not Code.VENUE:
        raise Forbidden(gettext("Scan the QR code at the venue to check in."))


def _check_in(write: EventWrite, entry: Entry, *, attended: bool) -> Done | Unchanged:
    require_unfinished(write)
    if entry.status not in EXPECTED:
        message = gettext("%(name)s has no place now. The desk can let them in again.")
        raise Refusal(message % {"name": entry.name})
    return _tick(write, entry, "attended_at", attended, "player.attended" if attended else "player.absent")


def _tick(write: EventWrite, entry: Entry, field: str, is_ticked: bool, kind: str) -> Done | Unchanged:
    if (getattr(entry, field) is not None) == is_ticked:
        return Unchanged({"entry": entry.pk})
    setattr(entry, field, timezone.now() if is_ticked else None)
    entry.save(update_fields=[field])
    write.raise_revision(Revision.ENTRIES)
    return Done(kind, {"entry": entry.pk})
