"""Each game's deck construction."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeckRules:
    pass


ACG_DECKS = DeckRules()
GATE_RULER_DECKS = DeckRules()
NETRUNNER_DECKS = DeckRules()
