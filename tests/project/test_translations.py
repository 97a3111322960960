from pathlib import Path

import polib
import pytest

from tests.project import wording

ROOT = Path(__file__).parents[2]
CATALOGUE = polib.pofile(str(ROOT / "locale/ja/LC_MESSAGES/django.po"))
GLOSSARY = list(wording.read_glossary((ROOT / "docs/development/japanese.md").read_text(encoding="utf-8")))


def sources(*patterns):
    files = [file for pattern in patterns for file in sorted(ROOT.glob(pattern))]
    assert files
    return {file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8") for file in files}


PYTHON = sources("apps/**/*.py", "config/**/*.py")
TEMPLATES = sources("templates/**/*.*")
SCRIPTS = sources("static/js/**/*.js")


def found(files, find):
    return [f"{name}: {text}" for name, source in files.items() for text in find(source)]


def test_every_string_has_its_japanese_and_none_is_left_over():
    marked = {key for source in PYTHON.values() for key in wording.marked_in_python(source)}
    marked |= {key for source in TEMPLATES.values() for key in wording.marked_in_template(source)}
    assert marked == {wording.key_of(entry) for entry in CATALOGUE if entry.translated()}


def test_no_string_is_marked_only_inside_an_f_string():
    collected = {wording.key_of(entry) for entry in CATALOGUE}
    assert found(PYTHON, lambda source: set(wording.marked_in_f_strings(source)) - collected) == []


def test_the_japanese_is_japanese_and_keeps_every_placeholder_and_tag():
    assert [f"{entry.msgid}: {fault}" for entry in CATALOGUE for fault in wording.faults_of(entry)] == []


@pytest.mark.rule("8.7")
def test_the_japanese_keeps_to_the_glossary():
    breaches = [
        f"{entry.msgid}: {word}" for entry in CATALOGUE for word in wording.breaches_of(entry, GLOSSARY)
    ]
    assert breaches == []


def test_no_template_has_unmarked_words():
    assert found(TEMPLATES, wording.unmarked_in_template) == []


def test_no_script_has_words_of_its_own():
    assert found(SCRIPTS, wording.unmarked_in_script) == []


def test_no_refusal_message_or_label_is_unmarked():
    refusals = wording.subclasses_in(PYTHON.values(), {"Refusal", "RulesError", "ValidationError"})
    assert {"Invalid", "CannotEraseYet"} < refusals
    assert found(PYTHON, lambda source: wording.unmarked_in_python(source, refusals)) == []
