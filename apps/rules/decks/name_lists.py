"""The cards that a line of a format names, as people type it: `処刑、ヤマネ`, `・ヒグマ`, `《A》《B》`.

A name can hold any of these marks itself. So a pool's names come first, and the longest of them.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from apps.rules.decks.names import name_key
from apps.rules.decks.pools import Pool

Find = Callable[[str], str | None]  # the official name for a name or number

_MOST_PIECES_A_NAME = 8
_PAIRS = ("《》", "【】", "≪≫", "「」", "『』", "〈〉", "[]", "［］", "<>", "＜＞", "“”", '""')
_ROUND_PAIRS = ("()", "（）")
_BULLETS = "・･·•●○◯◎■□◆◇▼▽▶►★☆※"
_BETWEEN_NAMES = re.compile(rf"[、､，,;；|｜\t\r\n]|\s[/／]\s|\s(?=[{_BULLETS}]\S)|\s[{_BULLETS}]\s")
_PERHAPS_BETWEEN = re.compile(rf"[\s{_BULLETS}/／:：&＆{re.escape(''.join(_PAIRS + _ROUND_PAIRS))}]")
# For doubts alone, since a name may well hold any of these.
_ANY_MARK, _ANY_MARK_OR_AND = re.compile(r"[\W_]"), re.compile(r"[\W_とや]|および|及び")
_BULLET = re.compile(
    rf"[{_BULLETS}①-⑳→⇒×✕✖✗❌🚫▲△◦‣]\ufe0f?|[-*+>－＊‐–—]\s*|[(（]?\d{{1,3}}(?:[)）．]|\.(?!\d))"
)
_FENCED = re.compile("|".join(f"{a}([^{a}{b}]+){b}" for a, b in (map(re.escape, pair) for pair in _PAIRS)))
_AROUND_FENCES = re.compile(rf"and|[\s\d.．。)）、､，,;；|｜/／&＆と*+\-{_BULLETS}①-⑳]")
_WORD_GAP = re.compile(r"(?<=[!-~]) +(?=[!-~])")


class NamedCards(NamedTuple):
    """Keys, as `bare_key` gives them."""

    surely: frozenset[str]
    perhaps: frozenset[str] = frozenset()  # each may be only a part of one name, as in ジャック・ラビット


def names_in(line: str, find: Find) -> list[str]:
    """Official names. What `find` does not know stays as it was typed, less its bullet and brackets."""
    if name := _found(line, find):
        return [name]
    if fenced := _fenced(line):
        return [find(name) or name for name in fenced]
    names = []
    for text, name in _longest_runs(line, _BETWEEN_NAMES, find):
        within = [name] if name else [part for _, part in _longest_runs(text, _PERHAPS_BETWEEN, find)]
        names += list(filter(None, within)) if within and all(within) else [_bare(text)]
    return [name for name in names if name]


def lines_to_keep(line: str, longest: int) -> list[str]:
    """With no pool, `A、B` may be one card or two. It is kept whole, for `meant_by` to read in both ways."""
    if fenced := _fenced(line):
        return [f"《{name}》" if _BETWEEN_NAMES.search(name) else name for name in fenced]
    pieces = [piece for start, end in _spans(line, _BETWEEN_NAMES) if (piece := _bare(line[start:end]))]
    is_a_list = len(line) > longest or re.search(r"[\t\r\n]", line)
    return pieces if len(pieces) < 2 or is_a_list else [line.strip()]


def meant_by(line: str, pool: Pool) -> NamedCards:
    if card := pool.find(line):
        return NamedCards(frozenset([name_key(card.name)]))
    if pool.lists_cards:
        names = names_in(line, pool.official_name)
        doubts = (_parts_of(name) for name in names if not pool.named(name))
        return NamedCards(frozenset(map(name_key, names)), frozenset().union(*doubts))
    meant = _without_a_pool(line)
    return meant._replace(surely=frozenset(name_key(pool.official_name(key) or key) for key in meant.surely))


def bare_key(name: str) -> str:
    return name_key(_bare(name) or name)


@lru_cache(maxsize=4096)  # every list of an event is checked against the same lines
def _without_a_pool(line: str) -> NamedCards:
    if fenced := _fenced(line):
        return NamedCards(frozenset(map(bare_key, fenced)))
    surely = frozenset(map(bare_key, (line, *_runs(line, _BETWEEN_NAMES))))
    return NamedCards(surely, _parts_of(line) - surely)


@lru_cache(maxsize=4096)
def _parts_of(text: str) -> frozenset[str]:
    """Whatever in it may be a name, as 処刑 is in `禁止：処刑、ヤマネ` and in `処刑とヤマネ`."""
    text, kinds = _WORD_GAP.sub("", text), (_PERHAPS_BETWEEN, _ANY_MARK, _ANY_MARK_OR_AND)
    return frozenset(bare_key(part) for marks in kinds for part in _runs(text, marks))


def _fenced(line: str) -> list[str]:
    """Where the line is nothing but names in brackets, each is exact."""
    if _AROUND_FENCES.sub("", _FENCED.sub("", line)) or re.search(r"\d\s*$", line):
        return []
    return [name for match in _FENCED.finditer(line) if (name := match[match.lastindex or 0].strip())]


def _spans(text: str, marks: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [0, *(at for mark in marks.finditer(text) for at in mark.span()), len(text)]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]


def _runs(text: str, marks: re.Pattern[str]) -> Iterator[str]:
    spans = _spans(text, marks)
    for at, (start, _) in enumerate(spans):
        yield from (text[start:end] for _, end in spans[at : at + _MOST_PIECES_A_NAME])


def _longest_runs(text: str, marks: re.Pattern[str], find: Find) -> Iterator[tuple[str, str | None]]:
    """Each stretch of the text, with the name that it is."""
    spans, at = _spans(text, marks), 0
    while at < len(spans):
        for last in reversed(range(at, min(at + _MOST_PIECES_A_NAME, len(spans)))):
            stretch = text[spans[at][0] : spans[last][1]]
            if (name := _found(stretch, find)) or last == at:
                yield stretch, name
                at = last + 1
                break


def _found(text: str, find: Find) -> str | None:
    return next(filter(None, map(find, _peeled(text))), None)


def _bare(text: str) -> str:
    return _peeled(text)[-1]


def _peeled(text: str) -> list[str]:
    """The text, and then without its bullet, its full stop and its brackets, in turn."""
    steps = [text := text.strip()]
    if bullet := _BULLET.match(text):
        steps.append(text := text[bullet.end() :].strip())
    if text.endswith("。"):
        steps.append(text := text[:-1].strip())
    if text[:1] + text[-1:] in _PAIRS + _ROUND_PAIRS and text[-1] not in text[1:-1]:
        steps.append(text[1:-1].strip())
    return steps
