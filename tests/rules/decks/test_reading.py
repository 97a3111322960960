import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.rules.decks import Card, CardLine, DeckList, Pool, check_deck, name_key, read_deck, write_deck
from apps.rules.decks.markup import tidy
from apps.rules.decks.splitting import cards_on
from apps.rules.errors import RulesError
from tests.cards.made_up import (
    ACG,
    ACG_CSV,
    ACG_LIST,
    CORP_LIST,
    GATE_RULER,
    NETRUNNER,
    NETRUNNER_JSON,
    cards_in,
    pool_of,
)

GAMES = st.sampled_from([ACG, GATE_RULER, NETRUNNER])
FORMS = (
    *(
        "4 {}",
        "4x {}",
        "4X {}",
        "4 x {}",
        "4× {}",
        "4 × {}",
        "4*《{}》",
        "4枚 {}",
        "4\t{}",
        "４　{}",
        "４ｘ　{}",
    ),
    *(
        "{} 4",
        "{} x4",
        "{} ×４",
        "{} * 4",
        "{} 4枚",
        "{}\t4",
        "《{}》4",
        "【{}】×4枚",
        "4【{}】",
        "{}（4枚）",
    ),
    *("{} 4x", "{} ４×", "{} = 4", "4;{}", "{};4", "4,{},,", ",{},,4,", "| 4 | {} |", "4個 {}"),
    *("●{}×4", "■ 4 {}", "> 4 {}", "1. {} ×4", "12) 4 {}", "③{} 4枚", "4 {} ※プロモ"),
    *("- 4 {}", "・{} ×4", "4,{}", "{},4", "{}\n×4", "  4   {}\u3000\u200b"),
)
ODD_NAMES = (
    *(
        "7 Sleepers",
        "Agent 47",
        "100万匹の羊",
        "鉄の巨人28",
        "X-Ray",
        "Xeno Box",
        "Phoenix",
        "Model X",
        "猫×犬",
    ),
    *(
        "Grid 3x3",
        "A*B",
        "Star*",
        "鏡(割れた)",
        "Mirror (Broken)",
        "【秘】の書",
        "《光》と《闇》",
        "Wall 2.0",
    ),
)


@pytest.mark.parametrize("name", ["落とし穴", "Tall Plan"])
def test_a_count_is_read_however_it_is_typed(name):
    for form in FORMS:
        deck = read_deck(form.format(name), ACG)
        assert (cards_in(deck), deck.unread) == ([(name, 4)], ()), form


@pytest.mark.parametrize("form", ["3 {}", "3x {}", "3*《{}》", "{}\t3", "{} ×3", "{} 3枚", "{} 3", "3\t{}"])
@pytest.mark.parametrize("rules", [ACG, NETRUNNER])
def test_names_with_digits_signs_and_brackets_survive(form, rules):
    deck = read_deck("\n".join(map(form.format, ODD_NAMES)), rules)
    assert cards_in(deck) == [(name, 3) for name in ODD_NAMES]


def test_a_line_with_two_readings_is_settled_by_the_pool_or_pointed_out():
    assert cards_in(read_deck("2 Unit 3", ACG, Pool([Card("2 Unit")]))) == [("2 Unit", 3)]
    notes = check_deck(read_deck("2 Unit 3", ACG), ACG).notes
    assert "Line 1: This was read as 2 of “Unit 3”." in notes[-1].words()
    assert cards_in(read_deck("猫 ×4\n犬 ×4\n3 Agent 47", ACG))[-1] == ("Agent 47", 3)
    assert cards_in(read_deck("猫4\n犬3", ACG)) == [("猫", 4), ("犬", 3)]
    numbered = "4 T1-001 月夜のカワウソ\n2 落とし穴(T1-002)"
    assert cards_in(read_deck(numbered, ACG, pool_of(ACG_CSV, ACG))) == [
        ("月夜のカワウソ", 4),
        ("落とし穴", 2),
    ]


