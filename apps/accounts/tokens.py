"""API token secrets."""

import hashlib
import secrets


def new_secret() -> str:
    return "tk_" + secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    # A fast hash will do: the secret is 256 random bits, not a password.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
