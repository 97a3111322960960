"""Trying a deck list against a pool or a format, outside any event. Nothing is kept."""

from typing import NamedTuple

from django.utils.translation import gettext

from apps.cards.access import CardLibrary
from apps.cards.models import CardFormat, CardPool
from apps.cards.selectors import construction_for
from apps.cards.validators import rules_of
from apps.infra.errors import Invalid, refusing_bad_values
from apps.rules.decks import DeckList, ListVerdict


class TriedList(NamedTuple):
    deck: DeckList
    report: ListVerdict


def trial_of(
    library: CardLibrary, game: str, text: str, *, format_id: int | None, pool_id: int | None, kind: str = ""
) -> TriedList:
    """`kind` says which of a player's decks it is, where the game has several."""
    rules = rules_of(game)
    if kind and rules.kind(kind) is None:
        choices = ", ".join(known.key for known in rules.kinds)
        raise Invalid.about("deck", gettext("Choose one of these: %(choices)s.") % {"choices": choices})
    pool = None if pool_id is None else library.get(CardPool, pool_id)
    card_format = None if format_id is None else library.get(CardFormat, format_id)
    if any(chosen and chosen.game != game for chosen in (pool, card_format)):
        raise Invalid.about("game", gettext("The pool or format is for another game."))
    construction = construction_for(game, card_format, pool)
    with refusing_bad_values():
        deck = construction.read(text)
    return TriedList(deck, construction.check(deck, kind))
