"""One round for each strike, and what must hold after it."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from enum import StrEnum
from random import Random
from typing import NamedTuple

from tests.server.faults.hall import PATIENCE_SECONDS, Hall
from tests.server.faults.stack import Stack
from tests.support.processes import wait_until

_SCOREKEEPERS = 4


class Moment(StrEnum):
    RESULTS = "among results"
    ASKING = "just after Pair"
    QUEUED = "with the job queued"
    SAVING = "with the round half written"
    BEFORE = "before Pair"


class Strike(NamedTuple):
    part: str
    moment: Moment


LAPTOP = [Strike("web", moment) for moment in (Moment.RESULTS, Moment.ASKING, Moment.SAVING)]
SERVER = [
    *(Strike(part, moment) for part in ("web", "worker", "redis", "postgres") for _, moment in LAPTOP),
    *(Strike(part, moment) for part in ("worker", "redis") for moment in (Moment.QUEUED, Moment.BEFORE)),
]


class Run:
    def __init__(self, stack, hall, pool, seed):
        self.stack, self.hall, self._pool, self._random = stack, hall, pool, Random(seed)
        self.number, self._down, self._broken_at, self._outages = 0, None, 0, []

    def play_round(self, strike=None):
        """Play goes on while the worker or Redis is still down. Gives the seconds that pairing took."""
        self.number += 1
        started = time.monotonic()
        self._pair(strike)
        matches = [match for match in self.hall.wait_for_round(self.number) if match["b"]]
        waited = time.monotonic() - started
        self.hall.wait_for_phone(self.number)
        enough = len(self.hall.acknowledged) + self._random.randrange(1, len(matches) // 2)
        entries = [self._pool.submit(self.hall.enter, match, self._random.choice("ab")) for match in matches]
        if strike and strike.moment is Moment.RESULTS:
            wait_until(lambda: len(self.hall.acknowledged) >= enough, PATIENCE_SECONDS)
            self._kill(strike.part)
            self._start_if_needed()
        for entry in entries:
            entry.result()
        if self._down:
            self._start()
        self.audit()
        return waited

    def audit(self):
        """Reads the database itself, so that no cache can hide a loss."""
        rows, rounds, players = self.stack.rows, range(1, self.number + 1), len(self.hall.players)
        stored = rows(
            "SELECT match_id, outcome FROM pairings_result WHERE outcome <> 'bye' ORDER BY match_id"
        )
        assert stored == sorted(self.hall.acknowledged.items()), "a result is lost, changed or doubled"
        seats = rows(
            "SELECT r.number, count(s.id), count(DISTINCT s.entry_id) FROM pairings_round r"
            " LEFT JOIN pairings_match m ON m.round_id = r.id LEFT JOIN pairings_seat s ON s.match_id = m.id"
            " GROUP BY r.id ORDER BY r.number"
        )
        assert seats == [(number, players, players) for number in rounds], "a round is partial or doubled"
        logged = dict(rows("SELECT kind, count(*) FROM events_logentry GROUP BY kind"))
        assert (logged["round.paired"], logged["result.entered"]) == (len(rounds), len(stored)), logged
        wins = sum(row["wins"] for row in self.hall.ask("GET", "standings/")["results"])
        assert wins == len(stored) + players % 2 * len(rounds), "the standings are behind"
        stray = [
            why
            for sent, failed, why in self.hall.failures
            if not any(sent <= end and start <= failed for start, end in self._outages)
        ]
        assert not stray, f"requests failed while the web process and the database were up: {stray}"

    def _pair(self, strike):
        part, moment = strike or (None, None)
        if moment is Moment.BEFORE:
            self._kill(part)
        if moment is Moment.QUEUED:
            self.stack.parts["worker"].freeze()
            time.sleep(1.5)  # until Redis has given up the worker's standing request for a task
            self.hall.pair(self.number)
            self._kill(part)
            if part != "worker":
                self.stack.parts["worker"].thaw()
            return
        if moment is Moment.SAVING:
            with self.stack.round_held_half_written() as wait:
                asked = self._pool.submit(self.hall.pair, self.number)
                wait()
                self._kill(part)
        else:
            asked = self._pool.submit(self.hall.pair, self.number)
        if moment is Moment.ASKING:
            time.sleep(self._random.uniform(0, 0.2))
            self._kill(part)
        self._start_if_needed()
        asked.result()

    def _kill(self, part):
        self._down, self._broken_at = part, time.monotonic()
        self.stack.parts[part].kill()

    def _start_if_needed(self):
        if self._down in ("web", "postgres"):
            self._start()
            self._outages.append((self._broken_at, time.monotonic()))

    def _start(self):
        self.stack.parts[self._down].start()
        self._down = None


@contextmanager
def event_on(*, server, players, rounds, seed):
    with Stack(server) as stack, ThreadPoolExecutor(_SCOREKEEPERS) as pool:
        stack.start()
        hall = Hall(stack.port, stack.token, players, rounds)
        try:
            yield Run(stack, hall, pool, seed)
        except AssertionError as error:
            for name in {"web", "worker"} & stack.parts.keys():
                error.add_note(f"The {name}'s last output:\n{stack.parts[name].output[-3000:]}")
            raise
        finally:
            hall.is_closed = True