@pytest.mark.rule("4.1.8")
@pytest.mark.parametrize(
    "headings",
    [
        ("(40)基礎デッキ", "(10)領土デッキ", "(0)予備デッキ"),
        ("【基礎デッキ】", "■領土デッキ（１０枚）", "予備デッキ：2枚"),
        ("Main Deck (40 cards)", "Territory:", "// Sideboard"),
        ("# main", "--- Territory deck ---", "RESERVE 15"),
        ("メイン 40枚", "《領土デッキ》", "[サイド]"),
        ("基礎デッキ / Main deck", "領土デッキ (Territory) 10枚", "予備デッキ（15枚まで）"),
        ("1.基礎デッキ", "2. テリトリー", "リザーブ,,"),
        ("40 Main deck", "Territory Cards (10)", "SB:"),
    ],
)
def test_headings_part_the_three_decks_and_one_card_adds_up_over_lines(headings):
    deck = read_deck("{}\n動物(3)\n2 Ｃat\n1 cat\n{}\n《領土》×10\n\n{}\nCat x1".format(*headings), ACG)
    assert [cards_in(deck, key) for key in deck.sections] == [[("Ｃat", 3)], [("領土", 10)], [("Cat", 1)]]
    assert not deck.unread


@pytest.mark.rule("4.1.8")
@pytest.mark.parametrize(
    "line",
    [
        *(
            "4*《猫》 3*《犬》",
            "《猫》×4、《犬》×3",
            "《猫》4 《犬》3",
            "猫×4　犬×3",
            "猫4枚 犬3枚",
            "猫4、犬3",
        ),
        *("4x 猫, 3x 犬", "4 猫, 3 犬", "猫 x4 / 犬 x3", "猫 4\t犬 3", "基礎デッキ：猫×4、犬×3"),
    ],
)
def test_several_cards_on_one_line_are_all_counted(line):
    deck = read_deck(line, ACG)
    assert (cards_in(deck), deck.unread) == ([("猫", 4), ("犬", 3)], ())


def test_cards_that_share_lines_count_toward_the_limit_of_lines():
    deck = read_deck("猫×1、犬×1\n" * 600, ACG)
    assert (len(deck.lines), len(deck.unread)) == (800, 200)


def test_a_name_that_looks_like_several_cards_stays_whole():
    for line, name in [
        ("4 Fox, Who Has 9 Tails", "Fox, Who Has 9 Tails"),
        ("4 Agent 47, Mark 2", "Agent 47, Mark 2"),
        ("4 《1 Up, 2 Down》", "1 Up, 2 Down"),
        ("《注※意》×4", "注※意"),
        ("切り札3枚 重ね ×4", "切り札3枚 重ね"),
    ]:
        pool = Pool([Card(name)]) if "切り札" in name else None
        assert cards_in(read_deck(line, ACG, pool)) == [(name, 4)]
    assert cards_in(read_deck("4x Fox, the Sly, 3x Owl", ACG)) == [("Fox, the Sly", 4), ("Owl", 3)]
    assert cards_in(read_deck("4 X Cat\nOwl X 3", ACG, Pool([Card("Cat"), Card("Owl")]))) == [
        ("Cat", 4),
        ("Owl", 3),
    ]


@pytest.mark.rule("4.1.8")
@pytest.mark.parametrize(
    "rest",
    [
        "領土デッキ: 森×10\n予備デッキ：なし",
        "【領土デッキ】森 10枚\n予備デッキ\nなし",
        "領土デッキ\t森\t10",
        "Territory: 10 森\nSideboard: none",
    ],
)
def test_a_card_beside_its_heading_is_in_that_deck(rest):
    deck = read_deck(f"4 猫\n{rest}", ACG)
    assert [cards_in(deck, key) for key in deck.sections] == [[("猫", 4)], [("森", 10)], []]
    assert not deck.unread


def test_a_capital_x_is_a_sign_where_the_list_keeps_to_it():
    for text in ("4 X Cat\n3 X X Wing", "Cat X 4\nX Wing X 3"):
        assert cards_in(read_deck(text, ACG)) == [("Cat", 4), ("X Wing", 3)]
    for text in ("4 Cat\n3 X Wing\n2 Unit 3X", "Cat 4x\nX Wing 3x\nUnit 3X 2x"):
        assert cards_in(read_deck(text, ACG)) == [("Cat", 4), ("X Wing", 3), ("Unit 3X", 2)]


