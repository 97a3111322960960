import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.infra import broker
from apps.live.player_status import status_of
from apps.live.snapshot import Snapshot, read_changes
from apps.pairings.selectors.history import plays_of, unbeaten_in
from apps.pairings.selectors.stages import first_stage
from apps.players.services import rename_player
from apps.rules.results import Outcome
from apps.rules.rounds import won_every_match
from apps.rules.simulator import Chances, simulate


def running_round(open_event, players, number):
    desk = open_event(simulate(players, number - 1, 1, planned_rounds=12, chances=Chances(drop=0)))
    desk.pair()
    return desk


def costs_of_results(desk, count):
    """The queries of each result and of the phones' update, which must touch that table alone."""
    api, board, costs = desk.api(), Snapshot.read(desk.event), set()
    for table in desk.tables()[:count]:
        with CaptureQueriesContext(connection) as queries:
            answer = api.put(desk.endpoint(f"matches/{table.id}/result/"), {"result": "a"})
            changes = read_changes(desk.event, board)
        assert answer.status_code == 200
        assert (len(changes.tables), changes.entrants) == (1, None)
        assert board.apply(changes) == set(table.entry_ids)
        costs.add(len(queries))
        connection.queries_log.clear()
    return costs


@pytest.mark.slow("large")
def test_each_of_256_results_in_round_9_costs_what_one_did_in_round_1(open_event):
    """Scenario 20."""
    (first,) = costs_of_results(running_round(open_event, 16, 1), 8)
    late = running_round(open_event, 512, 9)
    assert costs_of_results(late, 256) == {first}
    assert late.progress.open_tables == []


@pytest.mark.slow("large")
def test_turning_a_round_takes_as_many_queries_at_any_size_and_the_phones_read_only_the_new_one(open_event):
    counts = []
    for players, number in ((8, 1), (32, 5)):  # SQLite splits larger inserts
        desk = running_round(open_event, players, number)
        desk.enter_all()
        board = Snapshot.read(desk.event)
        with CaptureQueriesContext(connection) as queries:
            desk.pair()
            changes = read_changes(desk.event, board)
        assert len(changes.tables) == players // 2
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.slow("event")
def test_the_database_counts_the_same_unbeaten_players_as_the_rules(open_event):
    chances = Chances(draw=0.1, double_loss=0.05, walkover=0.15)
    desk = open_event(simulate(61, 2, 3, planned_rounds=6, chances=chances))
    desk.pair()
    desk.enter_all(Outcome.A)
    for table in desk.tables()[:4]:
        desk.enter(table, Outcome.B)
    stage = first_stage(desk.event)
    (play,) = plays_of(desk.event, stage)
    assert unbeaten_in(stage, 3) == set(won_every_match(play.records, 3)) != set()


def test_a_large_events_standings_wait_longer_for_the_rest_of_a_burst(open_event, monkeypatch):
    desks, delays = [running_round(open_event, players, 1) for players in (4, 1000)], []
    monkeypatch.setattr(broker, "is_set_up", lambda: True)
    monkeypatch.setattr(broker, "send", lambda task, row_id, delay=None: delays.append(delay))
    for desk in desks:
        for table in desk.tables()[:2]:
            desk.enter(table)
    assert delays == [0.5, 1]


def test_a_name_that_looks_like_a_blank_stays_text_on_a_card(desk):
    table = desk.tables()[0]
    desk.run(rename_player, table.b.player.id, "100%b <山田> %s")
    html = status_of(Snapshot.read(desk.event), table.a.player.id).html("ja")
    assert "<bdi>100%b &lt;山田&gt; %s</bdi>" in html
    assert f'"now-table">{table.table}</p>' in html
