"""An event's construction rules in words, for the notice and for a deck check (§3.5, §9.7)."""

from typing import NamedTuple

from django.utils.translation import gettext

from apps.decklists.selectors import choice_of, construction_of
from apps.events.models import Event
from apps.rules.decks import Format, Pool
from apps.rules.decks.name_lists import names_in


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
    unknown: list[str]  # those of the names above that the pool lacks
    allowed_sets: list[str]
    caveat: str


def rules_of(event: Event) -> RulesText:
    choice, construction = choice_of(event), construction_of(event)
    rules, card_format, pool = (
        construction.rules,
        construction.card_format or Format(),
        construction.pool or Pool(),
    )
    chosen_format, chosen_pool = choice.format_in_force, choice.pool_in_force

    def official(*lines: str) -> list[str]:
        if not pool.lists_cards:
            return [pool.official_name(line) or line for line in lines]
        return [name for line in lines for name in names_in(line, pool.official_name)]

    banned, allowed = official(*card_format.banned), official(*card_format.allowed)
    limited = [(name, most) for line, most in card_format.limited.items() for name in official(line)]
    named = [*banned, *(name for name, _ in limited), *allowed]

    built_in = rules.leader.known if rules.leader else ()
    known = (rules.with_known_limits(card) for card in (*built_in, *pool.cards) if card.is_leader)
    leaders = {card.name: card for card in known if card.limits}
    no_cards = {f"{section.key}_most": 0 for section in rules.sections if not construction.uses(section)}
    limits = {**card_format.limits, **no_cards}
    values = [(limit, limits.get(limit.key, limit.default)) for limit in rules.limits]
    return RulesText(
        format_name=chosen_format.name if chosen_format else "",
        pool_name=chosen_pool.name if chosen_pool else "",
        limits=[(gettext(limit.name), value) for limit, value in values if value is not None],
        own_limits=[
            (gettext(limit.name), limits[limit.key])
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
        banned=banned,
        limited=limited,
        allowed=allowed,
        unknown=[name for name in named if pool.lists_cards and not pool.named(name)],
        allowed_sets=list(card_format.allowed_sets),
        caveat=gettext(rules.caveat) if rules.caveat else "",
    )
