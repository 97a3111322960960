"""Finds the marked strings, and the faults that would leave a reader without good Japanese."""

import ast
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

import polib
from django.template.base import Lexer, TokenType
from django.utils.translation.template import templatize

JAPANESE = "[ぁ-んァ-ヶ一-龥]"
# Spelled the same in both languages, or a @blank@ that a script fills.
NAMES = re.compile(r"\b(?:Torikumi|Webhook|Excel|CSV|JSON|Shift_JIS|HTTP|API|ID|vs)\b|\bNo\.$|@\w+@")

_MARKER = re.compile(r"_|(n?)(p?)gettext(?:_lazy|_noop)?")
_LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\({_LITERAL}(?:, {_LITERAL})*")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w+\}")
_TAG = re.compile(r"</?[a-z][^<>]*>")
_BLOCK_OF_CLASSES = re.compile(r"\{% block (?:width|body_class) %\}.*?\{% endblock %\}")
_PHRASE = re.compile(rf"^[A-Z][a-z]+(?:[ .,:…]|$)|{JAPANESE}")


class Key(NamedTuple):
    context: str | None
    english: str
    plural: str = ""


def key_of(entry: polib.POEntry) -> Key:
    return Key(entry.msgctxt, entry.msgid, entry.msgid_plural)


def japanese_of(entry: polib.POEntry) -> str:
    return entry.msgstr or entry.msgstr_plural.get(0, "")


def _called(node: ast.Call) -> str:
    return getattr(node.func, "id", "") or getattr(node.func, "attr", "")


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    """Those that makemessages sees: it does not look inside an f-string."""
    if isinstance(node, ast.Call):
        yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _calls(child)


def marked_in_python(source: str) -> Iterator[Key]:
    return _marked(ast.parse(source))


def marked_in_f_strings(source: str) -> Iterator[Key]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FormattedValue):
            yield from _marked(node)


def _marked(tree: ast.AST) -> Iterator[Key]:
    for call in _calls(tree):
        if marker := _MARKER.fullmatch(_called(call)):
            texts = call.args[: 1 + bool(marker[1]) + bool(marker[2])]
            if all(isinstance(text, ast.Constant) for text in texts):
                context = texts.pop(0).value if marker[2] else None
                yield Key(context, *(text.value for text in texts))


def marked_in_template(source: str) -> Iterator[Key]:
    for call in _TEMPLATE_CALL.findall(templatize(source)):
        yield from marked_in_python(call + ")")


def _phrases(nodes: list[ast.expr]) -> Iterator[str]:
    """The wording typed straight into these expressions, outside any call."""
    for node in nodes:
        match node:
            case ast.Constant(str(text)) if _PHRASE.search(NAMES.sub("", text)):
                yield text
            case ast.JoinedStr(parts) | ast.BoolOp(_, parts) | ast.Dict(_, parts):
                yield from _phrases(parts)
            case ast.BinOp(first, _, second) | ast.IfExp(_, first, second):
                yield from _phrases([first, second])


def subclasses_in(sources: Iterable[str], roots: set[str]) -> set[str]:
    classes = [
        pair for source in sources for pair in re.findall(r"^class (\w+)\((\w+)", source, re.MULTILINE)
    ]
    names = set(roots)
    while more := {name for name, base in classes if base in names} - names:
        names |= more
    return names


def unmarked_in_python(source: str, refusals: set[str]) -> Iterator[str]:
    """Wording that is not marked, or is put together before it is looked up."""
    for call in _calls(ast.parse(source)):
        name, callee = _called(call), ast.unparse(call.func)
        if _MARKER.fullmatch(name):
            built = (ast.JoinedStr, ast.BinOp, ast.IfExp)
            yield from _phrases([text for text in call.args if isinstance(text, built)])
        elif name in refusals or name == "add_error" or callee.startswith("messages."):
            yield from _phrases(call.args)
        elif callee.startswith("forms."):
            yield from _phrases([keyword.value for keyword in call.keywords if keyword.arg != "initial"])


class _VisibleText(HTMLParser):
    _SPOKEN = ("aria-label", "aria-description", "title", "placeholder", "alt", "label", "hx-confirm")
    _VERBATIM = ("script", "style", "code", "kbd", "samp", "pre")

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._verbatim_until = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        keeps_its_language = "lang" in dict(attrs) or ("translate", "no") in attrs
        if tag in self._VERBATIM or (keeps_its_language and tag not in ("html", "input", "img")):
            self._verbatim_until = self._verbatim_until or tag
        for name, value in attrs:
            is_for_a_script = name.startswith("data-") or name == "value"
            if value and (name in self._SPOKEN or (is_for_a_script and _PHRASE.search(value))):
                self.texts.append(value)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._verbatim_until:
            self._verbatim_until = ""

    def handle_data(self, data: str) -> None:
        if not self._verbatim_until:
            self.texts.append(data)


