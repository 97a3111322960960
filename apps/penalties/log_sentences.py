"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "call.made": gettext_noop("Called a judge to table %(table)s."),
    "call.withdrawn": gettext_noop("Took back the call from table %(table)s."),
    "call.claimed": gettext_noop("Claimed the call from table %(table)s."),
    "call.released": gettext_noop("Freed the call from table %(table)s for another judge."),
    "call.ruled": gettext_noop("Gave a ruling at table %(table)s."),
    "call.appealed": gettext_noop("The ruling at table %(table)s was appealed."),
    "call.decided": gettext_noop("Decided the appeal at table %(table)s."),
    "concession.approved": gettext_noop("Approved the concession of %(name)s at table %(table)s."),
    "leave.approved": gettext_noop("Let %(name)s leave table %(table)s."),
    "leave.ended": gettext_noop("%(name)s came back to table %(table)s after %(minutes)s min."),
    "extension.asked": gettext_noop("Asked for %(minutes)s min more at table %(table)s."),
    "extension.granted": gettext_noop("Extended table %(table)s by %(minutes)s min."),
    "extension.declined": gettext_noop("Did not extend table %(table)s by %(minutes)s min."),
    "overtime.stepped": gettext_noop("Took a step in the extra time of table %(table)s."),
    "penalty.given": gettext_noop("Gave %(who)s a penalty: %(level_name)s."),
    "penalty.proposed": gettext_noop("Proposed a penalty for %(who)s: %(level_name)s."),
    "penalty.confirmed": gettext_noop("Confirmed the penalty for %(who)s: %(level_name)s."),
    "penalty.declined": gettext_noop("Declined the penalty for %(who)s: %(level_name)s."),
    "penalty.rescinded": gettext_noop("Rescinded the penalty for %(who)s: %(level_name)s."),
    "loss.served": gettext_noop("Had the unserved loss of %(name)s take their match in round %(round)s."),
    "loss.waived": gettext_noop("Waived the unserved loss of %(name)s."),
    "watch.begun": gettext_noop("Put %(who)s on the watch list."),
    "watch.ended": gettext_noop("Took %(who)s off the watch list."),
    "removal.made": gettext_noop("Removed %(who)s from the venue, with no penalty."),
    "removal.ended": gettext_noop("Let %(who)s back into the venue."),
    "zones.set": gettext_noop("Changed the zones."),
}
