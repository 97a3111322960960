"""A publisher at work, through the services."""

from dataclasses import dataclass

from apps.accounts.models import Installation, Organization, User
from apps.accounts.selectors import office_of
from apps.events.callers import Caller
from apps.installation.organizations import home_organization
from apps.penalties.models import Penalty
from apps.players.models import Registration
from apps.publisher import discipline, offices, player_numbers, sanctions
from apps.rules.penalties import Level
from tests.support.factories import MembershipFactory

GAME = "acg"


def owner():
    home = home_organization()
    if (installation := Installation.objects.get()).owner is None:
        installation.owner = MembershipFactory(organization=home).user
        installation.save()
    return installation.owner


@dataclass
class Office:
    user: User
    organization: Organization

    @classmethod
    def open(cls, member=None):
        member = member or MembershipFactory(organization__name="Daiko Games")
        offices.name_publisher(Caller(owner()), owner(), GAME, member.organization_id)
        return cls(member.user, member.organization)

    @property
    def row(self):
        return office_of(GAME)

    def run(self, command, *args, **kwargs):
        return command(Caller(self.user), self.organization, GAME, *args, **kwargs)

    def issue(self, name, **values):
        return Registration.objects.get(
            pk=self.run(player_numbers.issue_number, name, **values)["registration"]
        ).number

    def suspend(self, term=None, **values):
        return self.run(discipline.suspend, term or discipline.Term(1), "Stacked a deck", **values)[
            "suspension"
        ]

    def ban(self, scope, **values):
        return self.run(discipline.ban, discipline.Term(), "A false report", scope=scope, **values)["ban"]

    def sanction(self, desk):
        application = desk.run(sanctions.apply)["application"]
        desk.run(sanctions.answer_application, application, agrees=True, by=self.user)

    def page(self, path=""):
        return f"/publisher/{GAME}/{path}"

    def endpoint(self, path=""):
        return f"/api/v1/publishers/{GAME}/{path}"


def penalise(desk, name, level=Level.DISQUALIFICATION, status=Penalty.Status.GIVEN, note=""):
    """The row alone. What a penalty does to play is tested with the judges' tools."""
    entry = desk.entry(name)
    values = {"level": level, "status": status, "note": note, "infraction": "stalling", "given_by": desk.user}
    return Penalty.objects.create(event=desk.event, person=entry.person, entry=entry, **values)
