"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "staff.invited": gettext_noop("Made an invitation: %(role_name)s. People: %(people)s."),
    "staff.invitation_withdrawn": gettext_noop("Withdrew an invitation: %(role_name)s."),
    "staff.joined": gettext_noop("%(user_name)s joined by invitation: %(role_name)s."),
    "staff.revoked": gettext_noop("Revoked a role of %(user_name)s: %(role_name)s."),
    "staff.sign_in_link_made": gettext_noop("Made a sign-in link for %(who)s."),
    "staff.signed_in": gettext_noop("%(who)s signed in by a link, which signed out their other devices."),
    "briefing.written": gettext_noop("Changed the staff briefing."),
    "check.overridden": gettext_noop("Went on despite the check of the floor rules: %(text)s"),
    "closing.ticked": gettext_noop("Ticked on the closing checklist: %(text)s"),
    "closing.unticked": gettext_noop("Took back a tick on the closing checklist: %(text)s"),
}
