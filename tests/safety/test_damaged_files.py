"""Real files with damage, through the endpoint that reads and stores them: never a crash."""

import io
import json
import zipfile
from functools import partial
from pathlib import Path
from random import Random

import pytest

from apps.cards.models import CardPool
from apps.rules.results_file import results_to_json
from tests.api.calls import own_address
from tests.decklists.decks import ACG_LIST, make_pool
from tests.players.entry_lists.reading import SAMPLES
from tests.players.entry_lists.test_workbooks import archive, ods, saved, workbook
from tests.rules.notation import event
from tests.rules.test_community_file import document, match, seat
from tests.safety.world import EFFORT, JUNK_TEXT, JUNK_VALUES, SEED

COMMUNITY = document([match(seat(1, 6, 3, 3), seat(2, 0, 0, 0)), match(seat(3, 6), seat(None))], players=3)
CARDS = {"data": [{"title": "Fox", "code": "1", "deck_limit": 3, "type_code": "ice", "keywords": "a - b"}]}


def with_junk(value, chance):
    if isinstance(value, dict) and value and chance.random() < 0.95:
        key = chance.choice(list(value))
        return value | {key: with_junk(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.9:
        at = chance.randrange(len(value))
        return [*value[:at], with_junk(value[at], chance), *value[at + 1 :]]
    return chance.choice(JUNK_VALUES)


def damaged(content, chance):
    if not isinstance(content, bytes):
        return json.dumps(with_junk(content, chance)).encode()
    if content.startswith(b"PK") and chance.random() < 0.5:  # a sound archive of damaged parts
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            parts = {name: packed.read(name) for name in packed.namelist()}
        name = chance.choice([name for name in parts if name.endswith(("sheet1.xml", "content.xml"))])
        return archive(parts | {name: damaged(parts[name], chance)})
    at = chance.randrange(len(content))
    junk = chance.choice([chance.randbytes(4), b"\xff" * 4, chance.choice(JUNK_TEXT).encode()])
    return content[:at] + junk + content[at + chance.choice([0, len(junk), len(content)]) :]


@pytest.mark.slow("random", keep_first=True)
@pytest.mark.parametrize("reader", ["entries", "cards", "results", "community", "deck"])
def test_no_damage_to_a_file_is_a_server_error(trial, open_event, reader):
    desk, chance = open_event(1), Random(SEED)
    make_pool(desk)
    api, rows = desk.api(), [["Name", "Type"], ["Ann", 7], ["Bo", 1.5]]
    api.raise_request_exception = False
    books = [saved(workbook(List=rows)), ods("Name", "Ann"), (SAMPLES / "excel-97.xls").read_bytes()]
    method, address, files = {
        "entries": (
            "POST",
            desk.endpoint("desk/lists/"),
            [*books, *map(Path.read_bytes, sorted(SAMPLES.glob("*.csv")))],
        ),
        "cards": (
            "POST",
            f"/api/v1/card-pools/{CardPool.objects.get().pk}/import/",
            [*books[:1], CARDS, CARDS, b"name,type\nFox,x\n"],
        ),
        "results": ("POST", "/api/v1/imports/", [results_to_json(event("ABC", "A>B C"))]),
        "community": ("POST", "/api/v1/imports/", [COMMUNITY]),
        "deck": ("PUT", own_address(desk, "Player 001") + "deck-list/", [ACG_LIST.encode()]),
    }[reader]
    for _ in range(15 * EFFORT):
        content = damaged(chance.choice(files), chance)
        if reader == "deck":
            content = json.dumps({"texts": {"deck": content.decode(errors="replace")}})
        trial.send(reader, content, partial(api.generic, method, address, content, "application/json"))
    assert not trial.faults, trial.report()
    assert trial.accepted == {reader}, trial.statuses
