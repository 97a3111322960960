"""A large event before its ninth round, driven through the services as a worker would. Load Django first."""

import time

from apps.events import changes
from apps.events.actors import SYSTEM, Caller
from apps.events.models import Event
from apps.live.lane import stream_path
from apps.live.room import Show
from apps.pairings import jobs, rounds
from apps.pairings.selectors.rounds import round_in
from apps.pairings.selectors.tables import views_of
from apps.players.links import token_of
from apps.rules.simulator import Chances, simulate
from apps.workflows.importing import import_results
from apps.workflows.organizations import home_organization

ROUND = 9


class Championship:
    def __init__(self, players: int) -> None:
        results = simulate(
            players, ROUND - 1, 1, planned_rounds=ROUND + 4, chances=Chances(draw=0.05, drop=0)
        )
        slug = import_results(SYSTEM, home_organization(), results, slug=None, fallback_name="Benchmark")[
            "slug"
        ]
        self._event = Event.objects.get(slug=slug)
        self._entries = list(self._event.entries.order_by("number"))

    def stream_paths(self) -> list[str]:
        """Half of the phones in each language."""
        paths = [
            stream_path(self._event.pk, Show.CARD, token_of(self._event, entry)) for entry in self._entries
        ]
        return [path.replace("lang=en", "lang=ja") if index % 2 else path for index, path in enumerate(paths)]

    def draft(self) -> None:
        jobs.run_job(rounds.pair_next_round(SYSTEM, self._event, ROUND)["job"])

    def publish(self) -> float:
        """Gives the moment of the commit."""
        moments = []

        def note(event_id: int) -> None:
            moments.append(time.perf_counter())

        changes.watchers.add(note)
        rounds.publish_round(SYSTEM, self._event, ROUND)
        changes.watchers.remove(note)
        return moments[0]

    def withdraw(self) -> None:
        rounds.withdraw_round(Caller(None, reason="Benchmark"), self._event, ROUND)

    def seats(self) -> list[tuple[int | None, str]]:
        """Each phone's table and opponent, read apart from the live lane."""
        tables = views_of(self._event, round_in(self._event, ROUND, with_draft=False).matches.all())
        seats = {
            side.own.player.id: (table.table, side.opponent.player.label)
            for table in tables
            for side in table.sides
            if side.opponent
        }
        return [seats[entry.pk] for entry in self._entries]
