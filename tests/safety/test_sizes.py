"""What is too large or too many is refused, before the work that it would cost."""

import gzip
import io
import json
import socket
import struct
import zipfile
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPResponse

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from apps.auditlog.sentences import SENTENCES
from apps.cards.files import read_card_file
from apps.cards.models import CardPool
from apps.events import quotas
from apps.events.callers import Caller
from apps.events.models import LogEntry
from apps.exchange import limits
from apps.exchange.event_file import row_parser
from apps.live import request_bodies
from apps.pairings.scores import self_reports
from apps.pairings.settings.services import create_event
from apps.players.announcements import announce
from apps.players.entry_lists import read_entry_list, workbooks
from apps.rules.errors import RulesError
from apps.rules.profiles import PROFILES
from tests.decklists.decks import make_pool
from tests.exchange.events import exported
from tests.players.entry_lists.test_workbooks import archive, ods, saved, workbook
from tests.support.desk import next_week

MB = 1024**2
FILE = "multipart/form-data; boundary=x"
READERS = [read_entry_list, lambda content: read_card_file(content, PROFILES["acg"].decks)]


class Unread(io.BytesIO):
    def read(self, *_):
        raise AssertionError("The body was read")

    readline = read


def claiming(client, address, size, kind):
    return client.generic("POST", address, CONTENT_TYPE=kind, CONTENT_LENGTH=size, **{"wsgi.input": Unread()})


def test_a_body_over_its_routes_limit_is_refused_unread(desk):
    make_pool(desk)
    pool, browser, api = CardPool.objects.get().pk, desk.browser(), desk.api()
    for address, size, limit in [
        (desk.page("enter/"), 3 * MB, "2.5 MB"),
        ("/accounts/login/", 3 * MB, "2.5 MB"),
        (desk.page("console/desk/list/"), 13 * MB, "10 MB"),
        (f"/cards/pools/{pool}/import/", 13 * MB, "10 MB"),
        (desk.own_page("Player 001") + "deck/edit/", 13 * MB, "10 MB"),
        ("/events/import/", 120 * MB, "96 MB"),
    ]:
        refused = claiming(browser, address, size, FILE)
        assert (refused.status_code, limit in refused.text) == (413, True), address
        assert (f'href="{address}">Choose another file' in refused.text) == (limit != "2.5 MB"), address
    for address, size in [
        (desk.endpoint("players/"), 5 * MB + 1),
        (desk.endpoint("desk/lists/"), 10 * MB + 1),
        (f"/api/v1/card-pools/{pool}/import/", 10 * MB + 1),
        ("/api/v1/imports/", 96 * MB + 1),
    ]:
        refused = claiming(api, address, size, "application/json")
        assert (refused.status_code, "larger than" in refused.json()["detail"]) == (400, True), address


def test_a_strangers_large_upload_is_not_read(desk):
    stranger = Client(enforce_csrf_checks=True)
    stranger.cookies["csrftoken"] = "a" * 32
    assert claiming(stranger, "/events/import/", 90 * MB, FILE).url.startswith("/accounts/login/")
    assert claiming(stranger, "/api/v1/imports/", 90 * MB, "application/json").status_code == 401
    assert claiming(stranger, "/p/1.1.guessed/deck/edit/", 9 * MB, FILE).status_code == 404


def test_the_api_takes_a_body_of_5_mb(open_event):
    desk, body = open_event(), json.dumps({"players": [{"name": "Otter"}]})
    answer = desk.api().post(desk.endpoint("players/"), body.ljust(5 * MB), content_type="application/json")
    assert (answer.status_code, desk.event.entries.get().name) == (201, "Otter")


