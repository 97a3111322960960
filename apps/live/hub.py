"""Keeps the open events (rooms) of this process current, by polling revisions and by change hints."""

import asyncio
import logging
import time
from collections.abc import Collection

import redis.asyncio
from django.conf import settings
from django.db import Error

from apps.events.models import Event, Revision
from apps.infra import change_hints
from apps.live import database
from apps.live.room import Room

POLL_SECONDS = 0.25
_IDLE_SECONDS = 60
_BLIND_SECONDS = 5  # without the database for longer, phones are told by losing their streams
_REDIS_RETRY_SECONDS = 3

logger = logging.getLogger(__name__)


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[int, Room] = {}
        self._seen: dict[int, str] = {}
        self._loop = asyncio.get_running_loop()
        self._tasks = [asyncio.create_task(self._poll())]
        if settings.CELERY_BROKER_URL:
            self._tasks.append(asyncio.create_task(self._hear_hints(settings.CELERY_BROKER_URL)))
        change_hints.watchers.add(self._hint)

    def room(self, event_id: int) -> Room:
        if event_id not in self.rooms:
            self.rooms[event_id] = Room(event_id)
        return self.rooms[event_id]

    def close(self) -> None:
        change_hints.watchers.discard(self._hint)
        for task in self._tasks:
            task.cancel()
        self._drop_rooms()

    def _hint(self, event_id: int) -> None:
        """From any thread. A writer's next request already finds the generation raised."""
        if room := self.rooms.get(event_id):
            room.generation += 1
            self._loop.call_soon_threadsafe(room.nudge)

    async def _poll(self) -> None:
        seen_at = time.monotonic()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            idle_since = time.monotonic() - _IDLE_SECONDS
            self.rooms = {pk: r for pk, r in self.rooms.items() if r.listeners or r.used_at > idle_since}
            try:
                revisions = await database.read(_revisions, list(self.rooms)) if self.rooms else {}
            except Error as error:
                if time.monotonic() - seen_at > _BLIND_SECONDS:
                    logger.warning("The revisions cannot be read: %s", error)
                    self._drop_rooms()
                continue
            for event_id, revision in revisions.items():
                if revision != self._seen.get(event_id):
                    self._hint(event_id)
            self._seen, seen_at = revisions, time.monotonic()

    async def _hear_hints(self, url: str) -> None:
        while True:
            try:
                async with redis.asyncio.Redis.from_url(url) as client, client.pubsub() as channel:
                    await channel.subscribe(change_hints.CHANNEL)
                    async for message in channel.listen():
                        process, _, event_id = (
                            message["data"].partition(b" ") if message["type"] == "message" else (b"",) * 3
                        )
                        if event_id.isdigit() and process != change_hints.PROCESS.encode():
                            self._hint(int(event_id))
            except (redis.RedisError, OSError) as error:
                logger.info("No hints from Redis: %s", error)
            await asyncio.sleep(_REDIS_RETRY_SECONDS)

    def _drop_rooms(self) -> None:
        rooms, self.rooms = self.rooms, {}
        for room in rooms.values():
            for listener in room.listeners:
                listener.close()


def _revisions(event_ids: Collection[int]) -> dict[int, str]:
    rows = Event.objects.filter(pk__in=event_ids).values_list("id", *Revision)
    return {pk: ".".join(map(str, parts)) for pk, *parts in rows}
