import json
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlsplit

import pytest
from django.db import connection

from apps.events.callers import Caller
from apps.installation.organizations import issue_token
from apps.live.lane import stream_path
from apps.live.room import PageKind
from apps.pairings.models import PairingJob, Result, Round
from apps.players.private_links import token_of
from tests.support.processes import fetch, running, serving, wait_until

pytestmark = [pytest.mark.server, pytest.mark.slow("process")]

PLAYERS, ROUNDS = 17, 3
# Other processes draw the seeds, so only the database can make them the same for both events.
_FIXED_SEEDS = """
CREATE FUNCTION fixed_seed() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN NEW.seed := NEW.round_number; RETURN NEW; END';
CREATE TRIGGER fixed_seed BEFORE INSERT ON pairings_pairingjob FOR EACH ROW EXECUTE FUNCTION fixed_seed();
"""


def play_through(desk, urls, at_once):
    """Every request goes to every web process at once. Gives each round's tables, and the standings."""
    secret, keys = issue_token(Caller(desk.user), desk.user, "Test")[1], count()

    def send(url, method, path, body, key):
        link = HTTPConnection(urlsplit(url).netloc, timeout=60)
        headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        link.request(method, desk.endpoint(path), json.dumps(body), headers | {"Idempotency-Key": key})
        status = link.getresponse().status
        link.close()
        return status

    def everywhere(method, path, body):
        key = str(next(keys))
        return [partial(send, url, method, path, body, key) for url in urls]

    seated = []
    for number in range(1, ROUNDS + 1):
        assert set(at_once(everywhere("POST", "rounds/", {"number": number, "publish": True}))) == {202}
        wait_until(Round.objects.published().filter(event=desk.event, number=number).exists)
        tables = [table for table in desk.tables() if table.b]
        seated.append([(table.table, *table.names) for table in desk.tables()])
        first = tables[0]
        card = stream_path(
            desk.event.pk, PageKind.PLAYER_STATUS, token_of(desk.event, desk.entry(first.a.player.id))
        )
        for url in urls:
            wait_until(lambda address=url + card, pk=first.id: f"table {pk} " in fetch(address))
        entering = [
            call
            for table in tables
            for call in everywhere(
                "PUT", f"matches/{table.id}/result/", {"result": ("a", "b", "draw")[table.table % 3]}
            )
        ]
        assert set(at_once(entering)) == {200}
    assert PairingJob.objects.filter(stage__event=desk.event, status="done").count() == ROUNDS
    assert Result.objects.filter(match__round__event=desk.event).count() == ROUNDS * (PLAYERS // 2 + 1)
    answers = [json.loads(fetch(url + desk.endpoint("standings/")))["results"] for url in urls]
    assert all(answer == answers[0] for answer in answers)
    return seated, [row | {"player": None} for row in answers[0]]


def number_entries_from(first_entry_id):
    """A draw also follows the order of the ids as text, so they must all have as many digits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval(pg_get_serial_sequence('players_entry', 'id'), %s)", [first_entry_id])


def test_two_web_processes_and_two_workers_give_the_same_event_as_one_of_each(
    open_event, server_variables, at_once, tmp_path, settings
):
    variables = server_variables | {"TORIKUMI_SECRET_KEY": settings.SECRET_KEY}
    urls, outcomes = [], []
    with ExitStack() as processes:
        with connection.cursor() as cursor:
            cursor.execute(_FIXED_SEEDS)
        processes.callback(lambda: connection.cursor().execute("DROP FUNCTION fixed_seed CASCADE"))
        for number in (1, 2):
            processes.enter_context(running("worker", "--concurrency=1", ready="ready.", **variables))
            urls.append(processes.enter_context(serving(tmp_path / str(number), **variables)).url)
            number_entries_from(number * 1_000_000)
            outcomes.append(play_through(open_event(PLAYERS), urls, at_once))
    assert outcomes[0] == outcomes[1]
