from django.db.models import QuerySet

from apps.accounts.models import ApiToken, Installation, Organization, User
from apps.accounts.tokens import digest_of


def installation_owner() -> User | None:
    installation = Installation.objects.select_related("owner").first()
    return installation.owner if installation else None


def organization_of(user: User) -> Organization | None:
    return Organization.objects.filter(memberships__user=user).order_by("memberships__id").first()


def live_tokens(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.filter(revoked_at=None).order_by("-id")


def token_with_secret(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
    return tokens.filter(digest=digest_of(secret)).first()
