"""Bans as people type them."""

import pytest

from apps.rules.decks import Card, Format, Pool, check_deck, read_deck
from tests.api.calls import ok, refusal
from tests.cards.made_up import ACG
from tests.cards.test_pools import Shop

pytestmark = pytest.mark.rule("3.5")

NAMES = [
    "処刑",
    "ヤマネ",
    "ヒグマ",
    "ヒグマ・改",
    "待て、ヤマネ",
    "Rex, the King",
    "「伝説」の獣",
    "★流星",
    "Ice Wall",
    "Wall",
]
POOL = Pool(Card(name, printings=(f"T-{at}",)) for at, name in enumerate(NAMES))
BOTH = ["処刑", "ヤマネ"]


def check(line, pool):
    deck = read_deck("\n".join(f"1《{name}》" for name in NAMES), ACG, pool)
    return check_deck(deck, ACG, pool, Format(banned=(line,)))


def banned_by(line, pool):
    return [problem.values["name"] for problem in check(line, pool).problems if problem.code == "banned"]


@pytest.mark.parametrize("pool", [POOL, None], ids=["pool", "no pool"])
@pytest.mark.parametrize(
    ("line", "banned"),
    [
        *(
            (line, BOTH)
            for line in (
                "処刑、ヤマネ",
                "処刑, ヤマネ",
                "処刑，ヤマネ。",
                "処刑;ヤマネ、",
                "処刑\tヤマネ",
                "処刑 / ヤマネ",
            )
        ),
        *(
            (line, BOTH)
            for line in (
                "《処刑》《ヤマネ》",
                "「処刑」と「ヤマネ」",
                "・処刑　・ヤマネ",
                "処刑、【ヤマネ】",
                "①処刑、②ヤマネ",
            )
        ),
        *(
            (line, ["ヒグマ"])
            for line in (
                "・ヒグマ",
                "→ヒグマ",
                "✖️ ヒグマ",
                "･ﾋｸﾞﾏ",
                "- ヒグマ",
                "● ヒグマ",
                "1. ヒグマ",
                "・《ヒグマ》",
                "（ヒグマ）",
            )
        ),
        ("・ヒグマ・改", ["ヒグマ・改"]),
        ("処刑、ヒグマ・改", ["処刑", "ヒグマ・改"]),
        ("《待て、ヤマネ》", ["待て、ヤマネ"]),
        ("Rex, the King", ["Rex, the King"]),
        ("Rex, the King, Ice Wall", ["Rex, the King", "Ice Wall"]),
        ("「伝説」の獣", ["「伝説」の獣"]),
        ("★流星", ["★流星"]),
    ],
)
def test_a_line_bans_the_cards_that_it_names_and_no_others(line, banned, pool):
    assert banned_by(line, pool) == banned


@pytest.mark.parametrize(
    ("line", "banned"),
    [
        ("待て、ヤマネ", ["待て、ヤマネ"]),
        ("処刑、待て、ヤマネ", ["処刑", "待て、ヤマネ"]),
        *((line, BOTH) for line in ("処刑・ヤマネ", "処刑　ヤマネ", "処刑/ヤマネ", "T-0, t-1")),
    ],
)
def test_a_pool_settles_what_the_marks_leave_open(line, banned):
    assert banned_by(line, POOL) == banned


def test_without_a_pool_what_the_marks_leave_open_is_told():
    report = check("処刑・ヤマネ", None)
    assert [note.values["name"] for note in report.notes if note.code == "perhaps_banned"] == BOTH
    assert [note.code for note in check("Ice Wall", None).notes] == ["no_pool"]


@pytest.mark.parametrize("pool", [POOL, None], ids=["pool", "no pool"])
@pytest.mark.parametrize(
    "line",
    [
        "禁止：処刑、ヤマネ",
        "処刑とヤマネ",
        "処刑。ヤマネ",
        "処刑および ヤマネ",
        "処刑 ヤマネ、ヤマネコ",
        "処刑+ヤマネ",
        "処刑（全イラスト）、ヤマネ（同）",
    ],
)
def test_a_card_that_a_ban_mentions_never_passes_in_silence(line, pool):
    report = check(line, pool)
    told = [one for one in (*report.problems, *report.notes) if one.code in ("banned", "perhaps_banned")]
    assert sorted(one.values["name"] for one in told) == sorted(BOTH)


def test_the_form_and_the_api_take_such_lines_and_tell_an_unknown_name(open_event):
    shop = Shop(open_event())
    ok(shop.load("name,set\n" + "\n".join(f'"{name}",第{at}弾' for at, name in enumerate(NAMES))))
    typed = {
        "name": "Typed",
        "pool": shop.pool_id,
        "limited": "1 Wall、★流星",
        "allowed_sets": "・第1弾、第2弾",
    }
    page = shop.browser.post("/cards/formats/new/acg/", typed | {"banned": "処刑、ヤマネコ"}).text
    assert "“ヤマネコ” is not in the card pool" in page
    assert "“処刑" not in page
    shop.browser.post(
        "/cards/formats/new/acg/", typed | {"banned": "処刑、ヤマネ、" * 40 + "\n・ヒグマ\n待て、ヤマネ"}
    )
    (made,) = ok(shop.send("get", "card-formats/"))["results"]
    assert made["banned"] == [*BOTH, "ヒグマ", "待て、ヤマネ"]
    assert (made["limited"], made["allowed_sets"]) == ({"Wall": 1, "★流星": 1}, ["第1弾", "第2弾"])
    for bad in ("処刑、ヤマ\x01ネ", "処刑、" * 2000):
        assert refusal(shop.new_format(pool=shop.pool_id, banned=[bad])) == (400, "invalid")

    bare = ok(shop.new_format(banned=["処刑、ヤマネ", "・ヒグマ", "《Rex, the King》《Wall》", "・"]))
    assert bare["banned"] == ["処刑、ヤマネ", "ヒグマ", "《Rex, the King》", "Wall"]
    assert ok(shop.send("patch", f"card-formats/{bare['id']}/", banned=bare["banned"])) == bare
    assert shop.problems("1 処刑\n1 ヤマネ\n1 ヒグマ\n1 Rex", format=bare["id"]).count("banned") == 3
    assert "these names were not checked" in shop.browser.get(f"/cards/formats/{bare['id']}/").text
