"""The judges' work."""

from playwright.sync_api import expect

from tests.journeys.championship.day import HERO

RULING, FINAL_RULING = "効果は解決される", "Upheld: the effect resolves."


def _another_table(day):
    return next(table for table in reversed(day.tables()) if HERO not in table.pair)


def _give_a_penalty(day, judge, table, seat, infraction):
    expect(judge[f"#tile-{table.id}"]).to_be_visible()
    with judge.taps.within("give a penalty"):
        judge.tap(f"#tile-{table.id}")
        judge["#sheet [name=players]"].nth(seat).click()
        judge.tap(f"#sheet [name=infraction][value={infraction}]")
        judge.look()
        judge.tap("#give")
    expect(judge["#toasts"]).to_contain_text(table.pair[seat])
    day.penalised.append(table.pair[seat])


def call_a_judge_and_appeal(day):
    player, judge, head_judge, table = day.player, day.judge, day.head_judge, day.table_of(HERO)
    judge[f"#tile-{_another_table(day).id}"].scroll_into_view_if_needed()
    with player.taps.within("call a judge"):
        player.tap("#call")
    expect(judge["#waiting .table-number"]).to_have_text(str(table.number))
    expect(judge["#waiting"]).to_be_in_viewport()
    judge.look()
    judge.tap("#waiting .button-main")
    expect(player["#judge-call .notice-success"]).to_be_visible()
    expect(head_judge["#waiting"]).to_contain_text("かえで")
    judge["#ruling"].fill(RULING)
    judge.look()
    judge.tap("#record-ruling")

    expect(player["#appeal"]).to_be_visible()
    player.look()
    player.tap("#appeal")
    head_judge.tap("#waiting .button-main")
    expect(head_judge["#sheet"]).to_contain_text(RULING)
    head_judge["#sheet [id^=final-ruling]"].fill(FINAL_RULING)
    head_judge.look()
    head_judge.tap("#sheet [action$='/appeal/decide/'] .button-main")
    expect(player["#call"]).to_be_visible()
    expect(player["#appeal"]).to_have_count(0)

    head_judge.tap(f"#tile-{table.id}")
    expect(head_judge["#sheet"]).to_contain_text(FINAL_RULING)
    if not head_judge["#more-minutes"].is_visible():  # open already where the ruling was slow
        head_judge.tap("#sheet-time summary")
    head_judge["#more-minutes"].fill("4")
    head_judge.tap("#sheet [action$='/extend/'] button")
    expect(player["#extension"]).to_contain_text("4")
    expect(head_judge[f"#tile-{table.id} .tile-flags"]).to_contain_text("4")
    head_judge.look()
    head_judge.tap("#sheet .sheet-close button")


def check_the_decks_of_a_table(day):
    """The first is in order. The second has a fault that can be mended, found in play: a game loss."""
    judge, head_judge = day.judge, day.head_judge
    judge.follow("deck-checks")
    judge.look()
    judge.submit("#by-lot")
    for row in judge["[name=ticked]"].all():
        row.check()
    judge["[name=finding][value=in_order]"].check()
    judge.look()
    judge.submit("#record")
    judge.submit("#other.button-main")
    name = judge["main h2 bdi"].inner_text()
    judge["[name=finding][value=mendable]"].check()
    judge.fill(in_play=True, note="予備デッキのカードが1枚混入")
    judge.submit("#record")
    judge.look()
    judge.follow("floor")

    expect(head_judge["#deck-checks .badge-warning"]).to_be_visible()
    head_judge.page.evaluate("scrollTo(0, 0)")
    expect(head_judge["#deck-checks"]).to_be_in_viewport()
    head_judge.look()
    head_judge.submit("#deck-checks .deck-check-link")
    head_judge.look()
    head_judge.submit("#penalise")
    head_judge.look()
    head_judge.submit("#give")
    expect(head_judge[".penalty-given"]).to_be_visible()
    head_judge.look()
    head_judge.submit("#settle.button-main")
    head_judge.follow("floor")
    expect(judge["#deck-checks"]).to_have_count(0)
    table = day.table_of(name)
    day.penalised.append(name)
    day.note_win(table, table.opponent_of(name))
    assert table.result == day.results[table.pair]


def warn_a_player(day):
    table = _another_table(day)
    _give_a_penalty(day, day.judge, table, 0, "large_mistake")
    assert day.table_of(table.pair[0]).result is None


def disqualify_a_player(day):
    table = _another_table(day)
    day.open_the_phone_of(table.pair[1])
    _give_a_penalty(day, day.head_judge, table, 1, "aggression")
    day.disqualified = table.pair[1]
    day.note(table, "a")
    expect(day.opponent[".phase-dropped"]).to_be_visible()
    expect(day.opponent["#own-penalties"]).to_be_visible()
    day.opponent.look()


def play_extra_turns(day):
    judge, table = day.judge, _another_table(day)
    judge.tap(f"#tile-{table.id}")
    judge.tap("#sheet-overtime summary")
    judge.look()
    judge.tap("[value=in_game-0-0]")
    for _ in range(4):  # the turn in play, and three more (§5.6.1)
        judge.tap("[name=step][value=next]")
    judge["[name=life_a]:visible"].fill("4")
    judge["[name=life_b]:visible"].fill("9")
    judge.look()
    judge.tap("[data-by-life] button")
    expect(judge["#toasts"]).to_contain_text(table.pair[1])
    day.note(table, "b")
