"""Reads the environment variables that shape an installation. docs/operations.md lists them."""

import os
import secrets
import tempfile
import zoneinfo
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def switch(name: str, default: bool) -> bool:
    match text(name).lower():
        case "":
            return default
        case "1" | "true" | "yes" | "on":
            return True
        case "0" | "false" | "no" | "off":
            return False
    raise ImproperlyConfigured(f"{name} must be yes or no.")


def url(name: str, schemes: tuple[str, ...]) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be an address that starts with {'://, or '.join(schemes)}://.")


def data_dir() -> Path:
    folder = Path(text("TORIKUMI_DATA_DIR") or platformdirs.user_data_dir("torikumi", appauthor=False))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} cannot be used: {error.strerror}.") from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if given := text("TORIKUMI_SECRET_KEY"):
        return given
    path = folder / "secret-key"
    try:
        if not path.exists():
            # Written aside and moved into place, so that a crash cannot leave half a key.
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
            Path(draft.name).replace(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"The key in {path} cannot be used: {error.strerror}.") from None


def database(folder: Path) -> dict[str, Any]:
    if url("DATABASE_URL", ("postgres", "postgresql")) is None:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "torikumi.sqlite3",
            "CONN_MAX_AGE": None,
            # With Django's deferred transactions, concurrent writes fail instead of waiting their turn.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
            },
        }
    settings = dict(dj_database_url.parse(text("DATABASE_URL"), conn_max_age=600, conn_health_checks=True))
    if password_file := text("DATABASE_PASSWORD_FILE"):
        try:
            settings["PASSWORD"] = Path(password_file).read_text().strip()
        except OSError as error:
            raise ImproperlyConfigured(f"DATABASE_PASSWORD_FILE cannot be read: {error.strerror}.") from None
    return settings


def mail() -> dict[str, Any]:
    server = url("EMAIL_URL", ("smtp", "smtp+tls", "smtps"))
    if server is None:
        return {"EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
    return {
        "EMAIL_HOST": server.hostname,
        "EMAIL_PORT": server.port or {"smtp": 25, "smtp+tls": 587, "smtps": 465}[server.scheme],
        "EMAIL_HOST_USER": unquote(server.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(server.password or ""),
        "EMAIL_USE_TLS": server.scheme == "smtp+tls",
        "EMAIL_USE_SSL": server.scheme == "smtps",
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": text("EMAIL_FROM") or f"torikumi@{server.hostname}",
    }


def webhook_networks() -> list[IPv4Network | IPv6Network]:
    """The private addresses that the owner lets webhooks reach."""
    try:
        return [ip_network(word, strict=False) for word in words("TORIKUMI_WEBHOOK_ALLOW")]
    except ValueError:
        raise ImproperlyConfigured(
            "TORIKUMI_WEBHOOK_ALLOW must list addresses or networks, such as 127.0.0.1,192.168.1.0/24."
        ) from None


def local_time_zone() -> str:
    try:
        return str(zoneinfo.ZoneInfo(tzlocal.get_localzone_name() or "UTC"))
    except (LookupError, ValueError, OSError):
        return "UTC"
