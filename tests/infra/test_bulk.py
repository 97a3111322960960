import datetime

import pytest
from django.db import connection
from django.utils import timezone

from apps.desk import list_import
from apps.infra.bulk import insert_objects, insert_rows
from apps.pairings.models import Match, Result
from apps.players.entry_lists import read_entry_list
from apps.players.models import Entry, Person

AWKWARD = ["007", "null", "[1]", '{"a": 1}', 'O\'Neil "%s" \\u0000 \\', "𠮷田🀄", "1e3", " x "]


def test_text_and_moments_come_back_as_they_went_in(open_event):
    event, moment = open_event().event, timezone.now().replace(microsecond=123456)
    moments = [None, moment, moment.astimezone(datetime.timezone(datetime.timedelta(hours=9)))] * 3
    Person.objects.create(organization=event.organization, name="Gone").delete()  # its id is not used again
    people = insert_rows(Person, [{"organization_id": event.organization_id, "name": n} for n in AWKWARD])
    assert [Person.objects.get(pk=pk).name for pk in people] == AWKWARD

    entries = insert_objects(
        [
            Entry(event=event, person_id=person, number=number, name=name, dropped_at=at, seed=number or None)
            for number, (person, name, at) in enumerate(zip(people, AWKWARD, moments, strict=False))
        ]
    )
    for entry in entries:
        [stored] = Entry.objects.filter(pk=entry.pk).values()
        assert stored == {name: getattr(entry, name) for name in stored}
    assert Entry.objects.filter(dropped_at=moment).count() == 5


def test_json_is_stored_as_json_and_none_as_null(desk):
    first, second = (table.id for table in desk.tables())
    rows = [{"match_id": first, "points": [3, 0]}, {"match_id": second, "points": None}]
    ids = insert_rows(Result, [row | {"outcome": "a", "is_forfeit": row["points"] is None} for row in rows])
    assert Result.objects.get(points=[3, 0], is_forfeit=False).pk == ids[0]
    assert Result.objects.get(points__isnull=True, is_forfeit=True).pk == ids[1]
    with pytest.raises(TypeError, match="round"):
        insert_rows(Match, [{"round": 1}])


@pytest.mark.parametrize("meanwhile", [[], ["Bo"]])
def test_a_list_is_matched_before_the_gate_and_again_only_if_someone_entered(
    open_event, monkeypatch, meanwhile
):
    desk, held, match_rows = open_event(), [], list_import.match_rows

    def matching(event, rows):
        held.append(connection.in_atomic_block)
        lines = match_rows(event, rows)
        if meanwhile and len(held) == 1:
            desk.add(*meanwhile)
        return lines

    monkeypatch.setattr(list_import, "match_rows", matching)
    rows = read_entry_list(b"name\nAnn\nBo\n").rows
    receipt = desk.run(list_import.import_list, rows, {}, key="once")
    assert held == [False] + [True] * len(meanwhile)
    again = desk.run(list_import.import_list, rows, {}, key="once")
    assert (again.replayed, again.subject) == (True, receipt.subject)
    assert sorted(desk.event.entries.values_list("name", flat=True)) == ["Ann", "Bo"]
