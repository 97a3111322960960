import ast
import re
from pathlib import Path

import polib
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
CATALOGUE = polib.pofile(str(ROOT / "locale/ja/LC_MESSAGES/django.po"))
MARKERS = {"_": 0, "gettext": 0, "gettext_noop": 0, "ngettext": 0, "pgettext": 1, "pgettext_lazy": 1}
TEMPLATE_CALL = re.compile(
    r"""\b(?:n?gettext\(|_\(|pgettext\(u?'[^']*', )u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
)


def marked_strings():
    for file in (ROOT / "apps").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS:
                argument = node.args[MARKERS[node.func.id]]
                if isinstance(argument, ast.Constant):
                    yield argument.value
    for file in (ROOT / "templates").rglob("*.*"):
        yield from map(ast.literal_eval, TEMPLATE_CALL.findall(templatize(file.read_text(encoding="utf-8"))))


def test_every_string_has_its_japanese_and_none_is_left_over():
    assert set(marked_strings()) == {entry.msgid for entry in CATALOGUE if entry.translated()}


def test_the_japanese_keeps_every_placeholder():
    for entry in CATALOGUE:
        japanese = entry.msgstr or entry.msgstr_plural[0]
        assert set(re.findall(r"%\(\w+\)s", japanese)) == set(re.findall(r"%\(\w+\)s", entry.msgid)), (
            entry.msgid
        )
