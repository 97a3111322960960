"""The people of the day, their screens, and the crowd, which uses the public API."""

import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.journeys.championship.scorecard import usual_result
from tests.journeys.screens import assert_usable
from tests.journeys.taps import Taps
from tests.journeys.test_phones import set_hidden

NAME = "All-Japan Championship"
PLACES, APPLICANTS, ROUNDS, CUT = 200, 212, 8, 8
HERO = "かわうそ"  # the player whose phone we follow
_AT_ONCE = 4


class Person:
    """Someone with a screen of their own."""

    def __init__(self, page):
        self.page, self.taps = page, Taps(page)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def tap(self, selector):
        """As a person would, who does not tap again within the same moment."""
        self.page.wait_for_load_state()
        expect(self[".settling"]).to_have_count(0)
        self[selector].locator("visible=true").first.click()

    def follow(self, *paths):
        """Taps one link after another, each known by the end of its address."""
        for path in paths:
            with self.page.expect_navigation():
                self.tap(f"a[href$='/{path}/']")

    def submit(self, selector):
        with self.page.expect_navigation():
            self.tap(selector)

    def fill(self, within="main", **values):
        for name, value in values.items():
            field = self[f"{within} [name={name}]"]
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("(field) => field.matches('select')"):
                field.select_option(value)
            else:
                field.fill(value)

    def look(self):
        assert_usable(self.page)


class Table(NamedTuple):
    id: int
    number: int
    pair: tuple[str, str]
    points: tuple[int, int]
    result: str | None

    def opponent_of(self, name):
        return self.pair[1 - self.pair.index(name)]


class Day:
    def __init__(self, open_page, server):
        self.server, self._open_page, self.people = server, open_page, []
        self.organizer = self.person("desktop", "en")
        self.publisher = self.person("desktop", "ja")
        self.head_judge = self.person("tablet", "en")
        self.judge = self.person("tablet", "ja")
        self.scorekeeper = self.person("desktop", "ja")
        self.player = self.person("phone", "ja")
        self.opponent = self.person("phone", "en")
        self.rng = Random(1)
        self.slug = self.secret = self.disqualified = None
        self.tokens = {}  # of the crowd's private links, by name
        self.number = 0  # of the round
        # The scorecard of the Swiss rounds: what the day meant to enter, never what the product says.
        self.results, self.byes, self.last_tables = {}, [], []
        self.penalised, self.ranks = [], {}

    def person(self, size, language):
        self.people.append(Person(self._open_page(size, language)))
        return self.people[-1]

    @property
    def public(self):
        return f"{self.server.url}/e/{self.slug}/"

    def open_the_phone_of(self, name):
        self.opponent.page.goto(f"{self.server.url}/p/{self.tokens[name]}/")

    def call(self, method, path, body=None, *, as_staff=True):
        """A `path` with no leading slash is the event's."""
        headers = {"Content-Type": "application/json"}
        if as_staff:
            headers["Authorization"] = f"Bearer {self.secret}"
        link = HTTPConnection(urlsplit(self.server.url).netloc, timeout=60)
        path = path if path.startswith("/") else f"/events/{self.slug}/{path}"
        link.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
        answer = link.getresponse()
        text = answer.read().decode()
        link.close()
        assert answer.status < 300, f"{method} {path}: {answer.status} {text}"
        return json.loads(text)

    def crowd(self, act, each, *, watched=False):
        """Redrawing seven screens at each write takes longer than the writes, so mostly they sleep."""
        sleepers = [] if watched else self.people
        for person in sleepers:
            set_hidden(person.page, True)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            done = list(pool.map(act, each))
        for person in sleepers:
            set_hidden(person.page, False)
        return done

    def matches(self):
        return self.call("GET", f"rounds/{self.number}/")["matches"]

    def tables(self):
        return [
            Table(
                match["id"],
                match["table"],
                (match["a"]["name"], match["b"]["name"]),
                (match["a"]["points_before"], match["b"]["points_before"]),
                match["result"],
            )
            for match in self.matches()
            if match["b"]
        ]

    def table_of(self, name):
        return next(table for table in self.tables() if name in table.pair)

    def note(self, table, result):
        assert table.pair not in self.results, f"a rematch: {table}"
        assert table.pair[::-1] not in self.results, f"a rematch: {table}"
        self.results[table.pair] = result

    def note_win(self, table, winner):
        self.note(table, "ab"[table.pair.index(winner)])

    def note_byes(self):
        self.byes += [match["a"]["name"] for match in self.matches() if not match["b"]]

    def play_the_rest(self, chosen=None):
        self.last_tables = self.tables()
        left = [table for table in self.last_tables if table.result is None]
        for table in left:
            self.note(table, chosen[table.pair] if chosen else usual_result(self.rng))
        self.crowd(
            lambda table: self.call(
                "PUT", f"matches/{table.id}/result/", {"result": self.results[table.pair]}
            ),
            left,
            watched=self.number == 1,
        )
        expect(self.scorekeeper["#main-step.button-main"]).to_be_visible()
        expect(self.judge["#tiles > :not(.is-done)"]).to_have_count(0)
