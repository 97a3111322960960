"""What every game's profile must hold to, through the services, the public pages and the API."""

from random import Random

import pytest
from django.test import Client

from apps.pairings import end_event, rounds
from apps.pairings.top_cut import start_top_cut
from apps.rules.profiles import PROFILES
from apps.rules.results import Outcome
from tests.rules.games import WAYS_TO_PLAY, name_of
from tests.support.desk import Desk
from tests.support.exports import close, download, faults_of, parsed, play_out


@pytest.fixture(params=WAYS_TO_PLAY, ids=name_of)
def way(request, monkeypatch):
    monkeypatch.setitem(PROFILES, request.param[0].key, request.param[0])
    return request.param


def play_swiss(desk, count):
    rng = Random(0)
    for _ in range(count):
        desk.pair()
        for table in desk.tables():
            if table.is_open:
                desk.enter(table, rng.choice([Outcome.A, Outcome.B, Outcome.DRAW]))
        desk.run(rounds.close_round, desk.progress.round.number)


def sides_seated(desk):
    return {frozenset(side.own.side for side in table.sides) for table in desk.tables() if table.b}


def rows_by_name(desk):
    rows = Client().get(desk.endpoint("standings/")).json()["results"]
    keys = ("rank", "points", *desk.event.profile.tiebreakers.keys)
    return {row["name"]: [row[key] for key in keys] for row in rows}


@pytest.mark.slow("event")
def test_swiss_rounds_rank_as_their_file_does_and_import_again(way, open_event):
    profile, sides = way
    desk = open_event(7, game=profile.key, sides=sides or "", planned_rounds=4)
    assert desk.event.regulation.scoring == profile.scoring_for(sides)
    play_swiss(desk, 3)
    is_one_sided = profile.gives_sides(profile.match_formats_for(sides)[0])
    expected_sides = {frozenset(side.key for side in profile.side_names) if is_one_sided else frozenset([""])}
    assert sides_seated(desk) == expected_sides

    document = download(desk)
    results = parsed(document)
    assert (faults_of(document), results.sides) == ([], sides)
    names = {player.id: player.name for player in results.players}
    in_file = {names[row.player]: [row.rank, row.record.points, *row.floats] for row in results.standings()}
    assert in_file == rows_by_name(desk)
    page = Client().get(desk.page("standings/")).text
    assert all(label in page for label in profile.tiebreakers.labels)
    assert Client().get(desk.page("community.json")).status_code == (
        200 if profile.has_community_file else 404
    )

    copy = Desk.open(results)
    assert rows_by_name(copy) == in_file
    play_swiss(copy, 1)
    assert (sides_seated(copy), faults_of(download(copy))) == (expected_sides, [])


@pytest.mark.slow("event", keep_first=True)
def test_an_event_goes_through_a_cut_to_final_standings(way, open_event):
    profile, sides = way
    desk = open_event(
        4, game=profile.key, sides=sides or "", planned_rounds=2, cut_format="double_bracket", cut_size=4
    )
    play_swiss(desk, 2)
    desk.run(start_top_cut, publish=True)
    close(desk)
    play_out(desk)
    assert sides_seated(desk) == {frozenset([side.key for side in profile.side_names] or [""])}
    desk.run(end_event.finish_event)
    assert [row.rank for row in desk.standings().values()] == [1, 2, 3, 4]
    assert faults_of(download(desk)) == []
    for path in ("", "about/", "pairings/", "bracket/", "fairness/"):
        assert Client().get(desk.page(path)).status_code == 200