def test_a_shortened_identity_at_the_head_gets_a_suggestion():
    pool = pool_of(NETRUNNER_JSON, NETRUNNER)
    deck = read_deck("Built to Last\n3 Tall Plan", NETRUNNER, pool)
    told = {problem.code: problem.suggestions for problem in check_deck(deck, NETRUNNER, pool).problems}
    assert (deck.leader, told["unknown"]) == ("Built to Last", ("Steelworks: Built to Last",))
    named_below = read_deck("Built to Last\n3 Tall Plan\n1 Steelworks: Built to Last", NETRUNNER, pool)
    assert [line.name for line in named_below.leaders] == ["Steelworks: Built to Last"]


def test_a_label_needs_no_colon_where_it_cannot_be_a_name():
    for head in ("ルーラー　ナイト", "ルーラー(1) ナイト", "Ruler - ナイト"):
        assert read_deck(f"{head}\n4 猫", GATE_RULER).leader == "ナイト"
    assert read_deck("Ruler Wizard", GATE_RULER).leader == "Wizard"
    deck = read_deck("Ruler of Winds\nルーラー 召喚 ×4", GATE_RULER)
    assert (deck.leader, cards_in(deck)) == ("", [("ルーラー 召喚", 4)])
    assert not read_deck("Corp deck:\nIdentity: A: B\n3 Wall", NETRUNNER).unread


def test_one_copy_a_line_and_counts_on_lines_of_their_own():
    assert cards_in(read_deck("猫\n猫\n鉄人28\n猫\n犬", ACG)) == [("猫", 3), ("鉄人28", 1), ("犬", 1)]
    assert cards_in(read_deck("4\n猫\n2\nAgent 7\n1\n犬", ACG)) == [("猫", 4), ("Agent 7", 2), ("犬", 1)]


@pytest.mark.rule("4.1.8")
def test_a_line_that_cannot_be_read_is_shown_with_its_number():
    lines = [
        "4 猫",
        "落とし穴",
        "4 犬",
        "0 鳥",
        "4 魚",
        "4枚",
        "4 牛",
        "-1 馬",
        "4 虎",
        "99999 羊",
        "4 a\0b",
        "4 兎",
    ]
    lines += ["3匹の子豚", "4 猿"]
    deck = read_deck("\r\n".join(lines), ACG)
    assert [line.number for line in deck.unread] == [2, 4, 6, 8, 10, 11, 13]
    assert deck.unread[5].text == "4 a\ufffdb"
    told = [problem.words() for problem in check_deck(deck, ACG).problems]
    assert any(text.startswith("Line 2: “落とし穴” could not be read") for text in told)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932"])
def test_each_encoding_gives_the_same_list(encoding):
    assert read_deck(ACG_LIST.replace("\n", "\r\n").encode(encoding), ACG) == read_deck(ACG_LIST, ACG)


def test_what_is_too_large_or_no_text_is_refused():
    assert read_deck("1 猫\n" * 1000, ACG).size("main") == 1000
    for content, cause in [
        ("1 猫\n" * 1001, "1,000 lines"),
        (b"x" * (1024**2 + 1), "1 MB"),
        ("猫" * 400_000, "1 MB"),
        (b"\x89PNG\r\n", "not text"),
        (bytes(range(256)), "not text"),
    ]:
        with pytest.raises(RulesError, match=cause):
            read_deck(content, ACG)


def _as_markdown(text):
    text = re.sub(r"(?m)^(\dx) (.+) (\([^()]+\))", r"* \1 [\2](https://example.org/1) _\3_", text)
    text = re.sub(r"(?m)^(Steel.+) \(", r"[\1](https://example.org/2) (", text)
    return "## " + re.sub(r"(?m)^(Agenda|Asset|Code)", r"### \1", text)


def _as_bbcode(text):
    text = re.sub(r"(?m)^(\dx) (.+) (\([^()]+\))", r"\1 [url=https://example.org/1]\2[/url] [i]\3[/i]", text)
    return re.sub(r"(?m)^((?:Walls|Agenda|Asset|Code).*)", r"[b]\1[/b]", text)


def _without_packs(text):
    return re.sub(r" \((?:\w+ Pack|23 Hours)\)", "", text)


@pytest.mark.parametrize("export", [str, _as_markdown, _as_bbcode, _without_packs])
@pytest.mark.parametrize("pool", [None, pool_of(NETRUNNER_JSON, NETRUNNER)])
def test_netrunnerdb_exports(export, pool):
    deck = read_deck(export(CORP_LIST), NETRUNNER, pool)
    assert (deck.title, deck.leader) == ("Walls all day 2", "Steelworks: Built to Last")
    names = ["Tall Plan", "Short Plan", "Gadget (v2)", "Café Front", "Crowd", "Wall 2.0"]
    assert cards_in(deck) == list(zip(names, [3, 2, 3, 2, 2, 3], strict=True))
    assert (deck.unread, len(deck.remarks)) == ((), 5)


