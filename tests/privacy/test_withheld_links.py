import pytest

from tests.decklists.decks import hand_in
from tests.support.desk import Desk

pytestmark = [pytest.mark.django_db, pytest.mark.rule("6.4")]


@pytest.mark.parametrize(("role", "codes"), [("staff", 1), ("scorekeeper", 2)])
def test_the_code_of_a_player_with_a_list_shows_only_to_those_who_may_see_lists(role, codes):
    desk = Desk.open(["Otter", "Heron"])
    hand_in(desk, "Otter")
    browser, code = desk.browser(desk.staff(role)), "QR code of the private link"
    pages = [
        browser.get(desk.page(f"console/players/{desk.id_of(name)}/")).text for name in ("Otter", "Heron")
    ]
    for text in ("".join(pages), browser.get(desk.page("console/print/cards/")).text):
        assert (text.count(code), text.count("opens a deck list")) == (codes, 2 - codes)
