"""Changes to a list that is being written, each asked for with a tap. The rest of the text stays as typed."""

from dataclasses import replace

from django.utils.translation import gettext

from apps.cards.selectors import Construction
from apps.rules.decks import CardLine, DeckList, name_key, write_deck


def rename_card(construction: Construction, text: str, typed: str, official: str) -> str:
    """Takes a suggestion, on every line that has the typed name."""
    deck, key = construction.read(text), name_key(typed)

    def renamed(lines: tuple[CardLine, ...]) -> tuple[CardLine, ...]:
        return tuple(line._replace(name=official) if name_key(line.name) == key else line for line in lines)

    written = text.split("\n")
    for line in (*deck.leaders, *deck.lines):
        if name_key(line.name) == key:
            written[line.number - 1] = written[line.number - 1].replace(line.name, official, 1)
    wanted = replace(deck, lines=renamed(deck.lines), leaders=renamed(deck.leaders))
    return _first_that_reads_as(construction, wanted, "\n".join(written))


def set_leader(construction: Construction, text: str, name: str) -> str:
    deck = construction.read(text)
    wanted = replace(deck, leaders=(CardLine(0, "", name, 1),))
    line = write_deck(DeckList(deck.section_keys, leaders=wanted.leaders), construction.rules, gettext)
    kept = _without(text, {leader.number for leader in deck.leaders})
    return _first_that_reads_as(construction, wanted, "\n".join([line, *kept]))


def set_copies(construction: Construction, text: str, section: str, name: str, copies: int) -> str:
    """With 0 copies, takes the card out."""
    deck, rules = construction.read(text), construction.rules
    own = [line for line in deck.lines if line.section == section and name_key(line.name) == name_key(name)]
    others = tuple(line for line in deck.lines if line not in own)
    wanted = replace(deck, lines=(*others, CardLine(0, section, name, copies)) if copies else others)
    new = [rules.line_form.format(count=copies, name=name)] if copies else []
    written = _without(text, {line.number for line in own})
    neighbours = [line.number for line in others if line.section == section]
    if own or neighbours:
        at = own[0].number - 1 if own else neighbours[-1]
        written[at:at] = new
    elif new:
        title = next(gettext(found.name) for found in rules.sections if found.key == section)
        written += [""] * bool(written) + [title] * (len(rules.sections) > 1) + new
    return _first_that_reads_as(construction, wanted, "\n".join(written))


def _without(text: str, numbers: set[int]) -> list[str]:
    return [line for number, line in enumerate(text.split("\n"), 1) if number not in numbers] if text else []


def _first_that_reads_as(construction: Construction, wanted: DeckList, edited: str) -> str:
    """The edited text, unless the edit changed how it reads; then the whole list written afresh."""
    if _cards(construction.read(edited)) == _cards(wanted):
        return edited
    comments = [f"# {remark.text.lstrip('#/ ')}" for remark in wanted.remarks]
    return "\n".join([write_deck(wanted, construction.rules, gettext), *comments])


def _cards(deck: DeckList) -> object:
    sections = {
        key: {name_key(item.name): item.copies for item in items} for key, items in deck.sections.items()
    }
    return sections, [name_key(line.name) for line in deck.leaders], len(deck.unread)
