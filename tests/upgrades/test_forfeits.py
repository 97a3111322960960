"""Release 0.1.0 patched a match's result for a penalty. What it stored must go on by the derived rule."""

from pathlib import Path

import pytest
from django.core.management import call_command

from apps.events.models import Event
from apps.installation.backups import archive, restoring
from apps.pairings.migrations._played import convert
from apps.penalties.models import Penalty
from apps.rules.match_formats import GameScore
from tests.exchange.events import imported
from tests.support.databases import new_installation
from tests.support.desk import Desk
from tests.support.judging import rescind
from tests.upgrades import files

EVENT_FILE = Path(__file__).parents[1] / "exchange/stored/version-1-penalties.torikumi"


@pytest.fixture(params=["database", "event file"])
def judged(request, transactional_db, settings, tmp_path):
    if request.param == "event file":
        yield imported(EVENT_FILE.read_bytes())
        return
    with (
        new_installation(settings, tmp_path),
        archive.read_backup(files.STORED / "database-0.1.0.zip") as backup,
    ):
        restoring.restore(backup)
        call_command("migrate", verbosity=0)
        event = Event.objects.get(name="Strict night")
        yield Desk(event.slug, event.organization.memberships.get().user)


@pytest.mark.slow("migration")
def test_stored_penalties_keep_their_results_and_can_be_rescinded(judged):
    def rescinded(name, number=3):
        penalty = Penalty.objects.in_force().get(event=judged.event, entry__name=name)
        remainders = rescind(judged, penalty)
        return remainders, judged.match_of(name, number).outcome, judged.match_of(name, number).score

    assert [table.outcome for table in judged.tables()] == ["a", "b", "b", None, "b", None, "a", "bye"]
    assert rescinded("E") == ([], "a", (2, 1, 0))  # a match loss after the result
    assert rescinded("A") == ([], "a", (2, 0, 0))  # a carried game loss, counted in the score
    assert rescinded("I") == ([], None, None)  # a game loss at 1–1
    assert rescinded("B") == ([], None, None)  # a disqualification
    assert rescinded("K", 1) == ([], "a", (2, 0, 0))  # a match loss after the result, two rounds ago
    with judged.refuses(match="Both players lost a game"):
        judged.enter(judged.match_of("L"), None, GameScore(2, 1))
    judged.enter_all()
    judged.type_round("J A")
    assert judged.match_of("J").is_forfeit  # a loss that was waiting


def test_a_stored_score_loses_the_games_that_earlier_penalties_awarded():
    loss = {"is_match": False, "match": 1, "replaced": None, "voided_at": None}
    forfeits = [
        loss | {"id": 1, "entry": 10, "step": 1, "score": None},
        loss | {"id": 2, "entry": 11, "step": 2, "score": [0, 1, 0]},
    ]
    seats = [{"match": 1, "entry": 10 + position, "position": position} for position in (0, 1)]
    assert convert(forfeits, seats, [], []) == ({}, {2: [0, 0, 0]})