def test_a_list_saved_by_western_windows():
    text = CORP_LIST.replace("☆ ", "")
    assert read_deck(text.encode("cp1252"), NETRUNNER) == read_deck(text, NETRUNNER)


def test_the_leader_is_found_by_its_label_its_heading_or_its_card():
    for head in (
        "ルーラー：見習い 7",
        "【ルーラー】見習い 7",
        "Ruler (1)\n1 見習い 7",
        "■ルーラー\n《見習い 7》\nデッキ",
    ):
        deck = read_deck(f"{head}\n4 猫", GATE_RULER)
        assert (deck.leader, cards_in(deck), deck.unread) == ("見習い 7", [("猫", 4)], ()), head
    assert read_deck("ウィザード\n4 猫", GATE_RULER).leader == "ウィザード"
    pool = pool_of(NETRUNNER_JSON, NETRUNNER)
    for text, known in [
        ("404: Lost Child\n3 Lock Pick", None),
        ("1 404: Lost Child\n3 Lock Pick", None),
        ("3 Lock Pick\n404: Lost Child", None),
        ("3 Lock Pick\n3 Other\n1 404: Lost Child", pool),
    ]:
        deck = read_deck(text, NETRUNNER, known)
        assert (deck.leader, cards_in(deck)[0]) == ("404: Lost Child", ("Lock Pick", 3)), text


PIECES = st.sampled_from(
    [
        *"014４xX×*枚\t 《》【】()[]:,#/•\n\n\n猫a\0²、※|;.①",
        "領土デッキ",
        "Ruler",
        "Identity: ",
        "Agenda",
        "Wizard",
        "草原",
    ]
)
TEXTS = st.text() | st.lists(PIECES, max_size=60).map("".join)


@settings(max_examples=500)
@given(TEXTS | st.binary() | TEXTS.map(lambda text: text.encode("utf-16")), GAMES, st.booleans())
def test_nothing_crashes_the_reader_the_check_or_the_writer(content, rules, has_pool):
    pool = Pool([Card("草原"), Card("猫", is_leader=rules.leader is not None)]) if has_pool else None
    try:
        deck = read_deck(content, rules, pool)
    except RulesError:
        assert isinstance(content, bytes)
        return
    report = check_deck(deck, rules, pool)
    shown = write_deck(deck, rules) + "".join(problem.words() for problem in report.problems + report.notes)
    assert b"\0" not in shown.encode()
    assert {line.number for line in deck.unread} <= {n for problem in report.problems for n in problem.lines}


@settings(max_examples=200)
@given(
    st.lists(st.text("14x× *《》(猫a:", min_size=1).filter(lambda text: set(text) & set("猫a")), max_size=8)
)
def test_no_line_is_dropped(lines):
    deck = read_deck("\n".join(lines), ACG)
    numbers = [line.number for line in (*deck.lines, *deck.unread, *deck.remarks)]
    cards = [len(cards_on(tidy(line, False))) for line in lines]
    assert sorted(numbers) == [number for number, count in enumerate(cards, 1) for _ in range(count)]


NAMES = st.sampled_from(ODD_NAMES) | st.text("14x× *()猫a:#•", min_size=1).map(str.strip).filter(
    lambda text: set(text) & set("猫a")
)


@settings(max_examples=200)
@given(
    GAMES,
    st.lists(st.tuples(NAMES, st.integers(1, 30)), max_size=6, unique_by=lambda c: name_key(c[0])),
    NAMES,
)
def test_a_written_list_reads_back(rules, cards, leader):
    keys = tuple(section.key for section in rules.sections)
    lines = tuple(CardLine(0, keys[copies % len(keys)], name, copies) for name, copies in cards)
    deck = DeckList(keys, lines, (CardLine(0, "", leader, 1),) if rules.leader else ())
    again = read_deck(write_deck(deck, rules), rules)
    assert (sorted(line[1:] for line in again.lines), again.leader) == (
        sorted(c[1:] for c in lines),
        deck.leader,
    )
