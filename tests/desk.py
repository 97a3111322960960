"""An organizer at work, through the services."""

import datetime
from dataclasses import dataclass

from django.apps import apps
from django.test import Client
from rest_framework.test import APIClient

from apps.accounts.models import User
from apps.events.actors import Caller
from apps.events.models import Event
from apps.events.staff import appoint
from apps.pairings import results, roster, rounds
from apps.pairings.selectors.progress import progress_of
from apps.pairings.selectors.rounds import latest_round, round_in
from apps.pairings.selectors.tables import tables_of
from apps.pairings.setup import create_event
from apps.pairings.standings import standings_of
from apps.players.selectors import players_of
from apps.players.typed_list import NewPlayer
from apps.rules.results import Outcome
from apps.workflows.importing import import_results
from apps.workflows.organizations import issue_token
from tests.factories import MembershipFactory, UserFactory


@dataclass
class Desk:
    slug: str
    user: User

    @classmethod
    def open(cls, players=0, **settings):
        """`players` is a number, a list of names, or a ResultsFile to import."""
        member = MembershipFactory()
        caller = Caller(member.user)
        if not isinstance(players, int | list):
            receipt = import_results(caller, member.organization, players, slug=None, fallback_name="Test")
            return cls(receipt["slug"], member.user)
        values = {"name": "Friday night", "date": datetime.date(2027, 1, 8)} | settings
        desk = cls(create_event(caller, member.organization, values)["slug"], member.user)
        if (
            names := [f"Player {n:03}" for n in range(1, players + 1)]
            if isinstance(players, int)
            else players
        ):
            desk.add(*names)
        return desk

    @property
    def event(self):
        return Event.objects.get(slug=self.slug)

    @property
    def progress(self):
        return progress_of(self.event)

    def run(self, command, *args, by=None, key="", reason="", **kwargs):
        return command(Caller(by or self.user, request_key=key, reason=reason), self.event, *args, **kwargs)

    def add(self, *names, **options):
        return self.run(roster.add_players, [NewPlayer(name) for name in names], **options)["entries"]

    def pair(self, publish=True, **options):
        return self.run(rounds.pair_next_round, publish=publish, **options)

    def tables(self, number=None):
        event = self.event
        return tables_of(event, round_in(event, number, with_draft=True) if number else latest_round(event))

    def enter(self, table, outcome=Outcome.A, score=None, **options):
        return self.run(results.enter_result, table.id, table.version, outcome, score, **options)

    def enter_all(self, outcome=Outcome.A):
        for table in self.tables():
            if table.outcome is None:
                self.enter(table, outcome)

    def play(self, count):
        for _ in range(count):
            self.pair()
            self.enter_all()

    def win(self, *names):
        """Every open table goes to a named player, or else to its left seat."""
        for table in self.tables():
            if table.is_open:
                self.enter(table, Outcome.B if table.b.player.name in names else Outcome.A)

    def meetings(self):
        return [
            table.a.player.name + table.b.player.name for table in self.tables() if table.b and table.is_open
        ]

    def places(self):
        return " ".join(f"{row.rank}{row.player.name}" for row in self.standings().values())

    def drop(self, player_id, **options):
        return self.run(roster.drop_player, player_id, **options)

    def id_of(self, name):
        return next(player.id for player in players_of(self.event).values() if player.name == name)

    def standings(self):
        return {row.player.id: row for row in standings_of(self.event)}

    def staff(self, role):
        user = UserFactory()
        self.run(appoint, user, role)
        return user

    def browser(self, user=None):
        client = Client()
        client.force_login(user or self.user)
        return client

    def api(self, user=None):
        user = user or self.user
        _, secret = issue_token(Caller(user), user, "Tests")
        return APIClient(headers={"Authorization": f"Bearer {secret}"})

    def page(self, path=""):
        return f"/e/{self.slug}/{path}"

    def endpoint(self, path=""):
        return f"/api/v1/events/{self.slug}/{path}"


def everything_stored():
    """Every row of the domain apps, to show that a refused write changed nothing."""
    return {
        model.__name__: list(model.objects.order_by("pk").values())
        for app in ("events", "players", "pairings")
        for model in apps.get_app_config(app).get_models()
        if model.__name__ != "StandingsCache"
    }
