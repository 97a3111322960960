"""An event's choice of card format (§3.5)."""

from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.selectors import publisher_of
from apps.cards.models import CardFormat, CardPool
from apps.cards.selectors import formats_for, pools_for
from apps.decklists.format_freeze import has_later_edits
from apps.decklists.legality import newly_broken, tell_players
from apps.decklists.models import FormatChoice
from apps.decklists.selectors import choice_of, construction_of
from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.infra.errors import Invalid
from apps.infra.row_versions import require_seen
from apps.pairings.selectors.rounds import has_begun


@command(Action.MANAGE_EVENT)
def choose_format(
    write: EventWrite,
    format_id: int | None = None,
    pool_id: int | None = None,
    *,
    takes_edits: bool = False,
    seen: str | None = None,
) -> Done | Unchanged:
    """A format, a pool alone, or with neither the game's usual rules.

    `takes_edits` gives up the format and pool as they were at round 1, for what they are now.
    """
    require_unfinished(write)
    event, earlier = write.scope, choice_of(write.scope)
    is_same_format = format_id == earlier.card_format_id
    has_own_pool = bool(earlier.card_format and earlier.card_format.pool_id)
    is_same = is_same_format and (pool_id == earlier.pool_id or (has_own_pool and pool_id is None))
    takes_edits = takes_edits and has_later_edits(earlier)
    if is_same and not takes_edits:
        return Unchanged()
    require_seen(seen, earlier.version)
    card_format, pool = (
        (earlier.card_format, earlier.pool) if is_same else _offered(event, earlier, format_id, pool_id)
    )
    changes_the_rules = takes_edits or not is_same_format
    if changes_the_rules and has_begun(event):
        write.require_reason(gettext("Play has begun, and players built their decks for the earlier format."))
    if changes_the_rules and card_format and _needs_agreement(event, card_format):
        write.require_reason(
            gettext("At competitive level, a format of your own must be agreed with the publisher (§3.5).")
        )
    before, choice = construction_of(event), FormatChoice(event=event, card_format=card_format, pool=pool)
    if not changes_the_rules:  # another pool brings none of the format's later edits with it
        choice.fixed_format, choice.fixed_at = earlier.fixed_format, earlier.fixed_at
    event.format_choices.filter(voided_at=None).update(voided_at=timezone.now())
    choice.save()
    write.raise_revision(Revision.NOTICE)
    broken = newly_broken(event, before, construction_of(event))
    if not is_same_format:
        name = card_format.name if card_format else gettext("The game's usual rules")
        text = gettext("The card format is now “%(format)s”. Please check your deck.") % {"format": name}
        tell_players(write, text, broken)
    elif broken or takes_edits:
        tell_players(write, gettext("The card format has changed. Please check your deck."), broken)
    if is_same:
        return Done("card_format.renewed")
    if chosen := card_format or pool:
        return Done(
            "card_format.chosen", {"format": format_id, "pool": pool_id}, typed_after={"text": chosen.name}
        )
    return Done("card_format.cleared")


def carry_format_over(earlier: Event, event: Event) -> None:
    """As they are now, and even if no longer offered: without them a banned card would pass."""
    choice = choice_of(earlier)
    if event.game == earlier.game and (choice.card_format or choice.pool):
        FormatChoice.objects.create(event=event, card_format=choice.card_format, pool=choice.pool)


def _offered(
    event: Event, earlier: FormatChoice, format_id: int | None, pool_id: int | None
) -> tuple[CardFormat | None, CardPool | None]:
    """One that has been retired since stays on offer to the event that chose it."""
    card_format = formats_for(event.organization, event.game).filter(pk=format_id or 0).first()
    pool = pools_for(event.organization, event.game).filter(pk=pool_id or 0).first()
    card_format = earlier.card_format if format_id == earlier.card_format_id else card_format
    pool = earlier.pool if pool_id == earlier.pool_id else pool
    if (format_id is not None and card_format is None) or (pool_id is not None and pool is None):
        raise Invalid(gettext("Choose a format or a pool of this game, your own or the publisher's."))
    if card_format and card_format.pool_id and pool:
        raise Invalid(gettext("That format has its own card pool. Choose the format alone."))
    return card_format, pool


def _needs_agreement(event: Event, card_format: CardFormat) -> bool:
    restricts = any(vars(card_format.as_format()).values())
    is_official = card_format.organization == publisher_of(event.game)
    return event.regulation.is_competitive and restricts and not is_official
