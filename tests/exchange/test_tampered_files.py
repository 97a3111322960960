"""`torikumi verify` on an exported event, honest or altered."""

import copy
import json

import pytest

from apps.pairings import end_event
from apps.pairings.amendments import manual_pairing
from apps.rules.audit import audit
from apps.rules.results_file import FileError
from tests.support.exports import close, correct, download, faults_of, parsed, play_out, reports_of
from tests.support.processes import torikumi

RECORD = "torikumi_record"


@pytest.fixture
def mended(open_event):
    desk = open_event(16, planned_rounds=3)
    desk.play(1)
    desk.pair()
    top, *_, bottom = desk.tables()
    desk.run(manual_pairing.swap_players, 2, top.a.player.id, bottom.a.player.id, reason="Siblings")
    close(desk)
    play_out(desk)
    correct(desk, 1)
    desk.run(end_event.finish_event)
    return download(desk)


def swap(*lists):
    for tables in lists:
        tables[0]["a"], tables[1]["a"] = tables[1]["a"], tables[0]["a"]


def recorded(document, index):
    return document[RECORD]["rounds"][index]


def swap_everywhere(document):
    swap(document["rounds"][2], recorded(document, 2)["seats"], document["as_paired"][2]["tables"])


def reseed(document):
    recorded(document, 0)["seed"] = document["as_paired"][0]["seed"] = 1


TAMPERINGS = [
    (lambda d: d["rounds"][0][3].update(result="b"), "but the results give"),
    (lambda d: d["rounds"][0][0].update(result="a"), "that its matches do not show"),
    (lambda d: d["rounds"][2].pop(), "is missing"),
    (lambda d: swap(d["rounds"][2]), "no such seat"),
    (lambda d: swap(d["rounds"][2], recorded(d, 2)["seats"]), "no change is listed"),
    (swap_everywhere, "gives another round"),
    (reseed, "seed 1 gives another round"),
    (lambda d: recorded(d, 0).update(seed=1), "the round's seed"),
    (lambda d: recorded(d, 0)["changes"].clear(), "but the results give"),
    (lambda d: recorded(d, 1)["changes"].clear(), "no change is listed"),
    (lambda d: d["as_paired"][1]["field"][0].update(points=9), "paired on 9 points"),
]


@pytest.mark.slow("event")
def test_each_alteration_is_found(mended):
    assert faults_of(mended) == []
    for tamper, said in TAMPERINGS:
        document = copy.deepcopy(mended)
        tamper(document)
        assert any(said in message for _, message in faults_of(document)), said


@pytest.mark.slow("event")
def test_another_engine_is_judged_but_not_replayed(mended):
    reseed(mended)
    mended["as_paired"][0]["engine"] = "0"
    first = reports_of(mended)[0]
    assert (first.faults, first.is_judged, first.replay) == ([], True, "other_engine")


@pytest.mark.parametrize("key", ["single_bracket", "single_redrawn", "double_bracket", "round_robin"])
def test_other_formats_fail_with_two_players_swapped(open_event, key):
    desk = open_event(8, format=key)
    play_out(desk, most=1)
    document = download(desk)
    swap(document["rounds"][0], recorded(document, 0)["seats"])
    assert {number for number, _ in faults_of(document)} == {1}


@pytest.mark.slow("process")
def test_the_command_names_the_changes_and_fails_an_altered_file(mended, tmp_path):
    def run(*options):
        (file := tmp_path / "event.json").write_text(json.dumps(mended))
        return torikumi("verify", file, *options)

    finished = run()
    assert (finished.returncode, finished.stderr) == (0, "")
    assert f"Round 3: ok, seed {recorded(mended, 2)['seed']} replayed" in finished.stdout
    assert "Round 1, corrected later: table 1 Player" in finished.stdout
    assert "Round 2, changed by hand (bends: " in finished.stdout
    mended[RECORD]["lot_seed"] += 1
    finished = run()
    assert (finished.returncode, "does not have the fingerprint" in finished.stdout) == (1, True)
    mended[RECORD]["lot_seed"] -= 1
    swap_everywhere(mended)
    finished = run("--json")
    assert finished.returncode == 1
    assert [found["replay"] for found in json.loads(finished.stdout)["rounds"]] == ["same", "same", "differs"]
    recorded(mended, 1)["seats"][0]["a"] = "nobody"
    finished = run()
    assert (finished.returncode, f"{RECORD}.rounds[1].seats[0].a" in finished.stderr) == (2, True)


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@pytest.mark.slow("random")
@pytest.mark.parametrize(
    "key", ["swiss", "single_bracket", "single_redrawn", "double_bracket", "round_robin"]
)
def test_a_damaged_record_is_refused_or_judged_but_never_crashes(open_event, key):
    desk = open_event(5, format=key)
    play_out(desk, most=3)
    correct(desk, 1)
    document, verdicts = download(desk), set()
    for holder, place in list(places_in(document[RECORD])):
        kept = holder[place]
        for value in (None, 0, 3, [], document["players"][0]["id"], "final:1:0:1", "single_bracket", "swiss"):
            holder[place] = value
            try:
                results = parsed(document)
            except FileError:
                verdicts.add("refused")
            else:
                results.standings()
                verdicts.add(all(part.passed for part in audit(results)))
        holder[place] = kept
    assert verdicts == {"refused", True, False}
