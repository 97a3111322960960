"""An event's choice of card format (§3.5)."""

from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.selectors import publisher_of
from apps.cards.models import CardFormat, CardPool
from apps.cards.selectors import formats_for, pools_for
from apps.decklists.models import FormatChoice
from apps.decklists.selectors import choice_of
from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.events.refusals import Invalid
from apps.pairings.selectors.rounds import has_begun
from apps.players.announcing import post_announcement


@command(Action.MANAGE_EVENT)
def choose_format(
    write: EventWrite, format_id: int | None = None, pool_id: int | None = None
) -> Done | Unchanged:
    """A format, a pool alone, or with neither the game's usual rules."""
    require_unfinished(write)
    event, earlier = write.scope, choice_of(write.scope)
    if (format_id, pool_id) == (earlier.card_format_id, earlier.pool_id):
        return Unchanged()
    card_format, pool = _offered(event, format_id, pool_id)
    changes_the_rules = format_id != earlier.card_format_id
    if changes_the_rules and has_begun(event):
        write.require_reason(gettext("Play has begun, and players built their decks for the earlier format."))
    if changes_the_rules and card_format and _needs_agreement(event, card_format):
        write.require_reason(
            gettext("At competitive level, a format of your own must be agreed with the publisher (§3.5).")
        )
    event.format_choices.filter(voided_at=None).update(voided_at=timezone.now())
    FormatChoice.objects.create(event=event, card_format=card_format, pool=pool)
    write.raise_revision(Revision.NOTICE)
    if changes_the_rules and event.entries.filter(voided_at=None).exists():  # §8.13
        name = card_format.name if card_format else gettext("The game's usual rules")
        text = gettext("The card format is now “%(format)s”. Please check your deck.") % {"format": name}
        post_announcement(write, text, by_mail=False)
    if chosen := card_format or pool:
        return Done(
            "card_format.chosen", {"format": format_id, "pool": pool_id}, typed_after={"text": chosen.name}
        )
    return Done("card_format.cleared")


def _offered(
    event: Event, format_id: int | None, pool_id: int | None
) -> tuple[CardFormat | None, CardPool | None]:
    card_format = formats_for(event.organization, event.game).filter(pk=format_id or 0).first()
    pool = pools_for(event.organization, event.game).filter(pk=pool_id or 0).first()
    if (format_id is not None and card_format is None) or (pool_id is not None and pool is None):
        raise Invalid(gettext("Choose a format or a pool of this game, your own or the publisher's."))
    if card_format and card_format.pool_id and pool:
        raise Invalid(gettext("That format has its own card pool. Choose the format alone."))
    return card_format, pool


def _needs_agreement(event: Event, card_format: CardFormat) -> bool:
    restricts = any(vars(card_format.as_format()).values())
    is_official = card_format.organization == publisher_of(event.game)
    return event.regulation.is_competitive and restricts and not is_official
