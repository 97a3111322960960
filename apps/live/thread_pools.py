"""Runs Django on threads, so that a database that hangs takes no static file or health check with it."""

import asyncio
import json
import threading
import time
from collections.abc import Iterator, MutableMapping
from contextlib import closing
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.utils import translation
from django.utils.translation import gettext

from apps.live import asgi

THREADS = 8
HEALTH_SECONDS = 5.0
STUCK_SECONDS = 30.0  # longer than a write waits for SQLite

_JSON = (b"content-type", b"application/json")
_TEXT = (b"content-type", b"text/plain; charset=utf-8")


class ThreadPools:
    def __init__(self, wsgi: Any) -> None:
        self._pages, self._files, self._health = (
            cast(asgi.Application, WSGIMiddleware(application, workers=count))
            for application, count in ((self._serve_page, THREADS), (wsgi, 2), (wsgi, 2))
        )
        # Only those that exist: the page for a missing one reads the database.
        self._file_paths = {
            settings.STATIC_URL + path.replace("\\", "/")
            for finder in get_finders()
            for path, _ in finder.list([])
        }
        self._wsgi = wsgi
        self._busy_since: dict[int, float] = {}  # by thread

    async def __call__(self, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
        if scope.get("path") in self._file_paths:
            await self._files(scope, receive, send)
        elif scope.get("path") == "/healthz":
            await self._check_health(scope, receive, send)
        elif scope["type"] == "http" and self._is_stuck():
            await _say_stuck(scope, send)
        else:
            await self._pages(scope, receive, send)

    def _is_stuck(self) -> bool:
        starts = list(self._busy_since.values())
        return len(starts) >= THREADS and time.monotonic() - max(starts) > STUCK_SECONDS

    def _serve_page(self, environ: Any, start_response: Any) -> Iterator[bytes]:
        """Timed on its thread. An answer that waits for a slow phone to read it may hold none."""
        thread = threading.get_ident()
        self._busy_since[thread] = time.monotonic()
        try:
            with closing(self._wsgi(environ, start_response)) as response:
                yield from response
        finally:
            del self._busy_since[thread]

    async def _check_health(self, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
        """A query has no time limit of its own. Every other check has a shorter one than this."""
        messages: list[MutableMapping[str, Any]] = []

        async def collect(message: MutableMapping[str, Any]) -> None:
            messages.append(message)

        try:
            async with asyncio.timeout(HEALTH_SECONDS):
                await self._health(scope, receive, collect)
        except TimeoutError:
            return await asgi.answer(send, 503, b'{"status": "no database"}', [_JSON])
        for message in messages:
            await send(message)


async def _say_stuck(scope: asgi.Scope, send: asgi.Send) -> None:
    """In every language, since Django is not there to choose one."""
    texts = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            texts.append(gettext("The server is not responding, so nothing was saved. Try again shortly."))
    kind, body = _TEXT, "\n".join(texts)
    if scope["path"].startswith("/api/"):
        kind, body = _JSON, json.dumps({"code": "unavailable", "detail": " ".join(texts), "fields": {}})
    await asgi.answer(send, 503, body.encode(), [kind, (b"retry-after", b"10")])