@pytest.mark.slow("large", keep_first=True)
@pytest.mark.parametrize(
    ("item", "count", "pack"),
    [
        (b"[],", 4_000_000, bytes),
        (b'"ab",', 9_000_000, lambda content: gzip.compress(content, 1)),
        (b'{"a":{}},', 3_000_000, lambda content: b'{"format":"torikumi-event/2","parts":' + content + b"}"),
    ],
    ids=["results file", "event file", "unpacked event file"],
)
def test_a_file_of_very_many_small_values_is_refused_unparsed(open_event, monkeypatch, item, count, pack):
    desk, content, loads = open_event(), pack(b"[" + item * count + b"0]"), json.loads
    monkeypatch.setattr(row_parser, "parse", lambda _: pytest.fail("Parsed"))
    monkeypatch.setattr(
        json, "loads", lambda text, **more: loads(text, **more) if len(text) < MB else pytest.fail("Parsed")
    )
    by_api = desk.api().post("/api/v1/imports/", content, content_type="application/octet-stream")
    by_page = desk.browser().post("/events/import/", {"file": SimpleUploadedFile("a.json", content)})
    assert by_api.status_code == 400
    assert all("too large to import" in answer.text for answer in (by_api, by_page))


def test_only_one_file_is_imported_at_a_time(desk, monkeypatch):
    monkeypatch.setattr(limits, "_PATIENCE_SECONDS", 0)
    api, content = desk.api(), exported(desk)

    def upload(content):
        return api.post("/api/v1/imports/", content, content_type="application/gzip")

    with limits.one_import_at_a_time():
        assert upload(content).json()["code"] == "import_running"
    assert [upload(given).status_code for given in (content[:-9], content)] == [400, 201]


def begin_post(lane, address, size, start=b""):
    line = socket.create_connection(("127.0.0.1", lane.port), timeout=60)
    head = f"POST {address} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    line.sendall(f"{head}Content-Length: {size}\r\n\r\n".encode() + start)
    return line


def status_on(line):
    with closing(line), closing(HTTPResponse(line)) as answer:
        answer.begin()
        return answer.status


def test_the_server_answers_a_vast_body_without_waiting_for_it(lane, desk):
    assert status_on(begin_post(lane, desk.page("enter/"), 10**12)) == 413
    assert status_on(begin_post(lane, desk.endpoint("entries/"), 10**12)) == 400


def test_phones_that_stall_hold_no_thread_and_half_a_body_is_never_used(lane, desk, monkeypatch):
    stalled = [begin_post(lane, desk.endpoint("entries/"), 100, b"{}") for _ in range(12)]
    assert lane.get(desk.endpoint()).status == 200
    for line in stalled:
        line.close()
    monkeypatch.setattr(request_bodies, "SILENCE_SECONDS", 0.05)
    assert status_on(begin_post(lane, desk.endpoint("entries/"), 100, b"{}")) == 408
    assert lane.rendered == [desk.endpoint()]


def test_a_body_sent_in_chunks_is_read_up_to_the_limit(lane, open_event):
    desk = open_event()

    def status_for(chunks):
        with closing(HTTPConnection("127.0.0.1", lane.port, timeout=60)) as line:
            line.request("POST", desk.endpoint("entries/"), chunks, {"Content-Type": "application/json"})
            return line.getresponse().status

    assert (
        status_for(iter([b'{"name": "Otter", "agrees_to_rules": true,', b'"agrees_to_name": true}'])) == 201
    )
    assert status_for(b" " * MB for _ in range(6)) == 411


def understating(content):
    """The archive's one member claims to hold 100 bytes."""
    forged = bytearray(content)
    struct.pack_into("<I", forged, 22, 100)
    struct.pack_into("<I", forged, content.rindex(b"PK\x01\x02") + 24, 100)
    return bytes(forged)


@pytest.fixture(scope="module")
def bomb():
    return archive({"xl/sharedStrings.xml": bytes(workbooks.MAX_UNPACKED_BYTES + MB)})


