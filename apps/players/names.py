"""Searches and sorts names as Japanese readers expect."""

import re
import unicodedata

_EMAIL = re.compile(r"[\w.+-]@[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}", re.IGNORECASE | re.ASCII)
_KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_VARIANT_KANJI = str.maketrans("髙﨑𠮷濵濱邊邉澤齋齊德", "高崎吉浜浜辺辺沢斎斉徳")  # common in family names
_FOLDED = _KATAKANA_TO_HIRAGANA | _VARIANT_KANJI
_SMALL_TO_LARGE = str.maketrans("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ")
_VOICING_MARKS = "\u3099\u309a"
_VOWEL_OF = {
    kana: row[0]
    for row in (
        "あかさたなはまやらわ",
        "いきしちにひみり",
        "うくすつぬふむゆる",
        "えけせてねへめれ",
        "おこそとのほもよろを",
    )
    for kana in row
}


def label_of(name: str, number: int, has_namesake: bool) -> str:
    return f"{name} #{number}" if has_namesake else name


def holds_email(text: str) -> bool:
    """In full-width letters too."""
    return _EMAIL.search(unicodedata.normalize("NFKC", text)) is not None


def search_key(text: str) -> str:
    """Ignores width, case, kana type, spaces, variant kanji and the accents of Latin letters."""
    if text.isascii():
        return "".join(text.lower().split())
    parts = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDED)
    kept = (c for c in parts if not c.isspace() and (c in _VOICING_MARKS or not unicodedata.combining(c)))
    return unicodedata.normalize("NFC", "".join(kept))


def sort_key(name: str, reading: str = "") -> tuple[str, str]:
    """五十音 order, as in a dictionary: voicing and small kana only break ties, and ー is its vowel."""
    key = search_key(reading or name)
    letters: list[str] = []
    for char in unicodedata.normalize("NFD", key).translate(_SMALL_TO_LARGE):
        if char not in _VOICING_MARKS:
            letters.append(_VOWEL_OF.get(letters[-1], char) if char == "ー" and letters else char)
    return "".join(letters), key
