"""The live lane's peer: the same server, which only sends one prepared message to every stream."""

import asyncio
import sys
from typing import Any

from config.cli import network, web_server

MARK = b"broadcast"
_queues: set[asyncio.Queue[bytes]] = set()


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """`/send/N` broadcasts N bytes. `/healthz` only answers. Any other path is a stream."""
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/event-stream")]}
    )
    if scope["path"] == "/healthz":
        await send({"type": "http.response.body", "body": b""})
        return
    if scope["path"].startswith("/send/"):
        message = (b"event: now\ndata: " + MARK).ljust(
            int(scope["path"].removeprefix("/send/")) - 2, b"."
        ) + b"\n\n"
        await send({"type": "http.response.body", "body": b""})
        for queue in _queues:
            queue.put_nowait(message)
        return
    queue = asyncio.Queue()
    queue.put_nowait(b"event: card\ndata: hello\n\n")
    _queues.add(queue)
    while True:
        await send({"type": "http.response.body", "body": await queue.get(), "more_body": True})


if __name__ == "__main__":
    listener = network.listen("127.0.0.1", int(sys.argv[1]))
    web_server.room_for_streams()
    web_server.Server(application, lambda: None).run([listener])
