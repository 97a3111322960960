"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "sanction.applied": gettext_noop("Applied to the publisher for sanction."),
    "sanction.change_sent": gettext_noop("Asked the publisher to agree to a change."),
    "sanction.withdrawn": gettext_noop("Withdrew the application to the publisher."),
    "sanction.agreed": gettext_noop("The publisher agreed to the application."),
    "sanction.declined": gettext_noop("The publisher declined the application."),
    "sanction.revoked": gettext_noop("The publisher revoked the event's sanction."),
    "sanction.reported": gettext_noop("Submitted the event's report to the publisher."),
    "player.numbered": gettext_noop("Recorded the player number of %(name)s."),
    "player.unnumbered": gettext_noop("Took the player number off %(name)s."),
}
