"""The tap counter itself: a journey's count means nothing unless it can be too high."""

import pytest

from tests.journeys.taps import Taps

pytestmark = pytest.mark.browser

FORM = (
    "data:text/html,<input id=first autofocus><input id=second><label><input type=checkbox>Tick</label>"
    "<select><option>a<option>b</select><button>Go</button>"
)


def test_taps_fields_choices_and_enter_are_counted(open_page):
    page = open_page()
    taps = Taps(page)
    page.goto(FORM)
    with taps.within("an uneventful night"):
        page.fill("#first", "the cursor was here")
        page.fill("#second", "one tap to reach")
        page.keyboard.press("Enter")
        page.get_by_text("Tick").click()
        page.select_option("select", "b")
        page.click("button")
    assert taps.spent == {"an uneventful night": 6}


def test_a_tap_too_many_or_a_typed_address_fails(open_page):
    page = open_page()
    taps = Taps(page)
    page.goto(FORM)
    with pytest.raises(AssertionError, match="2 taps"), taps.within("enter a result"):
        page.dblclick("button")
    with pytest.raises(AssertionError, match="typed an address"), taps.within("enter a result"):
        page.goto(FORM)
