"""ASGI helpers for the live lane, which must check the host and set security headers itself."""

from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from typing import Any

from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]
Headers = Iterable[tuple[bytes, bytes]]

_SAFETY = [
    (b"cache-control", b"no-store, no-transform"),
    (
        b"content-security-policy",
        b"default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


def header(scope: Scope, name: bytes) -> str:
    return "; ".join(value.decode("latin-1") for key, value in scope["headers"] if key == name)


def cookies(scope: Scope) -> dict[str, str]:
    return parse_cookie(header(scope, b"cookie"))


def is_own_host(scope: Scope) -> bool:
    domain, _ = split_domain_port(header(scope, b"host"))
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


async def start(send: Send, status: int, headers: Headers = ()) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [*_SAFETY, *_hsts(), *headers]})


def _hsts() -> Headers:
    """As Django's. A browser heeds it only over TLS."""
    if not settings.SECURE_HSTS_SECONDS:
        return []
    reach = b"; includeSubDomains; preload" if settings.SECURE_HSTS_INCLUDE_SUBDOMAINS else b""
    return [(b"strict-transport-security", b"max-age=%d%s" % (settings.SECURE_HSTS_SECONDS, reach))]


async def answer(send: Send, status: int, body: bytes = b"", headers: Headers = ()) -> None:
    length = [] if status == 304 else [(b"content-length", b"%d" % len(body))]
    await start(send, status, [*headers, *length])
    await send({"type": "http.response.body", "body": body})
