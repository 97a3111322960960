"""The event log as sentences, in the reader's language."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext, gettext_noop, ngettext

from apps.accounts.models import User
from apps.events.models import Event, LogEntry, LogText, Role
from apps.pairings.wording import describe_result
from apps.players.selectors import players_of
from apps.workflows.setting_text import setting_label, setting_value

_NAMES_SHOWN = 8
_LONGEST_VALUE = 80

_SENTENCES = {
    "event.created": gettext_noop("Created the event."),
    "event.changed": gettext_noop("Changed the settings. %(changes)s"),
    "event.imported": gettext_noop("Imported the event. Players: %(players)s. Rounds: %(rounds)s."),
    "event.finished": gettext_noop("Ended the event after round %(round)s."),
    "event.closed": gettext_noop("Ended the event."),
    "players.seeded": gettext_noop("Changed the seeding."),
    "player.attended": gettext_noop("Marked %(name)s as present."),
    "player.absent": gettext_noop("Marked %(name)s as not present."),
    "round.deciding_requested": gettext_noop("Asked for round %(round)s, among players who are level."),
    "round.withdrawn": gettext_noop("Took back round %(round)s after it was published."),
    "tables.opened": gettext_noop("Opened the tables."),
    "tables.seated": gettext_noop("Seated: %(matches)s"),
    "cut.made": gettext_noop("Made the cut. In the order of seeding: %(listed)s"),
    "cut.lot_drawn": gettext_noop("Drew a lot for the tie on the line, from seed %(seed)s: %(listed)s"),
    "cut.lot_recorded": gettext_noop("Recorded a physical draw for the tie on the line: %(listed)s"),
    "cut.declined": gettext_noop("%(name)s declined the top cut."),
    "cut.accepted": gettext_noop("%(name)s no longer declines the top cut."),
    "cut.taken_back": gettext_noop("Took back the cut."),
    "event.called_off": gettext_noop("Called off the event: %(text)s"),
    "event.links_replaced": gettext_noop("Replaced the links for the venue, the screen and invitations."),
    "entry.entered": gettext_noop("%(name)s entered, and agreed to the rules and to the name shown."),
    "entry.applied": gettext_noop("%(name)s applied for the lottery."),
    "entry.waiting": gettext_noop("%(name)s joined the waiting list."),
    "entry.cancelled": gettext_noop("Cancelled the entry of %(name)s."),
    "entry.let_in": gettext_noop("Gave %(name)s a place."),
    "entry.closed": gettext_noop("Closed entry."),
    "entry.reopened": gettext_noop("Opened entry again."),
    "lottery.drawn": gettext_noop(
        "Drew the lottery from seed %(seed)s. Applicants: %(applicants)s. Places: %(places)s."
    ),
    "players.applied": gettext_noop("Added to the lottery: %(listed)s"),
    "players.links_sent": gettext_noop("Emailed private links: %(count)s."),
    "player.paid": gettext_noop("Marked the fee of %(name)s as paid."),
    "player.unpaid": gettext_noop("Marked the fee of %(name)s as not paid."),
    "player.id_seen": gettext_noop("Marked the ID of %(name)s as seen."),
    "player.id_unseen": gettext_noop("Marked the ID of %(name)s as not seen."),
    "player.claimed": gettext_noop(
        "%(name)s picked their name at the venue, agreed to the rules, and checked in."
    ),
    "player.consented": gettext_noop("%(name)s agreed to the rules and to the name shown."),
    "player.link_replaced": gettext_noop("Replaced the private link of %(name)s."),
    "player.kept": gettext_noop("%(name)s added this event to an account."),
    "player.subscribed": gettext_noop("%(name)s turned push alerts on."),
    "player.unsubscribed": gettext_noop("%(name)s turned push alerts off."),
    "announcement.made": gettext_noop("Announced: %(text)s"),
    "announcement.taken_down": gettext_noop("Took down the announcement: %(text)s"),
    "announcement.waived": gettext_noop("Chose not to announce the changed regulation."),
    "clock.started": gettext_noop("Started the clock of round %(round)s."),
    "clock.resumed": gettext_noop("Let the clock of round %(round)s run on."),
    "clock.paused": gettext_noop("Paused the clock of round %(round)s."),
    "clock.corrected": gettext_noop(
        "Corrected the clock of round %(round)s to %(minutes)s min %(seconds)s s left."
    ),
    "clock.break_set": gettext_noop("Called a break until %(time)s."),
    "clock.break_cleared": gettext_noop("Ended the break."),
    "clock.next_round_set": gettext_noop("Set the next round's start to %(time)s."),
    "clock.next_round_cleared": gettext_noop("Cleared the next round's start."),
    "reports.accepted": gettext_noop("Accepted the players' reports. %(results)s"),
    "result.reported": gettext_noop("Round %(round)s, table %(table)s (%(a)s vs %(b)s): reported “%(new)s”."),
    "result.disputed": gettext_noop(
        "Round %(round)s, table %(table)s (%(a)s vs %(b)s): disagreed, and reported “%(new)s”."
    ),
    "result.confirmed": gettext_noop(
        "Round %(round)s, table %(table)s (%(a)s vs %(b)s): confirmed “%(new)s”."
    ),
    "result.withdrawn": gettext_noop(
        "Round %(round)s, table %(table)s (%(a)s vs %(b)s): took the report back."
    ),
    "event.reopened": gettext_noop("Reopened the event."),
    "staff.appointed": gettext_noop("Appointed %(user_name)s: %(role_name)s."),
    "player.dropped": gettext_noop("Dropped %(name)s."),
    "player.returned": gettext_noop("Brought back %(name)s."),
    "player.removed": gettext_noop("Removed %(name)s."),
    "player.renamed": gettext_noop("Renamed %(old)s to %(new)s."),
    "round.requested": gettext_noop("Asked for the pairings of round %(round)s."),
    "round.retried": gettext_noop("Tried again to pair round %(round)s."),
    "round.failed": gettext_noop("Pairing round %(round)s failed. Nothing was saved."),
    "round.cancelled": gettext_noop("Round %(round)s was not paired: too few players were left."),
    "round.paired": gettext_noop("Paired round %(round)s from seed %(seed)s."),
    "round.published": gettext_noop("Published round %(round)s."),
    "round.discarded": gettext_noop("Discarded the draft of round %(round)s."),
    "round.redrawn": gettext_noop("Discarded the draft of round %(round)s, to pair it again."),
    "round.closed": gettext_noop("Closed round %(round)s."),
    "result.entered": gettext_noop("Round %(round)s, table %(table)s (%(a)s vs %(b)s): %(new)s."),
    "result.changed": gettext_noop(
        "Round %(round)s, table %(table)s (%(a)s vs %(b)s): changed from “%(old)s” to “%(new)s”."
    ),
    "result.cleared": gettext_noop("Round %(round)s, table %(table)s (%(a)s vs %(b)s): cleared “%(old)s”."),
}
# Said before or after the main sentence, where the subject has this key set.
_OPENINGS = {
    "closed": gettext_noop("Closed round %(closed)s."),
    "extra": gettext_noop("Added a round."),
    "discarded": gettext_noop("Discarded round %(discarded)s."),
}
_CLOSINGS = {
    "published": gettext_noop("Published round %(round)s."),
    "walkover_table": gettext_noop("The opponent at table %(walkover_table)s wins by walkover."),
    "renamed": gettext_noop("Renamed %(old)s to %(new)s."),
    "absent": gettext_noop("Left out, having missed check-in: %(absent)s."),
    "moved_up": gettext_noop("Moved up from the waiting list: %(moved_up)s."),
}


class LogLine(NamedTuple):
    id: int
    at: datetime
    actor: str
    kind: str
    text: str
    reason: str
    entry: LogEntry


def log_lines(event: Event, entries: Sequence[LogEntry]) -> list[LogLine]:
    names = {player.id: player.label for player in players_of(event, with_removed=True).values()}
    appointed = User.objects.filter(staff_roles__event=event)
    user_names = dict(appointed.values_list("id", "name"))
    lines = []
    for entry in entries:
        typed: LogText = getattr(entry, "text", None) or LogText()
        text = _text(entry, typed, names, user_names)
        lines.append(
            LogLine(entry.pk, entry.created_at, _actor(entry, names), entry.kind, text, typed.reason, entry)
        )
    return lines


def _actor(entry: LogEntry, names: dict[int, str]) -> str:
    if entry.player:
        return gettext("%(name)s (player)") % {"name": names[entry.player]}
    if entry.user is None:
        return "Torikumi"
    return f"{entry.user.name} (API: {entry.token.name})" if entry.token else entry.user.name


def _text(entry: LogEntry, typed: LogText, names: dict[int, str], user_names: dict[int, str]) -> str:
    if entry.kind == "players.added":
        return _added([names[entry_id] for entry_id in entry.subject["entries"]])
    values = _values(entry, typed, names, user_names)
    templates = [
        *(template for key, template in _OPENINGS.items() if values.get(key)),
        _SENTENCES[entry.kind],
        *(template for key, template in _CLOSINGS.items() if values.get(key)),
    ]
    return " ".join(gettext(template) % values for template in templates)


def _values(
    entry: LogEntry, typed: LogText, names: dict[int, str], user_names: dict[int, str]
) -> dict[str, Any]:
    values: dict[str, Any] = entry.subject | {"text": typed.after.get("text")}
    if entry.kind == "event.changed":
        values["changes"] = _changes(entry.before | typed.before, entry.after | typed.after)
    for key in values.keys() & {"absent", "moved_up"}:
        values[key] = ", ".join(names[entry_id] for entry_id in values[key])
    if "accepted" in values:
        values["results"] = "; ".join(
            f"{match['table']}: " + describe_result(match["result"], [names[pk] for pk in match["entries"]])
            for match in values["accepted"]
        )
    if "entry" in values:
        values["name"] = names[values["entry"]]
    if "role" in values:
        values |= {"role_name": Role(values["role"]).label, "user_name": user_names[values["user"]]}
    if entry.kind.startswith(("cut.", "players.")) and "entries" in values:
        values["listed"] = ", ".join(names[entry_id] for entry_id in values["entries"])
    if "started" in values:
        values["matches"] = "; ".join(
            f"{match['table']}: " + " – ".join(names[entry_id] for entry_id in match["entries"])
            for match in values["started"]
        )
    if entry.kind.startswith("player.") and typed.after:
        values |= {"old": _with_reading(typed.before), "new": _with_reading(typed.after)}
        values["renamed"] = entry.kind != "player.renamed"
    if entry.kind.startswith("result."):
        a, b = seated = [names[entry_id] for entry_id in values["entries"]]
        values |= {
            "a": a,
            "b": b,
            "old": describe_result(entry.before, seated),
            "new": describe_result(entry.after, seated),
        }
    return values


def _with_reading(typed: dict[str, str]) -> str:
    return f"{typed['name']} ({typed['reading']})" if typed.get("reading") else typed.get("name", "–")


def _added(names: list[str]) -> str:
    listed = ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
    template = ngettext("Added %(count)s player: %(names)s", "Added %(count)s players: %(names)s", len(names))
    return template % {"count": len(names), "names": listed}


def _changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        text = setting_value(name, value)
        return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"

    return "; ".join(
        f"{setting_label(name)}: {shown(name, before[name])} → {shown(name, after[name])}" for name in after
    )
