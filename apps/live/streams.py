"""Server-sent events, and the same parts as JSON for a page that polls instead."""

import asyncio
import hashlib
import json
import random
import time

from apps.events.models import PUBLIC_REVISIONS, Revision
from apps.live import web
from apps.live.cards import card_of
from apps.live.passes import Pass
from apps.live.room import Listener, Room, Show
from apps.pairings.selectors.hall import Viewer

HEARTBEAT_SECONDS = 15.0  # static/js/live.js gives up on a stream that is silent for 40
_STAFF_PAUSE_SECONDS = 0.2  # each message costs a check of the session, and a fetch
_STREAM_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]


def parts_for(room: Room, listener: Listener, language: str) -> dict[str, str]:
    """A player's message carries the card itself, so that no phone fetches. Staff learn only what moved."""
    event, show = room.event, listener.show
    assert event is not None, "a pass holds only in a room that has been read"
    if show is Show.STAFF:
        return {"revision": event.revision_of(*Revision)}
    hall = room.hall_html(event, Viewer.SCREEN if show is Show.SCREEN else Viewer.PHONE, language)
    if show is Show.CARD and room.board and listener.player:
        return {"hall": hall, "card": card_of(room.board, listener.player).html(language)}
    return {"hall": hall, "revision": event.revision_of(*PUBLIC_REVISIONS)}


async def poll(room: Room, listener: Listener, language: str, scope: web.Scope, send: web.Send) -> None:
    body = json.dumps(parts_for(room, listener, language), ensure_ascii=False).encode()
    tag = f'"{hashlib.sha256(body).hexdigest()[:24]}"'
    headers = [(b"etag", tag.encode()), (b"x-now", b"%d" % _now())]
    if tag in web.header(scope, b"if-none-match"):
        await web.answer(send, 304, headers=headers)
    else:
        await web.answer(send, 200, body, [*headers, (b"content-type", b"application/json")])


async def stream(
    room: Room, listener: Listener, pass_: Pass, language: str, receive: web.Receive, send: web.Send
) -> None:
    loop, sent, beat_at = asyncio.get_running_loop(), dict[str, int](), 0.0
    heartbeat: asyncio.TimerHandle | None = None
    hangup = asyncio.create_task(_close_on_hangup(listener, receive))
    room.join(listener)
    try:
        await web.start(send, 200, _STREAM_HEADERS)
        while not listener.is_closed and await pass_.holds(room) and room.event:
            parts = parts_for(room, listener, language)
            news = {name: text for name, text in parts.items() if sent.get(name) != hash(text)}
            if is_due := loop.time() >= beat_at - 0.1:
                # Spread out, so that thousands of phones that came together do not beat together.
                beat_at = loop.time() + HEARTBEAT_SECONDS * random.uniform(0.7, 1)
                heartbeat = loop.call_at(beat_at, listener.wake)
            if news or is_due:
                sent = {name: hash(text) for name, text in parts.items()}
                body = _events({"now": str(_now())} | news)
                await send({"type": "http.response.body", "body": body, "more_body": True})
                del body
            del parts, news  # or each waiting stream would keep its card in memory
            if listener.show is Show.STAFF:
                await asyncio.sleep(_STAFF_PAUSE_SECONDS)
            await listener.woken()
        await send({"type": "http.response.body", "body": b""})
    finally:
        room.leave(listener)
        hangup.cancel()
        if heartbeat:
            heartbeat.cancel()


def _events(parts: dict[str, str]) -> bytes:
    """A line break would end the data, and in HTML a space does as well."""
    lines = {name: text.replace("\n", " ").replace("\r", " ") for name, text in parts.items()}
    return "".join([f"event: {name}\ndata: {line}\n\n" for name, line in lines.items()]).encode()


async def _close_on_hangup(listener: Listener, receive: web.Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.close()


def _now() -> int:
    return round(time.time() * 1000)
