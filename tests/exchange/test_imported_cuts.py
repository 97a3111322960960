"""A community file's top cut, as an event."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from apps.pairings import end_event, top_cut
from apps.pairings.selectors.next_step import Step
from apps.rules.results import Outcome
from tests.exchange.test_sided_files import community, in_event, in_file
from tests.rules import cuts
from tests.rules.cuts import file_with_cut, unfinished
from tests.support.desk import Desk
from tests.support.exports import close, download, faults_of, parsed, play_out
from tests.support.factories import MembershipFactory

pytestmark = [pytest.mark.rule("3.2.4"), pytest.mark.usefixtures("transactional_db")]


def assert_pages_open(desk):
    player = f"players/{next(iter(desk.standings()))}/"
    for path in ("", "standings/", "bracket/", "statistics/", "fairness/", player, "console/"):
        assert desk.browser().get(desk.page(path), follow=True).status_code == 200, path


@pytest.mark.slow("event", keep_first=True)
@pytest.mark.parametrize(
    "shape", [cuts.TOP_3, cuts.THIRD_PLACE, cuts.OTHER_HALVES, cuts.LADDER, cuts.DOUBLE_16]
)
def test_the_winner_of_the_cut_is_the_champion(shape):
    given = file_with_cut(shape, 4)
    desk = Desk.open(parsed(given))
    champion, second, *_ = desk.standings().values()
    assert (champion.player.name, second.rank) == (f"P{given['eliminationPlayers'][0]['id']}", 2)
    assert (desk.progress.step, in_event(desk)) == (Step.FINISHED, in_file(given))
    assert in_file(community(desk)) == in_file(given)
    assert [fault for fault in faults_of(download(desk)) if fault[0] > 1] == []
    assert_pages_open(desk)


@pytest.mark.parametrize("kept", [slice(1), slice(1, None)])
def test_a_file_with_no_games_in_its_cut_or_no_swiss_rounds_has_its_champion(kept):
    given = file_with_cut(cuts.DOUBLE_8)
    desk = Desk.open(parsed(given | {"rounds": given["rounds"][kept]}))
    assert desk.places().startswith("1P8 2P7 3P")
    assert_pages_open(desk)


def test_the_page_and_the_api_import_the_cut():
    owner, content = Desk("", MembershipFactory().user), json.dumps(file_with_cut(cuts.DOUBLE_4)).encode()
    owner.browser().post(
        reverse("import-event"), {"file": SimpleUploadedFile("a.json", content), "slug": "page"}
    )
    owner.api().post("/api/v1/imports/?slug=api", content, content_type="application/json")
    for slug in ("page", "api"):
        assert Desk(slug, owner.user).places() == "1P4 2P3 3P2 4P1 5P5 6P6"


@pytest.mark.slow("event")
@pytest.mark.parametrize("shape", [cuts.OTHER_HALVES, cuts.DOUBLE_8])
def test_a_cut_that_is_not_over_can_be_carried_on(shape):
    given = unfinished(file_with_cut(shape), 2)
    for seat in cuts.SEATS:
        given["rounds"][-1][0][seat]["winner"] = None
    given["eliminationPlayers"] = [
        row | {"id": None} if row["rank"] < 5 else row for row in given["eliminationPlayers"]
    ]
    desk = Desk.open(parsed(given))
    assert (desk.progress.step, desk.progress.open_tables) == (Step.ENTER_RESULTS, [1])
    assert_pages_open(desk)
    close(desk)
    play_out(desk)
    desk.run(end_event.finish_event)
    assert [row.rank for row in desk.standings().values()][:3] == [1, 2, 3]
    assert Client().get(desk.page("standings/")).status_code == 200


@pytest.mark.slow("event")
@pytest.mark.parametrize("key", ["single_bracket", "single_redrawn", "double_bracket", "double_elimination"])
def test_our_own_cut_comes_back_with_a_draw_and_a_drop_in_it(open_event, key):
    desk = open_event(6, game="netrunner", planned_rounds=1, cut_format=key, cut_size=6)
    desk.play(1)
    desk.run(top_cut.start_top_cut, publish=True)
    first, second, *_ = desk.tables()
    desk.enter(first, Outcome.DRAW)
    desk.drop(second.a.player.id)
    close(desk)
    play_out(desk)
    again = Desk.open(parsed(community(desk)))
    assert (in_event(again), again.progress.stage.format) == (in_event(desk), key)
    assert [(t.kind, t.outcome is None) for t in again.tables(2)] == [(t.kind, False) for t in desk.tables(2)]
