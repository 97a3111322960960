"""Lines that are no card: headings, labels, totals and comments."""

import re
import unicodedata
from typing import NamedTuple

from apps.rules.decks.counts import readings_of
from apps.rules.decks.names import loose_key
from apps.rules.decks.pools import Pool
from apps.rules.decks.shapes import DeckRules

LEADER = "<leader>"
GROUP = "<group>"

_ORNAMENT = r"[\s#/■□◆◇●○▼▽▶★☆◎=*_\-~:【】\[\]<>〈〉《》≪≫〔〕「」―─━]*+"
_SIZE = r"(?:合?計|全)?\s*(\d{1,4})\s*(?:/\s*\d{1,4})?\s*(?:枚(?:以上|以下|以内|まで|ちょうど)?|cards?)?"
_HEADING = re.compile(
    rf"{_ORNAMENT}(?:\({_SIZE}\)|(\d{{1,4}})(?:枚| )(?=.*(?:デッキ|deck))|\d[.)])?{_ORNAMENT}"
    r"(?P<word>[^\W\d][^\W\d_]*(?: [^\W\d_]+){0,2})"
    rf"{_ORNAMENT}(?:\(\s*{_SIZE}\s*\)|(?:(?<=デッキ)[×x])?{_SIZE})?{_ORNAMENT}",
    re.IGNORECASE,
)
_TWICE = re.compile(r"(.+?) ?/ ?(\D.*)|(.+?) ?\((\D+)\)(.*)")  # 領土デッキ / Territory deck
_NONE = r"(?:なし|無し|ナシ|none|n/a|\((?:なし|無し|none)\))"
_EMPTY_PART = re.compile(rf"(.+?)[\s:]*{_NONE}", re.IGNORECASE)
_SPACED_LABEL = re.compile(r"([^\s(（]+)(?:\s*[(（][1１]枚?[)）])?(\s+-\s+|\s+)(\S.*)")
_LABELLED = re.compile(r"[■◆●▼#\s]*+(?:[【\[]([^】\]]{1,20})[】\]][:：]?|([^:：\t]{1,20})[:：\t])\s*(\S.*)")
_TITLE_WORDS = frozenset(map(loose_key, ("デッキ名", "deck name", "title", "タイトル")))
_REMARK = re.compile(
    r"(?://|;;|#+\s|※).*|[-=_*~#―─━ー`]{3,}|https?://\S+|[,;]+|\|[-:| ]+\|"
    rf"|{_NONE}"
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
        self._known_leader = rules.known_leader
        groups = {*map(loose_key, rules.groups), *pool.types}
        if len(rules.kinds) > 1:
            groups |= {loose_key(kind.name) for kind in rules.kinds}
        self._opens = {word + ending: GROUP for word in groups for ending in ("", "s", loose_key("カード"))}
        for section in rules.sections:
            words = (section.key, section.name, *section.headings)
            self._opens |= {loose_key(word) + end: section.key for word in words for end in ("", "cards")}
        if leader := rules.leader:
            self._opens |= dict.fromkeys(map(loose_key, (leader.key, leader.name, *leader.words)), LEADER)

    def heading(self, text: str) -> Heading | None:
        plain = unicodedata.normalize("NFKC", text)
        if found := self._heading(plain):
            return found
        if (empty := _EMPTY_PART.fullmatch(plain)) and (found := self._heading(empty[1])):
            return found
        if twice := _TWICE.fullmatch(plain):
            halves = (twice[1], twice[2]) if twice[1] else (twice[3], twice[4] + twice[5])
            first, second = map(self._heading, halves)
            if first and second and first.opens == second.opens:
                return first if second.size is None else second
        return None

    def _heading(self, plain: str) -> Heading | None:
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
        if self._opens.get(label) == LEADER:
            return rest
        spaced = _SPACED_LABEL.fullmatch(text)
        if spaced is None or self._opens.get(loose_key(spaced[1])) != LEADER:
            return ""
        # "Ruler of Winds" is a card's name, and so is "ルーラー 召喚 ×4".
        is_set_off = "-" in spaced[2] or not spaced[1].isascii() or self._known_leader(spaced[3])
        return spaced[3] if is_set_off and not readings_of(spaced[3]) else ""

    def labelled_cards(self, text: str) -> tuple[Heading, str] | None:
        """A section's heading with cards on the same line."""
        label, rest = _labelled(text)
        opens = self._opens.get(label, GROUP)
        return None if opens in (LEADER, GROUP) or not readings_of(rest) else (Heading(opens, None), rest)


def labelled_title(text: str) -> str:
    label, rest = _labelled(text)
    return rest if label in _TITLE_WORDS else ""


def is_remark(text: str) -> bool:
    return _REMARK.fullmatch(unicodedata.normalize("NFKC", text)) is not None


def _labelled(text: str) -> tuple[str, str]:
    match = _LABELLED.fullmatch(text)
    return (loose_key(match[1] or match[2]), match[3]) if match else ("", "")
