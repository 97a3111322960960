from apps.accounts.models import User
from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Revision, Role, StaffRole
from apps.events.permissions import Action


@command(Action.MANAGE_EVENT)
def appoint(write: EventWrite, user: User, role: Role) -> Done | Unchanged:
    _, created = StaffRole.objects.get_or_create(event=write.scope, user=user, role=role, revoked_at=None)
    if not created:
        return Unchanged()
    write.raise_revision(Revision.STAFF)
    return Done("staff.appointed", {"user": user.pk, "role": role})
