from apps.events.models import Role
from apps.events.staff.members import live_roles
from apps.events.staff.roles import revoke_role
from apps.live.room import PageKind
from tests.live.test_streams import path_of, session_of


def test_revoking_a_role_is_enough_to_end_its_stream(lane, desk):
    session = session_of(desk, desk.staff(Role.JUDGE))
    stream = lane.listen(path_of(desk, PageKind.STAFF), **session)
    stream.until("revision")
    desk.run(revoke_role, live_roles(desk.event).get().pk)
    assert stream.until_closed() == []
    assert lane.get(path_of(desk, PageKind.STAFF), **session).status == 403
