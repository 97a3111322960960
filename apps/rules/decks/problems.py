"""What is wrong with a list, in words that the web layer can translate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from apps.rules.errors import gettext_noop

_AT_LINE = gettext_noop("Line %(lines)s: %(problem)s")
_AT_LINES = gettext_noop("Lines %(lines)s: %(problem)s")
_SUGGESTING = gettext_noop("%(problem)s Did you mean %(names)s?")
_QUOTED = gettext_noop("“%(name)s”")
_MOST_LINES_NAMED = 10


class Label(str):
    """A value that is translated in its turn, such as a section's name."""


class Labels(tuple[str, ...]):
    """Several such values, as a list."""


@dataclass(frozen=True)
class Problem:
    code: str
    template: str
    values: Mapping[str, object] = field(default_factory=dict)
    lines: tuple[int, ...] = ()  # empty where it is about the whole deck
    suggestions: tuple[str, ...] = ()  # official names, the likeliest first
    is_note: bool = False  # says what could not be checked, or looks odd; no fault of the list
    is_unchecked: bool = False  # a note of something that the list may still break

    def sentence(self, translate: Callable[[str], str] = str) -> str:
        """Without its lines and suggestions."""
        values = {key: translate(v) if isinstance(v, Label) else v for key, v in self.values.items()}
        values |= {key: " / ".join(map(translate, v)) for key, v in values.items() if isinstance(v, Labels)}
        return translate(self.template) % values

    def words(self, translate: Callable[[str], str] = str) -> str:
        """The whole of it. Pass Django's gettext for the reader's language."""
        text = self.sentence(translate)
        if self.suggestions:
            names = " / ".join(translate(_QUOTED) % {"name": name} for name in self.suggestions)
            text = translate(_SUGGESTING) % {"problem": text, "names": names}
        if not self.lines:
            return text
        lines = ", ".join(map(str, self.lines[:_MOST_LINES_NAMED]))
        lines += "…" * (len(self.lines) > _MOST_LINES_NAMED)
        return translate(_AT_LINES if len(self.lines) > 1 else _AT_LINE) % {"lines": lines, "problem": text}


def unchecked(
    code: str,
    template: str,
    values: Mapping[str, object],
    lines: tuple[int, ...] = (),
    suggestions: tuple[str, ...] = (),
) -> Problem:
    return Problem(code, template, values, lines, suggestions, is_note=True, is_unchecked=True)
