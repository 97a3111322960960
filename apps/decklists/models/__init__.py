from apps.decklists.models.deck_checks import CheckLot, DeckCheck
from apps.decklists.models.lists import FormatChoice, ListTerms, ListVersion

__all__ = ["CheckLot", "DeckCheck", "FormatChoice", "ListTerms", "ListVersion"]
