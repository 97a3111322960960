"""What still answers while every query hangs."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

from django.core.wsgi import get_wsgi_application
from django.db.backends.utils import CursorWrapper

from apps.live import thread_pools
from apps.live.lane import Lane
from tests.live.server import hosted
from tests.support.processes import wait_until


def get(port, path):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as line:
        line.request("GET", path)
        answer = line.getresponse()
        return answer.status, answer.read().decode()


def test_a_frozen_database_hangs_no_file_or_health_check_and_new_requests_are_told(
    transactional_db, monkeypatch
):
    thawed, waiting, execute = threading.Event(), [], CursorWrapper.execute

    def hang(*arguments):
        waiting.append(1)
        thawed.wait(60)
        return execute(*arguments)

    monkeypatch.setattr(CursorWrapper, "execute", hang)
    with (
        hosted(Lane(thread_pools.ThreadPools(get_wsgi_application()))) as port,
        ThreadPoolExecutor(8) as phones,
    ):
        try:
            stuck = [phones.submit(get, port, "/api/v1/events/none/") for _ in range(thread_pools.THREADS)]
            wait_until(lambda: len(waiting) == thread_pools.THREADS)
            with monkeypatch.context() as impatient:
                impatient.setattr(thread_pools, "HEALTH_SECONDS", 0.05)
                impatient.setattr(thread_pools, "STUCK_SECONDS", 0)
                for _ in range(3):
                    assert get(port, "/healthz") == (503, '{"status": "no database"}')
                assert get(port, "/static/css/torikumi.css")[0] == 200
                status, text = get(port, "/")
                assert (status, "nothing was saved" in text) == (503, True)
                assert json.loads(get(port, "/api/v1/events/")[1])["code"] == "unavailable"
        finally:
            thawed.set()
        assert {request.result()[0] for request in stuck} == {404}
        assert [get(port, path)[0] for path in ("/healthz", "/api/v1/events/none/")] == [200, 404]


def test_phones_that_stop_reading_an_answer_do_not_make_the_server_look_stuck(monkeypatch):
    monkeypatch.setattr(thread_pools, "STUCK_SECONDS", 0)
    answered = []

    def page(environ, start_response):
        start_response("200 OK", [])
        yield b"page"
        answered.append(1)

    async def run():
        pools, statuses = thread_pools.ThreadPools(page), []
        scope = {"type": "http", "method": "GET", "path": "/", "query_string": b"", "http_version": "1.1"}

        async def stall(_):
            await asyncio.Event().wait()

        async def read(message):
            statuses.append(message.get("status"))

        stalled = [asyncio.create_task(pools(scope, None, stall)) for _ in range(thread_pools.THREADS)]
        await asyncio.to_thread(wait_until, lambda: len(answered) == thread_pools.THREADS)
        await asyncio.sleep(0.05)  # for the threads to return
        await pools(scope, None, read)
        for task in stalled:
            task.cancel()
        return statuses[0]

    assert asyncio.run(run()) == 200
