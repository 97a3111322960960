"""Reads cards from CSV, Excel or NetrunnerDB's JSON. Plain Python, since `torikumi deck` loads no Django."""

from apps.cards.files.columns import Column, columns_of
from apps.cards.files.reader import MAX_CARDS, CardFile, Choices, read_card_file
from apps.cards.files.tables import MAX_BYTES

__all__ = ["MAX_BYTES", "MAX_CARDS", "CardFile", "Choices", "Column", "columns_of", "read_card_file"]
