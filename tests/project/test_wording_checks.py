"""Each check of test_translations.py, shown a fault and its mended form."""

import polib
import pytest

from tests.project import wording
from tests.project.test_translations import GLOSSARY
from tests.project.wording import Key


def test_a_string_is_known_by_its_context_and_its_plural():
    python = 'pgettext_lazy("role", "Staff"); translation.ngettext("A bye", "Byes", n); gettext(name)'
    template = (
        '{% translate "Staff" context "role" %}{% include "tab.html" with label=_("Desk") %}'
        "{% blocktranslate count n=n %}A bye{% plural %}Byes{% endblocktranslate %}"
    )
    both = {Key("role", "Staff"), Key(None, "A bye", "Byes")}
    assert set(wording.marked_in_python(python)) == both
    assert set(wording.marked_in_template(template)) == both | {Key(None, "Desk")}


def test_a_string_inside_an_f_string_does_not_count_as_collected():
    source = """f"{gettext('Bye')}: {name}" """
    assert list(wording.marked_in_python(source)) == []
    assert list(wording.marked_in_f_strings(source)) == [Key(None, "Bye")]


@pytest.mark.parametrize(
    ("english", "faulty", "fault", "mended"),
    [
        ("Save", "", "no Japanese", "保存"),
        ("Save %(name)s", "Save %(name)s", "still English", "%(name)sを保存"),
        ("Table %(table)s", "%(number)s番卓", "placeholders differ", "%(table)s番卓"),
        ("At most {most}", "上限あり", "placeholders differ", "{most}まで"),
        ("%(n)s percent", "勝率%(n)s%", "a stray %", "勝率%(n)s%%"),
        ("<b>Save</b>", "<b>保存", "tags differ", "<b>保存</b>"),
        ("Reason:", "理由:", "English punctuation or spacing", "理由："),
        ("%(name)s wins", "%(name)s の勝利", "English punctuation or spacing", "%(name)sの勝利"),
    ],
)
def test_a_faulty_entry_is_found(english, faulty, fault, mended):
    assert list(wording.faults_of(polib.POEntry(msgid=english, msgstr=faulty))) == [fault]
    assert list(wording.faults_of(polib.POEntry(msgid=english, msgstr=mended))) == []


def test_a_fuzzy_entry_and_an_empty_plural_have_no_japanese():
    fuzzy = polib.POEntry(msgid="Save", msgstr="保存", flags=["fuzzy"])
    plural = polib.POEntry(msgid="A bye", msgid_plural="Byes", msgstr_plural={0: ""})
    assert [*wording.faults_of(fuzzy), *wording.faults_of(plural)] == ["no Japanese"] * 2


@pytest.mark.parametrize(
    ("english", "faulty", "breach", "mended"),
    [
        ("Two byes", "休み2回", "bye without 不戦勝", "不戦勝2回"),
        ("A draw", "引き分け", "引き分け for 勝利", "引分"),
        ("Open the console", "画面を開く", "console without 運営画面", "運営画面を開く"),
    ],
)
def test_a_breach_of_the_glossary_is_found(english, faulty, breach, mended):
    assert list(wording.breaches_of(polib.POEntry(msgid=english, msgstr=faulty), GLOSSARY)) == [breach]
    assert list(wording.breaches_of(polib.POEntry(msgid=english, msgstr=mended), GLOSSARY)) == []


@pytest.mark.parametrize(
    "template",
    [
        "<p>WORDS</p>",
        "{% block title %}WORDS{% endblock %}",
        "{% blocktranslate %}Save{% endblocktranslate %}<code>x</code>{% if a %}WORDS{% endif %}",
        '<html lang="en"><input lang="en">WORDS',
        '<a aria-label="WORDS">',
        '<a title="WORDS">',
        '<input placeholder="WORDS">',
        '<img alt="WORDS">',
        '<form data-refused="WORDS">',
    ],
)
@pytest.mark.parametrize("words", ["Not saved", "未保存"])
def test_unmarked_words_in_a_template_are_found(template, words):
    assert list(wording.unmarked_in_template(template.replace("WORDS", words))) == [words]
    assert list(wording.unmarked_in_template(template.replace("WORDS", "{% translate 'Not saved' %}"))) == []


@pytest.mark.parametrize(
    "template", ['{% include "tab.html" with label=WORDS %}', "{{ name|default:WORDS }}"]
)
def test_unmarked_words_in_a_tag_are_found(template):
    assert list(wording.unmarked_in_template(template.replace("WORDS", '"Desk"'))) == ['"Desk"']
    assert list(wording.unmarked_in_template(template.replace("WORDS", '_("Desk")'))) == []


@pytest.mark.parametrize(
    "line",
    [
        'row.textContent = "saved";',
        "row.title = `${count} left`;",
        'row.setAttribute("aria-label", "close");',
        'tell("That was not saved.");',
        'tell("保存しました");',
    ],
)
def test_words_in_a_script_are_found(line):
    assert len(list(wording.unmarked_in_script(line))) == 1
    assert list(wording.unmarked_in_script(f'// {line}\nif (key === "Enter") tell(row.dataset.saved);')) == []


@pytest.mark.parametrize(
    "line",
    [
        "raise Stale(WORDS)",
        'raise Stale(WORDS % {"n": n})',
        "messages.success(request, WORDS)",
        'form.add_error("name", WORDS)',
        "forms.CharField(label=WORDS)",
    ],
)
def test_unmarked_words_in_python_are_found(line):
    refusals = wording.subclasses_in(["class Stale(Invalid):", "class Invalid(Refusal):"], {"Refusal"})

    def unmarked(words):
        return list(wording.unmarked_in_python(line.replace("WORDS", words), refusals))

    assert unmarked('"Try again."') == ["Try again."]
    assert unmarked('gettext(f"Try {thing}.")') == ["Try "]
    assert unmarked('gettext("Try again.")') == []
