"""Who is asking for a write."""

from dataclasses import dataclass

from apps.accounts.models import ApiToken, User


@dataclass(frozen=True)
class Caller:
    user: User | None  # None: the system itself, which is a worker or the command line
    token: ApiToken | None = None
    request_key: str = ""  # the same key again gets the first outcome
    reason: str = ""

    @property
    def identity(self) -> str:
        return "system" if self.user is None else f"user:{self.user.pk}"


SYSTEM = Caller(user=None)
