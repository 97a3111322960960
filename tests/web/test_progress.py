import pytest
from django.urls import reverse

from apps.desk import list_import
from apps.desk.list_uploads import keep_upload
from apps.infra import broker, progress
from apps.infra.progress import Phase
from apps.pairings import jobs
from apps.web.organizer.console import main_page
from scripts.services import free_port

KEY = "0123456789abcdef" * 2


def test_an_import_tells_whoever_holds_its_key_how_far_it_has_got(open_event, monkeypatch):
    desk, told, add_entries = open_event(), [], list_import.add_entries
    address = reverse("preview-list", args=[desk.slug, keep_upload(desk.event, b"name\nAnn\nBo\n")])
    client = desk.browser()
    client.cookies["work"] = KEY

    def ask(key=KEY):
        return client.get(address, headers={"X-Work": key, "Accept-Language": "ja"}).json()

    def adding(*args, **kwargs):
        told.append(progress.reading_of(KEY))
        return add_entries(*args, **kwargs)

    monkeypatch.setattr(list_import, "add_entries", adding)
    assert client.post(address).status_code == 302
    assert [(reading.phase, reading.share, reading.has_ended) for reading in told] == [
        (Phase.SAVING, 2 / 3, False)
    ]
    assert ask() == {"text": "(3/3) 保存しています…", "share": 1, "ended": True}
    assert ask("f" * 32) == {}


def counted(key):
    with progress.tracking_progress(key, Phase.READING, Phase.SAVING):
        progress.note(Phase.SAVING, 2500, 10_000)
        progress.note(Phase.READING)  # left behind
        progress.note(Phase.WRITING)  # no part of this work
        return progress.reading_of(key)


def test_a_meter_counts_within_a_phase_and_never_goes_back():
    assert (counted("a").text, counted("a").share) == ("(2/2) Saving… 2,500 / 10,000", 0.625)


@pytest.mark.server
def test_with_redis_other_processes_can_read_a_meter(settings, redis_url):
    settings.CELERY_BROKER_URL = redis_url
    assert counted("b").done == 2500
    progress._store.cache_clear()  # as in a process that has never heard of it
    assert progress.reading_of("b").has_ended


def test_work_goes_on_when_redis_is_gone(settings):
    settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{free_port()}/0"
    assert counted("c") is None


def test_the_console_follows_a_pairing_that_a_worker_has(open_event, monkeypatch):
    desk = open_event(4)
    monkeypatch.setattr(broker, "send", lambda *args, **kwargs: True)
    job, client = desk.pair()["job"], desk.browser()
    page = client.get(desk.page("console/"))
    assert 'id="pairing-meter"' in page.text
    with progress.tracking_progress(f"pairing-{job}", Phase.READING, Phase.PAIRING, Phase.SAVING):
        progress.note(Phase.PAIRING)
        patch = client.get(desk.page("console/changes/"), {"seen": str(page.context["seen"])})
    assert "(2/3) Pairing, and checking the tables…" in patch.text
    assert '<progress value="33"' in patch.text


@pytest.mark.parametrize("publish", [True, False])
def test_a_console_that_a_worker_overtakes_needs_no_second_load(open_event, monkeypatch, publish):
    desk, progress_of = open_event(4), main_page.progress_of
    monkeypatch.setattr(broker, "send", lambda *args, **kwargs: True)
    job, client = desk.pair(publish)["job"], desk.browser()

    def once_the_worker_is_done(event):
        jobs.run_job(job)
        return progress_of(event)

    monkeypatch.setattr(main_page, "progress_of", once_the_worker_is_done)
    page = client.get(desk.page("console/"))
    assert len(page.context["tables"]) == 2
    assert client.get(desk.page("console/changes/"), {"seen": str(page.context["seen"])}).status_code == 204
