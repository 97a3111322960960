"""Lines that are no card: headings, labels, totals and comments."""

import re
import unicodedata
from typing import NamedTuple

from apps.rules.decks.names import loose_key
from apps.rules.decks.pools import Pool
from apps.rules.decks.shapes import DeckRules

LEADER = "<leader>"
GROUP = "<group>"

_ORNAMENT = r"[\s#/■□◆◇●○▼▽▶★☆◎=*_\-~:【】\[\]<>〈〉《》≪≫〔〕「」―─━]*+"
_SIZE = r"(?:合?計|全)?\s*(\d{1,4})\s*(?:/\s*\d{1,4})?\s*(?:枚|cards?)?"
_HEADING = re.compile(
    rf"{_ORNAMENT}(?:\({_SIZE}\)|(\d{{1,4}})枚(?=.*デッキ))?{_ORNAMENT}"
    r"(?P<word>[^\W\d][^\W\d_]*(?: [^\W\d_]+){0,2})"
    rf"{_ORNAMENT}(?:\(\s*{_SIZE}\s*\)|(?:(?<=デッキ)[×x])?{_SIZE})?{_ORNAMENT}",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"[■◆●▼#\s]*+(?:[【\[]([^】\]]{1,20})[】\]][:：]?|([^:：\t]{1,20})[:：\t])\s*(\S.*)")
_TITLE_WORDS = frozenset(map(loose_key, ("デッキ名", "deck name", "title", "タイトル")))
_REMARK = re.compile(
    r"(?://|;;|#+\s|※).*|[-=_*~#―─━ー`]{3,}|https?://\S+"
    r"|(?:合計|総数|計|total(?: cards)?)\s*:?\s*\d+\s*(?:枚|cards?)?"
    r"|\d+ influence spent\b.*|\d+ agenda points?(?: \(.*)?|\d+ cards(?: \(min.*)?"
    r"|cards up to .*|deck built on .*|decklist \[?published on .*"
    r"|(?:カード名|名前|card name|card|name)[\s,]+(?:枚数|count|qty|quantity)"
    r"|(?:枚数|count|qty|quantity)[\s,]+(?:カード名|名前|card name|card|name)",
    re.IGNORECASE,
)


class Heading(NamedTuple):
    opens: str  # a section's key, LEADER or GROUP
    size: int | None


class Vocabulary:
    """The words that head the parts of one game's lists."""

    def __init__(self, rules: DeckRules, pool: Pool) -> None:
        groups = {*map(loose_key, rules.groups), *pool.types}
        self._opens = {word + ending: GROUP for word in groups for ending in ("", "s", loose_key("カード"))}
        for section in rules.sections:
            words = (section.key, section.name, *section.headings)
            self._opens |= dict.fromkeys(map(loose_key, words), section.key)
        if leader := rules.leader:
            self._opens |= dict.fromkeys(map(loose_key, (leader.key, leader.name, *leader.words)), LEADER)

    def heading(self, text: str) -> Heading | None:
        plain = unicodedata.normalize("NFKC", text)
        match = _HEADING.fullmatch(plain)
        opens = self._opens.get(loose_key(match["word"])) if match else None
        if match is None or opens is None:
            return None
        size = next((int(group) for group in match.groups() if group and group.isdecimal()), None)
        is_deck = loose_key(match["word"]).endswith(("deck", loose_key("デッキ")))
        # 《領土》4 and "Program 2" are cards, though their names are headings too.
        like_a_card = plain.startswith("《") or (opens == GROUP and not re.search("[(:枚]", plain))
        return None if size is not None and like_a_card and not is_deck else Heading(opens, size)

    def labelled_leader(self, text: str) -> str:
        label, rest = _labelled(text)
        return rest if self._opens.get(label) == LEADER else ""


def labelled_title(text: str) -> str:
    label, rest = _labelled(text)
    return rest if label in _TITLE_WORDS else ""


def is_remark(text: str) -> bool:
    return _REMARK.fullmatch(unicodedata.normalize("NFKC", text)) is not None


def _labelled(text: str) -> tuple[str, str]:
    match = _LABELLED.fullmatch(text)
    return (loose_key(match[1] or match[2]), match[3]) if match else ("", "")