def unmarked_in_template(source: str) -> Iterator[str]:
    markup, skipping = [""], False
    for token in Lexer(_BLOCK_OF_CLASSES.sub("", source)).tokenize():
        tag = token.contents.split(" ")[0] if token.token_type is TokenType.BLOCK else ""
        if tag.removeprefix("end") in ("blocktranslate", "blocktrans", "comment"):
            skipping = not tag.startswith("end")
        if token.token_type is TokenType.TEXT and not skipping:
            markup.append(token.contents)
        elif not markup[-1].endswith("<"):  # a condition may choose the element's name
            markup.append(" ")
        if token.token_type in (TokenType.BLOCK, TokenType.VAR) and tag not in ("translate", "trans"):
            arguments = re.findall(_LITERAL, _TEMPLATE_CALL.sub("", token.contents))
            yield from (text for text in arguments if _PHRASE.search(NAMES.sub("", text[1:-1])))
    page = _VisibleText()
    page.feed("".join(markup))
    page.close()
    yield from (text.strip() for text in page.texts if _has_words(text))


def _has_words(text: str) -> bool:
    return bool(re.search(f"[A-Za-z]{{2}}|{JAPANESE}", NAMES.sub("", text)))


def unmarked_in_script(source: str) -> Iterator[str]:
    """A sentence anywhere, or any word that is put straight on the page."""
    shown = r"""(?:textContent|innerText|innerHTML|title|placeholder|ariaLabel)\s*[:=]\s*|"aria-label", """
    comment = r"//[^\n]*|/\*.*?\*/"
    pattern = rf"{comment}|({shown}|\b(?:alert|confirm|prompt)\()?({_LITERAL}|`[^`]*`)"
    for place, literal in re.findall(pattern, source, re.DOTALL):
        text = re.sub(r"\$\{[^}]*\}", "", literal[1:-1])
        if _has_words(text) if place else re.search(r"^[A-Z][a-z]+(?: [a-z]|[.…]$)|[ぁ-ん]{2}", text):
            yield literal


def faults_of(entry: polib.POEntry) -> Iterator[str]:
    english, japanese = entry.msgid_plural or entry.msgid, japanese_of(entry)
    words = _PLACEHOLDER.sub("", _TAG.sub("", japanese))
    if entry.fuzzy or not japanese:
        yield "no Japanese"
    elif not re.search(JAPANESE, words) and _has_words(words):
        yield "still English"
    if set(_PLACEHOLDER.findall(japanese)) != set(_PLACEHOLDER.findall(english)):
        yield "placeholders differ"
    if "%(" in english and "%" in words.replace("%%", ""):
        yield "a stray %"
    if sorted(_TAG.findall(japanese)) != sorted(_TAG.findall(english)):
        yield "tags differ"
    prose = re.sub("「[^」]*」", "「」", _PLACEHOLDER.sub("0", _TAG.sub("", japanese)))
    if "\n" not in english and re.search(
        rf"{JAPANESE}[:,.?!()]|[(]{JAPANESE}|[“”]|[0-9A-Za-z] [ぁ-ん]", prose
    ):
        yield "English punctuation or spacing"


class Term(NamedTuple):
    english: list[str]
    japanese: list[str]
    never: list[str]


def read_glossary(page: str) -> Iterator[Term]:
    for row in re.findall(r"^\| (?!English)(.*)\|$", page.partition("## Glossary")[2], re.MULTILINE):
        english, japanese, never = (re.findall(r"[^,、 ][^,、]*", cell.strip()) for cell in row.split("|"))
        yield Term(
            [word for word in english if "†" not in word], [word.split(" (")[0] for word in japanese], never
        )


def breaches_of(entry: polib.POEntry, glossary: list[Term]) -> Iterator[str]:
    english, japanese = re.sub(r'"\w+"', "", _PLACEHOLDER.sub("", entry.msgid)), japanese_of(entry)
    for term in glossary:
        yield from (f"{word} for {term.japanese[0]}" for word in term.never if word in japanese)
        if not any(word in japanese for word in term.japanese):
            used = (word for word in term.english if re.search(rf"\b{word}s?\b", english, re.IGNORECASE))
            yield from (f"{word} without {term.japanese[0]}" for word in used)
