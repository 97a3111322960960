"""A second penalty, and one that arrives a round late, as judges and the console see them."""

import pytest
from playwright.sync_api import expect

from apps.penalties.models import Penalty
from tests.journeys.screens import assert_usable, table
from tests.journeys.test_judges import open_table, press
from tests.support.judging import penalise

pytestmark = pytest.mark.browser


@pytest.fixture
def desk(open_event):
    """Best of three, with round 1 posted: AB, CD."""
    desk = open_event(list("ABCD"), match_format="best_of_three", overtime="extra_turns")
    desk.type_round("A B; C D")
    return desk


@pytest.mark.rule("10.1.3")
def test_only_what_a_game_loss_allows_is_offered_with_the_server_or_without(desk, visit):
    page = visit(desk, "console/")
    penalise(desk, "A", 3)
    expect(table(page, 1).locator("[value=a-2-0]")).to_be_disabled()
    expect(table(page, 1).locator("[value=a-2-1]")).to_be_enabled()
    assert_usable(page)
    page = visit(desk, "console/floor/")
    for is_offline in (False, True):
        page.context.set_offline(is_offline)
        open_table(page, 1)
        offered = page.locator("#sheet [name=pick], #sheet [data-screen^=start] [value^=in_game]")
        assert offered.evaluate_all("all => all.map((button) => button.value)") == [
            *("a-2-1", "b-0-2", "b-1-2", "draw"),
            *("in_game-0-1", "in_game-1-1"),
        ]
        page.keyboard.press("Escape")


@pytest.mark.smoke
@pytest.mark.rule("10.1")
def test_two_players_at_once_are_each_suggested_their_own_level(desk, visit):
    penalise(desk, "A", 2, "large_mistake")
    page = visit(desk, "console/floor/")
    open_table(page, 1)
    page.get_by_label("Both players").click()
    page.locator("[name=infraction][value=large_mistake]").click()
    expect(page.locator("#give")).to_contain_text("A: Game loss / B: Warning")
    press(page, "#give")
    expect(page.locator("#toasts")).to_contain_text("B: Warning")
    assert list(Penalty.objects.order_by("id").values_list("level", flat=True)) == [2, 3, 2]


@pytest.mark.rule("10.1.4")
def test_entries_made_offline_keep_their_round_when_it_has_turned(desk, visit):
    desk.enter_all()
    page = visit(desk, "console/floor/?show=all")
    page.context.set_offline(True)
    for number, infraction, timing in ((1, "unsporting", "this_match"), (2, "large_mistake", "")):
        open_table(page, number)
        page.locator("[name=players]").first.click()
        page.locator(f"[name=infraction][value={infraction}]").click()
        page.locator("#penalty-more summary").click()
        page.select_option("#timing", timing)
        press(page, "#give")
    expect(page.locator("#outbox li")).to_have_count(2)
    desk.type_round("A C; B D")
    page.context.set_offline(False)
    expect(page.locator("#outbox li")).to_have_count(0)
    assert [desk.match_of("A", number).outcome for number in (1, 2)] == ["b", None]
    assert Penalty.objects.get(level=2).match_id == desk.match_of("C", 1).id
