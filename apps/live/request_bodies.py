"""Waits for a request's body ahead of Django, where a phone that stalls holds none of its few threads."""

import asyncio
from collections.abc import MutableMapping
from typing import Any

from django.conf import settings

from apps.live import asgi

SILENCE_SECONDS = 30.0
MAX_UNSIZED_BYTES = 5 * 1024**2

_JSON = [(b"content-type", b"application/json")]
_NEEDS_LENGTH = b'{"code": "too_large", "detail": "Send a body over 5 MB with Content-Length.", "fields": {}}'


async def pass_on(
    django: asgi.Application, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send
) -> None:
    is_chunked = bool(asgi.header(scope, b"transfer-encoding"))
    size = asgi.header(scope, b"content-length")
    if not is_chunked and size in ("", "0"):
        return await django(scope, receive, send)
    if not is_chunked and not (size.isdecimal() and int(size) <= (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)):
        # Django judges by the route and the sender whether to read it at all.
        return await django(scope, lambda: _next_part(receive), send)
    body, has_more = bytearray(), True
    while has_more:
        try:
            part = await _next_part(receive)
        except OSError:
            return await asgi.answer(send, 408, headers=[(b"connection", b"close")])
        body += part.get("body", b"")
        has_more = part.get("more_body", False)
        if len(body) > MAX_UNSIZED_BYTES:
            return await asgi.answer(send, 411, _NEEDS_LENGTH, _JSON)

    async def whole() -> MutableMapping[str, Any]:
        return {"type": "http.request", "body": bytes(body)}

    # Django takes a body with no length for an empty one.
    headers = [pair for pair in scope["headers"] if pair[0] not in (b"transfer-encoding", b"content-length")]
    await django({**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}, whole, send)


async def _next_part(receive: asgi.Receive) -> MutableMapping[str, Any]:
    """Raises OSError where the body breaks off, or half a form would be taken for the whole."""
    async with asyncio.timeout(SILENCE_SECONDS):
        part = await receive()
    if part["type"] == "http.disconnect":
        raise ConnectionResetError
    return part
