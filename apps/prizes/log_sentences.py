"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "prize.added": gettext_noop("Added the prize “%(prize_name)s”. Quantity: %(quantity)s."),
    "prize.changed": gettext_noop("Changed the prize “%(prize_name)s”. Quantity: %(quantity)s."),
    "prize.removed": gettext_noop("Removed the prize “%(prize_name)s”."),
    "prize.drawn": gettext_noop("Drew the lot for “%(prize_name)s”. Players: %(among)s. Seed: %(seed)s."),
    "prize.tie_drawn": gettext_noop("Drew a lot for the prizes of rank %(rank)s: %(text)s. Seed: %(seed)s."),
    "prize.tie_recorded": gettext_noop("Recorded a physical draw for the prizes of rank %(rank)s: %(text)s."),
    "prize.handed_over": gettext_noop("Handed “%(prize_name)s” to %(name)s."),
    "prize.handed_to_all": gettext_noop(
        "Handed “%(prize_name)s” to all who were waiting. People: %(people)s."
    ),
    "prize.taken_back": gettext_noop("Took “%(prize_name)s” back from %(name)s."),
    "prize.passed_over": gettext_noop("Passed over %(name)s for “%(prize_name)s”."),
    "prize.pass_undone": gettext_noop("Put %(name)s back in the lot's order for “%(prize_name)s”."),
}
