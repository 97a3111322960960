"""Private links that the command line prints."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse
from django.utils.crypto import salted_hmac

from apps.accounts.selectors import installation_owner
from apps.events.models import Role
from apps.events.signed_links import LinkKind, code_of
from apps.installation.demo import DEMO_ROLES, demo_player, ensure_demo
from apps.players.private_links import private_path

_OWNER_LINK_LIFE = timedelta(days=1)


def owner_path() -> str:
    return reverse("owner", args=[_owner_signer().sign("o")])


def is_owner_token(token: str) -> bool:
    try:
        return _owner_signer().unsign(token, max_age=_OWNER_LINK_LIFE) == "o"
    except signing.BadSignature:
        return False


def _owner_signer() -> signing.TimestampSigner:
    """Salted with the owner's password, so that using a link spends it."""
    owner = installation_owner()
    state = salted_hmac("owner-link", owner.password if owner else "", algorithm="sha256").hexdigest()
    return signing.TimestampSigner(salt=state, sep=".")


def demo_paths() -> dict[str, str]:
    event = ensure_demo()
    paths = {
        role.value.replace("_", " ").capitalize(): reverse(
            "demo-sign-in", args=[_demo_signer().sign(role.value)]
        )
        for role in DEMO_ROLES
    }
    paths["Player"] = private_path(event, demo_player(event))
    paths["Venue screen"] = reverse("coded-screen", args=[event.slug, code_of(event, LinkKind.SCREEN)])
    paths["Spectator"] = reverse("event", args=[event.slug])
    return paths


def demo_role(token: str) -> Role | None:
    try:
        return Role(_demo_signer().unsign(token))
    except signing.BadSignature:
        return None


def _demo_signer() -> signing.Signer:
    return signing.Signer(salt="demo-link", sep=".")
