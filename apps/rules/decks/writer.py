"""Writes a list as text that reads back to the same cards."""

from collections.abc import Callable

from apps.rules.decks.headings import Vocabulary
from apps.rules.decks.lists import DeckList, Item
from apps.rules.decks.pools import Pool
from apps.rules.decks.reader import read_deck
from apps.rules.decks.shapes import DeckRules
from apps.rules.errors import gettext_noop

_TITLE = gettext_noop("Deck name")


def write_deck(deck: DeckList, rules: DeckRules, translate: Callable[[str], str] = str) -> str:
    """One line a card. Unread lines stay in their sections. Pass gettext for the reader's headings."""
    vocabulary = Vocabulary(rules, Pool())

    def heading(name: str) -> str:
        return translate(name) if vocabulary.heading(translate(name)) else name

    head = [f"{translate(_TITLE)}: {deck.title}"] if deck.title else []
    if rules.leader:
        label = heading(rules.leader.name)
        head += [_leader_line(label, line.name, line.copies, rules) for line in deck.leaders]
    blocks = [head]
    for section, items in zip(rules.sections, deck.sections.values(), strict=True):
        lines = [line for item in items for line in _card_lines(item, rules)]
        lines += [line.text for line in deck.unread if line.section == section.key]
        if lines and len(rules.sections) > 1:
            lines.insert(
                0, rules.heading_form.format(heading=heading(section.name), count=deck.size(section.key))
            )
        blocks.append(lines)
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _leader_line(label: str, name: str, copies: int, rules: DeckRules) -> str:
    plain = f"{label}: {name}"
    if copies == 1 and [line[2:] for line in read_deck(plain, rules).leaders] == [(name, 1)]:
        return plain
    return f"{label}: {copies} 《{name}》"


def _card_lines(item: Item, rules: DeckRules) -> list[str]:
    full, rest = divmod(item.copies, 999)  # a count has three digits
    return [card_line(item.name, copies, rules) for copies in [999] * full + [rest] * bool(rest)]


def card_line(name: str, copies: int, rules: DeckRules) -> str:
    """A name that would be misread is fenced."""
    forms = (rules.line_form, "{count} 《{name}》", "{count} 【{name}】", "{count}\t{name}")
    lines = [form.format(count=copies, name=name) for form in forms]
    for line in lines:
        if [read[2:] for read in read_deck(line, rules).lines] == [(name, copies)]:
            return line
    return lines[1]
