"""Web push: a new table or announcement reaches a phone whose page is closed. An extra, never relied on."""

import json
import logging
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.utils import translation
from django.utils.crypto import salted_hmac

from apps.events.models import Event
from apps.events.selectors import announcements_of
from apps.live.player_status import status_of
from apps.live.snapshot import Snapshot
from apps.players.models import PushSubscription
from apps.players.private_links import private_path
from apps.players.push_subscriptions import is_push_service

_AT_ONCE = 16
_WORTH_SECONDS = 15 * 60  # a table is stale news after that
_GONE = (404, 410)

logger = logging.getLogger(__name__)


def public_key() -> str:
    point = (
        _private_key()
        .public_key()
        .public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    )
    return urlsafe_b64encode(point).decode().rstrip("=")


def send_push(event_id: int) -> None:
    """Tells each phone what it has not been told, so a second run sends nothing."""
    event = Event.objects.select_related("regulation").get(pk=event_id)
    subscriptions = list(PushSubscription.objects.filter(entry__event=event).select_related("entry"))
    snapshot, announcements = Snapshot.read(event), announcements_of(event)
    due = []
    for subscription in subscriptions:
        if subscription.entry_id not in snapshot.entrants or not is_push_service(subscription.endpoint):
            continue
        with translation.override(subscription.language or None):
            headlines = {"card": status_of(snapshot, subscription.entry_id).headline}
        is_new = announcements and announcements[0].created_at > subscription.created_at
        headlines["hall"] = announcements[0].text if is_new else ""
        # Claimed first, so that two workers do not both send it.
        if headlines != subscription.told and PushSubscription.objects.filter(
            pk=subscription.pk, told=subscription.told
        ).update(told=headlines):
            message = {"title": event.name, "url": private_path(event, subscription.entry)}
            due += [
                (subscription, message | {"body": text, "tag": topic})
                for topic, text in headlines.items()
                if text and text != subscription.told.get(topic)
            ]
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        statuses = list(threads.map(lambda item: _send(*item), due))
    gone = [
        subscription.pk for (subscription, _), status in zip(due, statuses, strict=True) if status in _GONE
    ]
    PushSubscription.objects.filter(pk__in=gone).delete()


def _send(subscription: PushSubscription, message: dict[str, Any]) -> int | None:
    # Imported here: they are slow to load, and a laptop never needs them.
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    with requests.Session() as session:
        session.max_redirects = 0
        try:
            webpush(
                {"endpoint": subscription.endpoint, "keys": subscription.keys},
                json.dumps(message, ensure_ascii=False),
                vapid_private_key=Vapid(_private_key()),
                vapid_claims={"sub": _contact()},
                ttl=_WORTH_SECONDS,
                headers={"Urgency": "high"},
                timeout=10,
                requests_session=session,
            )
        except WebPushException as error:
            return getattr(error.response, "status_code", None)
        except (requests.RequestException, ValueError) as error:
            logger.warning("A push to entry %s failed: %s", subscription.entry_id, type(error).__name__)
    return None


def _contact() -> str:
    host = urlsplit(settings.PUBLIC_URL).hostname
    return f"https://{host}" if host and "." in host else "mailto:torikumi@localhost"


def _private_key() -> ec.EllipticCurvePrivateKey:
    """From the installation's key, so that web processes and workers agree with nothing to store."""
    secret = salted_hmac("web-push", "vapid", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(secret[:31]) + 1, ec.SECP256R1())