@pytest.mark.parametrize("read", READERS, ids=["entries", "cards"])
def test_a_small_workbook_that_unpacks_to_a_vast_one_is_never_opened(read, bomb, monkeypatch):
    monkeypatch.setattr(workbooks, "_run", lambda _: pytest.fail("It was opened"))
    many_parts = archive({f"xl/{number}": b"" for number in range(workbooks.MAX_MEMBERS + 1)})
    for content in (bomb, understating(bomb), many_parts):
        assert len(content) < MB
        with pytest.raises(RulesError, match=r"once unpacked|more than 10 MB"):
            read(content)


@pytest.mark.parametrize("read", READERS, ids=["entries", "cards"])
def test_a_workbook_that_claims_a_vast_sheet_is_refused_or_read_for_what_it_holds(read):
    book = workbook(List=[["Name"], ["Ann"]])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as honest:
        parts = {name: honest.read(name).replace(b"A1:A2", b"A1:XFD1048576") for name in honest.namelist()}
    assert "Ann" in str(read(archive(parts)))
    book["List"]["XFD1048576"] = "x"
    for content in (saved(book), ods("x", repeated=1_000_000)):
        with pytest.raises(RulesError):
            read(content)


def test_a_list_that_is_too_long_is_counted_before_its_items_are_judged(desk):
    api = desk.api()
    for address, body, most in [
        (desk.endpoint("players/"), {"players": [0] * 100_001}, 20_000),
        (desk.endpoint("rounds/1/rearrange/"), {"makes": [["x"] * 50_000]}, 2),
        ("/api/v1/card-formats/", {"banned": [None] * 20_001}, 20_000),
    ]:
        (field,) = body
        assert api.post(address, body).json()["fields"] == {
            field: [f"Ensure this field has no more than {most} elements."]
        }
    assert len(api.post(desk.endpoint("players/"), dict.fromkeys(range(5000))).json()["fields"]) == 20


def log_many(count, kind, **scope):
    LogEntry.objects.bulk_create(LogEntry(kind=kind, audience="staff", **scope) for _ in range(count))


def test_the_announcement_past_the_limit_is_refused_and_play_goes_on(desk, open_event):
    log_many(1999, "announcement.made", event=desk.event)
    desk.run(announce, "The last")
    with desk.refuses(quotas.OverLimit, "at most 2,000"):
        desk.run(announce, "One more")
    desk.enter_all()
    assert open_event().run(announce, "Elsewhere").changed


def test_an_organization_makes_a_thousand_events_a_day(open_event):
    desk = open_event()
    organization, values = desk.event.organization, {"name": "More", "date": next_week()}
    log_many(999, "event.imported", organization=organization)
    with desk.refuses(quotas.OverLimit, "1,000 a day"):
        create_event(Caller(desk.user), organization, values)
    LogEntry.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert create_event(Caller(desk.user), organization, values).changed


def test_every_quota_of_an_event_counts_a_kind_of_log_entry_that_exists():
    assert {kind for quota in quotas.IN_AN_EVENT for kind in quota.kinds} <= set(SENTENCES)


@pytest.mark.parametrize(("thing", "most"), [("pool", 100), ("format", 200)])
def test_an_organization_makes_only_so_many_card_pools_and_formats_a_day(open_event, thing, most):
    desk = open_event()
    log_many(most - 1, f"card_{thing}_created", organization=desk.event.organization)
    made = [desk.api().post(f"/api/v1/card-{thing}s/", {"game": "acg", "name": name}) for name in "AB"]
    assert [answer.status_code for answer in made] == [201, 409]


def test_a_player_cannot_change_a_report_for_ever_or_use_up_the_opponents(desk, monkeypatch):
    monkeypatch.setattr(self_reports, "MAX_REPORTS_A_SEAT", 2)
    table = desk.tables()[0]
    fickle, opponent = table.entry_ids
    for outcome in ("win", "loss"):
        desk.as_player(fickle, self_reports.report_result, table.id, outcome)
    with desk.refuses(match="many times"):
        desk.as_player(fickle, self_reports.report_result, table.id, "win")
    desk.as_player(opponent, self_reports.report_result, table.id, "win")
    assert desk.tables()[0].outcome
