"""An event's construction rules in words, for the notice and for a deck check (§3.5, §9.7)."""

from typing import NamedTuple

from django.utils.translation import gettext

from apps.decklists.selectors import choice_of, construction_of
from apps.events.models import Event
from apps.rules.decks import Format, Pool


class RulesText(NamedTuple):
    format_name: str
    pool_name: str
    limits: list[tuple[str, int]]  # the game's, or the format's in their place
    own_limits: list[tuple[str, int]]  # only those that the format sets
    leader: str  # what the game calls its ruler or identity
    leaders: list[tuple[str, list[tuple[str, int]]]]  # those whose limits are known
    leader_limits: list[str]  # those left to each ruler or identity
    banned: list[str]
    limited: list[tuple[str, int]]
    allowed: list[str]
    allowed_sets: list[str]
    caveat: str


def rules_of(event: Event) -> RulesText:
    choice, construction = choice_of(event), construction_of(event)
    rules, card_format, pool = (
        construction.rules,
        construction.card_format or Format(),
        construction.pool or Pool(),
    )
    chosen_pool = (choice.card_format and choice.card_format.pool) or choice.pool

    def official(name_or_number: str) -> str:
        card = pool.find(name_or_number)
        return card.name if card else name_or_number

    built_in = rules.leader.known if rules.leader else ()
    leaders = {card.name: card for card in (*built_in, *pool.cards) if card.is_leader and card.limits}
    values = [(limit, card_format.limits.get(limit.key, limit.default)) for limit in rules.limits]
    return RulesText(
        format_name=choice.card_format.name if choice.card_format else "",
        pool_name=chosen_pool.name if chosen_pool else "",
        limits=[(gettext(limit.name), value) for limit, value in values if value is not None],
        own_limits=[
            (gettext(limit.name), card_format.limits[limit.key])
            for limit in rules.limits
            if limit.key in card_format.limits
        ],
        leader=gettext(rules.leader.name) if rules.leader else "",
        leaders=[
            (
                card.name,
                [
                    (gettext(limit.name), card.limits[limit.key])
                    for limit in rules.limits
                    if limit.key in card.limits
                ],
            )
            for card in leaders.values()
        ],
        leader_limits=[gettext(limit.name) for limit, value in values if value is None and limit.on_leader],
        banned=[official(name) for name in card_format.banned],
        limited=[(official(name), most) for name, most in card_format.limited.items()],
        allowed=[official(name) for name in card_format.allowed],
        allowed_sets=list(card_format.allowed_sets),
        caveat=gettext(rules.caveat) if rules.caveat else "",
    )
