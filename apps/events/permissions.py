"""The one table of roles and actions (§2.3, §8.2, §8.5)."""

from enum import StrEnum, auto

from apps.accounts.models import Membership, Organization, User
from apps.events.actors import Caller
from apps.events.models import Event, Role, StaffRole

Scope = Event | Organization | User


class Action(StrEnum):
    VIEW_CONSOLE = auto()
    VIEW_LOG = auto()
    ENTER_RESULT = auto()
    RUN_DESK = auto()
    KEEP_TIME = auto()
    ANNOUNCE = auto()
    MANAGE_PLAYERS = auto()
    RUN_ROUNDS = auto()
    CORRECT_PLAYED_ROUND = auto()
    MANAGE_EVENT = auto()
    MANAGE_ORGANIZATION = auto()
    MANAGE_OWN_ACCOUNT = auto()
    ADMINISTER = auto()
    ENTER_EVENT = auto()
    ACT_AS_PLAYER = auto()


_ORGANIZERS = frozenset({Role.ORGANIZER, Role.DEPUTY_ORGANIZER})
_DESK = _ORGANIZERS | {Role.HEAD_JUDGE, Role.SCOREKEEPER}
_MEMBER = "member"
_SELF = "self"
_VISITOR = "visitor"
_PLAYER = "player"

_ALLOWED: dict[Action, frozenset[str]] = {
    Action.VIEW_CONSOLE: frozenset(Role),
    Action.VIEW_LOG: _DESK,
    Action.ENTER_RESULT: _DESK | {Role.JUDGE},
    Action.RUN_DESK: _DESK | {Role.STAFF},
    Action.KEEP_TIME: _ORGANIZERS | {Role.HEAD_JUDGE, Role.JUDGE, Role.TIMEKEEPER},  # §8.4
    Action.ANNOUNCE: _DESK | {Role.TIMEKEEPER},
    Action.MANAGE_PLAYERS: _DESK,
    Action.RUN_ROUNDS: _DESK,
    Action.CORRECT_PLAYED_ROUND: _ORGANIZERS,  # once play has gone on, the organizer alone decides (§8.5)
    Action.MANAGE_EVENT: _ORGANIZERS,
    Action.MANAGE_ORGANIZATION: frozenset({_MEMBER}),
    Action.MANAGE_OWN_ACCOUNT: frozenset({_SELF}),
    Action.ADMINISTER: frozenset(),  # the system alone
    Action.ENTER_EVENT: frozenset({_VISITOR}),
    Action.ACT_AS_PLAYER: frozenset({_PLAYER}),
}


def actions_of(user: User, scope: Scope) -> frozenset[Action]:
    return _allowed_to(_roles_of(user, scope) if user.is_active else set())


def actions_of_caller(caller: Caller, scope: Scope) -> frozenset[Action]:
    if caller.guest:
        return _allowed_to({_PLAYER if caller.guest.entry_id else _VISITOR})
    return frozenset(Action) if caller.user is None else actions_of(caller.user, scope)


def _allowed_to(roles: set[str]) -> frozenset[Action]:
    return frozenset(action for action, allowed in _ALLOWED.items() if roles & allowed)


def _roles_of(user: User, scope: Scope) -> set[str]:
    if isinstance(scope, User):
        return {_SELF} if scope.pk == user.pk else set()
    organization_id = scope.organization_id if isinstance(scope, Event) else scope.pk
    if Membership.objects.filter(user=user, organization_id=organization_id).exists():
        return {Role.ORGANIZER} if isinstance(scope, Event) else {_MEMBER}
    if isinstance(scope, Event):
        return set(
            StaffRole.objects.filter(event=scope, user=user, revoked_at=None).values_list("role", flat=True)
        )
    return set()
