"""The short fault runs. `python3 scripts/faults.py` tries every part at every moment."""

import zipfile

import pytest

from tests.server.faults.runs import Moment, Strike, event_on
from tests.support.processes import torikumi, wait_until

pytestmark = [pytest.mark.server, pytest.mark.slow("process")]


@pytest.fixture(scope="module")
def laptop():
    with event_on(server=False, players=25, rounds=5, seed=1) as run:
        yield run


@pytest.fixture(scope="module")
def server():
    with event_on(server=True, players=25, rounds=9, seed=1) as run:
        yield run


@pytest.mark.parametrize("moment", [Moment.RESULTS, Moment.SAVING])
def test_a_laptop_that_is_killed_loses_nothing_and_goes_on(laptop, moment):
    laptop.play_round(Strike("web", moment))
    assert len(laptop.hall.acknowledged) == 12 * laptop.number


def test_a_running_laptop_backs_itself_up_and_refuses_a_restore(laptop):
    def automatic():
        return set((laptop.stack.folder / "backups").glob("auto-*.zip"))

    earlier = automatic()
    laptop.play_round()
    made = max(wait_until(lambda: automatic() - earlier, seconds=120))
    assert zipfile.ZipFile(made).testzip() is None
    refused = torikumi("restore", made, "--data-dir", laptop.stack.folder)
    assert (refused.returncode, "Stop it, then restore" in refused.stderr) == (2, True)
    laptop.audit()


def test_the_audit_sees_a_changed_result(laptop):
    """The control: it shows that the runs can fail."""
    laptop.play_round()
    swap = (
        "UPDATE pairings_result SET outcome = CASE outcome WHEN 'a' THEN 'b' ELSE 'a' END WHERE match_id = 1"
    )
    laptop.stack.rows(swap)
    with pytest.raises(AssertionError, match="a result is lost, changed or doubled"):
        laptop.audit()
    laptop.stack.rows(swap)


@pytest.mark.parametrize(
    ("part", "moment"),
    [
        ("web", Moment.RESULTS),
        ("worker", Moment.SAVING),
        ("redis", Moment.QUEUED),
        ("redis", Moment.BEFORE),
        ("postgres", Moment.RESULTS),
        ("postgres", Moment.SAVING),
    ],
)
def test_a_server_loses_nothing_and_goes_on_when_a_part_is_killed(server, part, moment):
    server.play_round(Strike(part, moment))
    assert len(server.hall.acknowledged) == 12 * server.number
