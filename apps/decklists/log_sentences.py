"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "card_format.chosen": gettext_noop("Chose the cards to play with: %(text)s."),
    "card_format.cleared": gettext_noop("Went back to the game's usual deck rules."),
    "card_format.edited": gettext_noop(
        "The card format or its pool was edited. Deck lists that gained a problem: %(lists)s."
    ),
    "card_format.renewed": gettext_noop("Applied the later edits of the card format and its pool."),
    "deck_list.handed_in": gettext_noop("%(name)s handed in a deck list (version %(version)s)."),
    "deck_list.entered": gettext_noop("Entered the deck list of %(name)s (version %(version)s)."),
    "deck_list.reopened": gettext_noop("Let %(name)s correct their deck list."),
    "deck_list.locked": gettext_noop("Locked the deck list of %(name)s again."),
    "deck_list.consented": gettext_noop("%(name)s agreed to publish their deck list."),
    "deck_list.withheld": gettext_noop("%(name)s took back consent to publish their deck list."),
    "deck_check.drawn": gettext_noop(
        "Drew table %(table)s for a deck check, out of %(among)s, with the seed %(seed)s."
    ),
    "deck_check.started": gettext_noop("Chose %(name)s for a deck check."),
    "deck_check.passed": gettext_noop("The deck of %(name)s is in order."),
    "deck_check.failed": gettext_noop("Found a fault in the deck of %(name)s, for the head judge."),
    "deck_check.called_off": gettext_noop("Called off the deck check of %(name)s."),
    "deck_check.time_offered": gettext_noop(
        "Offered the time used on the deck check of %(name)s as an extension: %(minutes)s min."
    ),
    "deck_check.settled": gettext_noop("Settled the finding in the deck of %(name)s."),
}
