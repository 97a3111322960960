"""The kinds of log entry that erasure writes in an event."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "erased.player": gettext_noop("Erased a player's personal data. They now show as %(name)s."),
    "erased.spectator": gettext_noop("Erased a spectator's personal data."),
    "erased.staff": gettext_noop("One of the staff closed their account, which ended their roles."),
}
