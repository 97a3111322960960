import pytest

from apps.players.entry_lists import Column
from tests.players.entry_lists.reading import names, people, read, row_codes


@pytest.mark.parametrize(
    ("heading", "status", "expected"),
    [
        *(("ステータス", s, ["cancelled"]) for s in ("参加キャンセル", "ｷｬﾝｾﾙ済", "不参加", "欠席", "辞退")),
        *(("Status", s, ["cancelled"]) for s in ("CANCELED", "Refunded", "Not Attending", "Can't go")),
        *(("Status", s, ["waitlisted"]) for s in ("補欠", "キャンセル待ち", "Wait list", "興味あり")),
        *(
            ("Status", s, [])
            for s in ("", "参加", "未受付", "Not checked in yet", "Unpaid", "補欠から繰り上げ")
        ),
        *(("キャンセル", s, ["cancelled"]) for s in ("○", "TRUE", "1", "2026/11/21")),
        *(("キャンセル", s, []) for s in ("", "FALSE", "0", "なし", "-")),
        *(("出欠", s, ["cancelled"]) for s in ("×", "いいえ", "欠")),
        ("Status", "Maybe", ["status_unclear"]),
        ("参加区分", "不参加", ["cancelled"]),
        ("大会に参加しますか？", "参加しない", ["cancelled"]),
        ("Will you attend the tournament?", "No", ["cancelled"]),
        ("Attending?", "No", ["cancelled"]),
        ("Checked in", "No", []),
        ("Payment status", "No", []),
        ("キャンセルポリシーに同意しますか", "はい", []),
        ("懇親会", "不参加", []),
        ("備考", "キャンセル", ["cancelled"]),
        ("備考", "11/21 キャンセル", ["cancelled"]),
        ("備考", "キャンセルの方法を教えてください", []),
        ("", "cancelled", ["cancelled"]),
    ],
)
def test_a_status_decides_who_enters(heading, status, expected):
    text = f"Name,{heading},No\nAnn,{status},1"
    assert row_codes(text) == [expected]
    assert names(text) == ([] if {"cancelled", "waitlisted"} & set(expected) else ["Ann"])


def test_a_note_after_a_name_or_a_section_above_it_is_a_status():
    assert names("山田（キャンセル）\n田中（東京）\n\n【補欠】\n鈴木") == ["田中（東京）"]
    assert names("参加者 (2人)\nAnn\nBob\n興味あり (1人)\nCy\n不参加 (1人)\nDi") == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "footer", ["合計,2", "Total,2", "以上", ",計 2名", "※当日受付あり", "NAME,Deck", "-----"]
)
def test_totals_notes_and_repeated_headings_are_shown_but_not_entered(footer):
    assert row_codes(f"Name,Deck\nAnn,Red\nBob,Blue\n{footer}") == [[], [], ["not_a_player"]]


def test_a_player_may_be_called_total():
    assert names("Name,Deck\nTotal,Red") == ["Total"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Ann,a@x.jp\nBob\nＡＮＮ,A@x.jp", [[], [], ["double_answer"]]),
        ("Ann,,7\nAnn,,7", [[], ["double_answer"]]),
        ("Ann,a@x.jp\nAnn,,7\nAnn,a@x.jp,7", [[], ["double_answer"], ["double_answer"]]),
        ("Ann,a@x.jp\nAnn,a@x.jp,,cancelled", [["cancelled_later"], ["cancelled"]]),
        ("Ann,a@x.jp,,cancelled\nAnn,a@x.jp", [["cancelled"], []]),
        ("Ann,a@x.jp\nAnn,a@x.jp,,waitlist", [[], ["waitlisted"]]),
        ("Ann,a@x.jp\nBob,a@x.jp", [["shared_email"], ["shared_email"]]),
        ("Ann,,7\nBob,,7", [["shared_id"], ["shared_id"]]),
        ("Ann,なし,なし\nAnn,なし,なし", [["same_name"], ["same_name"]]),
    ],
)
def test_double_answers_are_one_person_and_lookalikes_are_two(rows, expected):
    assert row_codes("Name,Email,会員番号,Status\n" + rows) == expected


def test_an_order_number_makes_no_two_people_one():
    assert names("販売ID,名前\n501,佐藤\n501,佐藤") == ["佐藤", "佐藤"]


def test_a_second_answer_fills_in_a_missing_reading():
    assert people("名前,よみ,メール\n白熊,,a@x.jp\n白熊,しろくま,a@x.jp") == [("白熊", "しろくま")]


@pytest.mark.parametrize(
    ("typed", "name", "code"),
    [
        ("ann@example.com", None, "email_as_name"),
        ("ａｎｎ＠ｅｘａｍｐｌｅ．ｃｏｍ", None, "email_as_name"),
        ("ann@\u200bexample.com", None, "email_as_name"),
        ("Ann <ann@example.com>", "Ann", "email_removed"),
        ("x" * 101, None, "name_too_long"),
        ("A\x1bnn", None, "bad_name"),
        ("\u3164", None, "no_name"),
        ("#N/A", None, "no_name"),
        ('"Ann\nLee"', "Ann Lee", "name_joined"),
        ("??橋", "??橋", "odd_name"),
        ("山田 090-1234-5678", "山田 090-1234-5678", "phone_in_name"),
        ("Owl, the Wise", "Owl", "extra_cells"),
    ],
)
def test_a_doubtful_name_is_mended_or_left_out(typed, name, code):
    text = f"Name,Deck\n{typed},Red\nたろう@初参加,Blue"
    assert names(text) == [*filter(None, [name]), "たろう@初参加"]
    assert row_codes(text) == [[code], []]


def test_an_address_is_no_name_even_when_its_column_is_chosen():
    assert names("Email,Name\na@x.jp,Ann", columns=[Column.NAME]) == []


def test_a_bad_reading_or_address_is_left_out_and_the_person_enters():
    text = "Name,Reading,Email\nAnn,a@x.jp,ann at x\nBob,ぼぶ,b@x.jp"
    assert read(text).rows[0][1:5] == ("Ann", "", "", True)
    assert row_codes(text)[0] == ["bad_reading", "bad_email"]
