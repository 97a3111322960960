"""The people at the event. They send a request again until it is answered, and never once it was."""

import json
import secrets
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from tests.support.processes import wait_until

PATIENCE_SECONDS = 180


class Hall:
    def __init__(self, port, token, players, rounds):
        self._port, self._token, self._prefix = port, token, ""
        self.acknowledged = {}  # each match's result
        self.failures = []  # when each was sent, when it failed, and why
        self.is_closed = False
        event = {"name": "Faults", "date": time.strftime("%Y-%m-%d"), "planned_rounds": rounds}
        self.slug = self.ask("POST", "events/", event)["slug"]
        self._prefix = f"events/{self.slug}/"
        entered = self.ask("POST", "players/", {"players": [{"name": f"選手 {n}"} for n in range(players)]})
        self.players = sorted(row["id"] for row in entered["results"])
        self._card, token = "", self.ask("GET", f"players/{self.players[0]}/link/")["token"]
        stream = f"/live/{token.partition('.')[0]}/card/?lang=en&key={token}"
        threading.Thread(target=self._keep_listening, args=[stream], daemon=True).start()

    def ask(self, method, path, body=None, missing_is_none=False):
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "Idempotency-Key": secrets.token_hex(16),
        }
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (sent_at := time.monotonic()) < deadline and not self.is_closed:
            try:
                with self._connection() as connection:
                    connection.request(
                        method, f"/api/v1/{self._prefix}{path}", body and json.dumps(body), headers
                    )
                    status, text = (response := connection.getresponse()).status, response.read()
            except (OSError, HTTPException) as error:
                status, text = 599, repr(error)
            if status == 404 and missing_is_none:
                return None
            if status < 500:
                assert status < 300, f"{method} {path} was refused with {status}: {text}"
                return json.loads(text)
            self.failures.append((sent_at, time.monotonic(), f"{method} {path}: {status}"))
            time.sleep(0.2)
        raise AssertionError(f"{method} {path} was never answered")

    def pair(self, number):
        self.ask("POST", "rounds/", {"number": number, "publish": True})

    def wait_for_round(self, number):
        """Whatever is shown of a round must be all of it."""
        shown = wait_until(
            lambda: self.ask("GET", f"rounds/{number}/", missing_is_none=True), PATIENCE_SECONDS
        )
        seated = sorted(match[seat]["player"] for match in shown["matches"] for seat in "ab" if match[seat])
        assert seated == self.players, f"round {number} does not seat everyone once"
        return shown["matches"]

    def enter(self, match, result):
        self.ask("PUT", f"matches/{match['id']}/result/", {"result": result, "version": match["version"]})
        self.acknowledged[match["id"]] = result

    def wait_for_phone(self, number):
        wait_until(lambda: f"Round {number} " in self._card.replace("<", " "), PATIENCE_SECONDS)

    def _keep_listening(self, stream):
        """As a phone does: it opens the stream again whenever that ends."""
        while not self.is_closed:
            with suppress(OSError, HTTPException), self._connection() as connection:
                connection.request("GET", stream, headers={"Accept": "text/event-stream"})
                for line in (response := connection.getresponse()):
                    if line == b"event: card\n":
                        self._card = response.readline().decode(errors="replace")
            time.sleep(0.3)

    def _connection(self):
        return closing(HTTPConnection("127.0.0.1", self._port, timeout=60))
