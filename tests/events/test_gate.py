import json

import pytest
from django.db import IntegrityError, transaction

from apps.events.gate import Done, command
from apps.events.models import LogEntry, Revision, Role, StaffRole
from apps.events.permissions import Action
from apps.infra.errors import Forbidden, Invalid, Refusal
from apps.pairings import end_event, rounds
from apps.pairings.models import PairingJob, Result, Round, Seat
from apps.pairings.settings.services import change_settings
from apps.players.services import Duplicates, rename_player
from tests.support.desk import everything_stored
from tests.support.factories import MembershipFactory


def test_the_same_request_key_is_carried_out_once(open_event):
    desk = open_event()
    first = desk.add("Otter", duplicates=Duplicates.KEEP, key="tap")
    stored = everything_stored()
    assert desk.add("Otter", duplicates=Duplicates.KEEP, key="tap") == first
    assert everything_stored() == stored


def test_a_request_key_belongs_to_one_request_of_one_actor(open_event):
    desk = open_event()
    desk.add("Otter", key="tap")
    with pytest.raises(Invalid, match="another request"):
        desk.add("Lynx", key="tap")
    assert len(desk.add("Lynx", key="tap", by=desk.staff(Role.SCOREKEEPER))) == 1


def test_a_refusal_halfway_takes_back_the_write_and_its_follow_up(desk):
    followed_up = []

    @command(Action.MANAGE_EVENT)
    def half_done(write) -> Done:
        write.scope.entries.update(name="changed")
        write.raise_revision(Revision.ENTRIES)
        write.afterwards(lambda: followed_up.append(True))
        raise Refusal("no")

    stored = everything_stored()
    with pytest.raises(Refusal):
        desk.run(half_done)
    assert (everything_stored(), followed_up) == (stored, [])


def test_a_write_leaves_one_log_entry_and_raises_only_its_own_revisions(desk):
    before, entries = desk.event, LogEntry.objects.count()
    desk.enter(desk.tables()[0])
    raised = {part for part in Revision if getattr(desk.event, part) != getattr(before, part)}
    assert raised == {Revision.RESULTS, Revision.STANDINGS}
    assert LogEntry.objects.count() == entries + 1
    assert LogEntry.objects.latest("id").user == desk.user


def test_the_log_keeps_names_and_free_text_apart_from_its_entries(open_event):
    desk = open_event(["Marker one", "Marker two"])
    desk.run(rename_player, desk.id_of("Marker one"), "Marker three", reason="Marker reason")
    desk.run(change_settings, {"prizes": "Marker prize", "capacity": 9})
    desk.play(1)
    assert "Marker" not in json.dumps(list(LogEntry.objects.values()), default=str)


@pytest.mark.rule("8.5")
@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        (Role.DEPUTY_ORGANIZER, {"result", "add", "pair", "finish"}),
        (Role.HEAD_JUDGE, {"result", "add", "pair"}),
        (Role.SCOREKEEPER, {"result", "add", "pair"}),
        (Role.JUDGE, {"result"}),
        (Role.TIMEKEEPER, set()),
        (Role.STAFF, set()),
        (None, set()),
    ],
)
def test_each_role_does_only_its_own_work(desk, role, allowed):
    user = desk.staff(role) if role else MembershipFactory().user
    first, second = desk.tables()
    desk.enter(second)
    attempts = {
        "result": lambda: desk.enter(first, by=user),
        "add": lambda: desk.add("Late", by=user, reason="Traffic"),
        "pair": lambda: desk.pair(publish=False, by=user),
        "finish": lambda: desk.run(end_event.finish_event, by=user, reason="Closing time"),
    }
    done = set()
    for name, attempt in attempts.items():
        try:
            attempt()
        except Forbidden:
            continue
        done.add(name)
    assert done == allowed


def test_a_revoked_role_allows_nothing(desk):
    judge = desk.staff(Role.JUDGE)
    StaffRole.objects.update(revoked_at=desk.event.created_at)
    with pytest.raises(Forbidden):
        desk.enter(desk.tables()[0], by=judge)


def test_the_database_itself_holds_the_invariants(desk):
    desk.enter_all()
    desk.run(rounds.close_round, 1)
    PairingJob.objects.update(ended_at=None)
    for model, changes in (
        (Round, {}),
        (Seat, {"position": 2}),
        (Result, {}),
        (PairingJob, {"round_id": None}),
    ):
        twin = model.objects.values().first() | {"id": None} | changes
        with pytest.raises(IntegrityError), transaction.atomic():
            model.objects.create(**twin)
