"""Pairing, results and their mending."""

from playwright.sync_api import expect

from tests.journeys.championship.day import CUT, HERO, PLACES
from tests.journeys.championship.scorecard import results_that_tie

_MOST_TABLES_MOVED = 6  # two will do, unless that would make a rematch


def _see_the_round(day):
    day.number += 1
    expect(day.scorekeeper["#tables .is-open"]).to_have_count((PLACES - bool(day.disqualified)) // 2)
    own = day.table_of(HERO)
    expect(day.player[".now-table"]).to_have_text(str(own.number))
    expect(day.player[".now-opponent"]).to_contain_text(own.opponent_of(HERO))
    for judge in (day.judge, day.head_judge):
        expect(judge[f"#tile-{own.id}"]).to_be_visible()
    day.note_byes()


def pair(day):
    scorekeeper = day.scorekeeper
    with scorekeeper.taps.within("close, pair and publish"):
        scorekeeper.submit("#main-step")
    _see_the_round(day)


def pair_with_review(day):
    scorekeeper = day.scorekeeper
    with scorekeeper.taps.within("close, pair, review and publish"):
        scorekeeper.submit("#step [formaction$='/pair/']:not([name])")
        expect(scorekeeper[".step-publish"]).to_be_visible()
        expect(day.player[".phase-between_rounds"]).to_be_visible()
        scorekeeper.look()
        scorekeeper.submit("#main-step")
    _see_the_round(day)


def start_the_clock(day):
    day.scorekeeper.look()
    day.organizer.tap("#clock-button")
    expect(day.organizer["#clock-button[name=pause]"]).to_be_visible()


def report_by_phone(day):
    player, opponent, table = day.player, day.opponent, day.table_of(HERO)
    day.open_the_phone_of(table.opponent_of(HERO))
    with player.taps.within("report a result"):
        player.tap("summary[class~=button]")
        player.tap("[name=result][value=win]")
    expect(opponent["#confirm"]).to_be_visible()
    opponent.look()
    with opponent.taps.within("confirm a result"):
        opponent.tap("#confirm")
    expect(player["#own-result"]).to_be_visible()
    day.note_win(table, HERO)


def enter_a_slip(day):
    scorekeeper = day.scorekeeper
    table = next(table for table in reversed(day.tables()) if table.result is None)
    with scorekeeper.taps.within("enter a result"):
        scorekeeper.tap(f"#match-{table.id} [data-key=B]")
    expect(scorekeeper[f"#match-{table.id} [aria-pressed=true]"]).to_have_attribute("data-key", "B")
    day.note(table, "b")


def mend_a_wrong_result(day):
    """Two players of the last round now sit in each other's score group."""
    scorekeeper, before = day.scorekeeper, day.tables()
    among_equals = {name for table in before if len(set(table.points)) == 1 for name in table.pair}
    wrong = next(
        table
        for table in day.last_tables[PLACES // 4 :]
        if len(set(table.points)) == 1 and day.results[table.pair] == "a" and among_equals >= set(table.pair)
    )
    phone = day.opponent
    on_phone = next(name for name in wrong.pair if name != HERO)
    day.open_the_phone_of(on_phone)
    with scorekeeper.taps.within("mend a result and its pairings"):
        scorekeeper.follow(f"rounds/{day.number - 1}")
        scorekeeper.submit(f"#match-{wrong.id} [data-key=B]")
        expect(scorekeeper["#new-tables"]).to_be_in_viewport()
        scorekeeper.look()
        scorekeeper.submit("[name=remedy][value=smallest]")
    day.results[wrong.pair] = "b"

    after = day.tables()
    moved = {table.pair for table in after} - {table.pair for table in before}
    assert 2 <= len(moved) <= _MOST_TABLES_MOVED
    assert set(wrong.pair) <= {name for pair in moved for name in pair}
    expect(phone["#changed"]).to_be_visible()
    expect(phone[".now-table"]).to_have_text(str(day.table_of(on_phone).number))
    phone.look()
    scorekeeper.look()


def to_a_tie_on_the_line(day):
    pairs = [table.pair for table in day.tables()]
    return results_that_tie(day.results, day.byes, pairs, CUT, day.rng)
