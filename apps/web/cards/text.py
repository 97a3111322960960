"""Cards and limits in the reader's language."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext

from apps.rules.decks import Card, DeckRules


class CardText(NamedTuple):
    card: Card
    details: list[str]
    card_id: int | None = None
    earlier_name: str = ""


def show(card: Card, rules: DeckRules, card_id: int | None = None, earlier_name: str = "") -> CardText:
    details = [card.type or (gettext(rules.leader.name) if card.is_leader and rules.leader else "")]
    details += [", ".join(card.printings), ", ".join(card.sets)]
    for fact in rules.facts:
        if (value := card.facts.get(fact.key)) is not None:
            details.append(gettext(fact.name) if value is True else f"{gettext(fact.name)}: {value}")
    details += [
        f"{gettext(one.name)}: {card.limits[one.key]}" for one in rules.limits if one.key in card.limits
    ]
    return CardText(card, [detail for detail in details if detail], card_id, earlier_name)


def limit_rows(rules: DeckRules, edited: Mapping[str, int]) -> list[tuple[str, str, bool]]:
    """Each limit's name, what applies, and whether the format changed it."""
    return [
        (gettext(limit.name), str(edited.get(limit.key, usual_value(rules, limit.key))), limit.key in edited)
        for limit in rules.limits
    ]


def usual_value(rules: DeckRules, key: str) -> str:
    limit = next(limit for limit in rules.limits if limit.key == key)
    if limit.on_leader and rules.leader:
        return gettext("As the %(leader)s card says") % {"leader": gettext(rules.leader.name)}
    return gettext("No limit") if limit.default is None else str(limit.default)
