"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "webhook.added": gettext_noop("Added a webhook to %(host)s."),
    "webhook.added_with_names": gettext_noop(
        "Added a webhook to %(host)s, stating that every player has agreed to their name being sent."
    ),
    "webhook.removed": gettext_noop("Removed the webhook to %(host)s."),
    "webhook.tested": gettext_noop("Sent a test to the webhook at %(host)s."),
    "webhook.retried": gettext_noop("Sent a message again to the webhook at %(host)s."),
}
