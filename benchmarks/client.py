"""Requests as a console, a program or a phone sends them. Any error ends the benchmark."""

import gzip
import json
import re
import secrets
import time
from html import unescape
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlencode

_PATIENCE_SECONDS = 300
_SEEN = re.compile(r'id="seen" name="seen" value="([^"]*)"')


class Staff(NamedTuple):
    token: str
    session: str


class Answer(NamedTuple):
    text: str
    seconds: float


def request(port: int, method: str, path: str, body: str | None, headers: dict[str, str]) -> Answer:
    link = HTTPConnection("127.0.0.1", port, timeout=_PATIENCE_SECONDS)
    try:
        started = time.perf_counter()
        link.request(method, path, body and body.encode(), {"Accept-Encoding": "gzip"} | headers)
        response = link.getresponse()
        content = response.read()
        seconds = time.perf_counter() - started
    finally:
        link.close()
    text = (gzip.decompress(content) if response.getheader("Content-Encoding") else content).decode()
    if response.status >= 300:
        raise RuntimeError(f"{method} {path} was answered with {response.status}: {text[:300]}")
    return Answer(text, seconds)


def call(port: int, method: str, path: str, body: Any = None, staff: Staff | None = None) -> Answer:
    headers = {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex(16)}
    if staff:
        headers["Authorization"] = f"Bearer {staff.token}"
    return request(port, method, f"/api/v1/{path}", None if body is None else json.dumps(body), headers)


class Desk:
    """One event's scorekeeper, by the API or at the console."""

    def __init__(self, port: int, staff: Staff, slug: str) -> None:
        self._port, self._staff, self._slug = port, staff, slug
        self._csrf, self._seen = secrets.token_hex(16), ""
        self._cookies = {"Cookie": f"sessionid={staff.session}; csrftoken={self._csrf}"}

    def call(self, method: str, path: str, body: Any = None) -> Answer:
        return call(self._port, method, f"events/{self._slug}/{path}", body, self._staff)

    def turn_round(self, number: int) -> None:
        """Closes the running round, and has the next paired and published."""
        self.call("POST", "rounds/", {"number": number, "publish": True})

    def put(self, match_id: int) -> float:
        return self.call("PUT", f"matches/{match_id}/result/", {"result": "a", "version": 0}).seconds

    def open_console(self) -> None:
        self._note_seen(request(self._port, "GET", f"/e/{self._slug}/console/", None, self._cookies))

    def tap(self, match_id: int) -> float:
        """One tap on an open console, which is answered with the rows and counts that have changed."""
        form = {"pick": "a", "version": 0, "seen": self._seen, "key": secrets.token_hex(16)}
        headers = self._cookies | {
            "Content-Type": "application/x-www-form-urlencoded",
            "HX-Request": "true",
            "X-CSRFToken": self._csrf,
        }
        path = f"/e/{self._slug}/console/matches/{match_id}/result/"
        answer = request(self._port, "POST", path, urlencode(form), headers)
        self._note_seen(answer)
        return answer.seconds

    def _note_seen(self, answer: Answer) -> None:
        if (seen := _SEEN.search(answer.text)) is None:
            raise RuntimeError("The console did not say how far it has got.")
        self._seen = unescape(seen[1])
