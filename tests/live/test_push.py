"""Web push, decrypted as a browser would. Nothing leaves the process: the HTTP adapter is replaced."""

import json
import os
from base64 import urlsafe_b64encode

import http_ece
import pytest
import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from apps.live import push
from apps.pairings import rounds
from apps.players import push_subscriptions
from apps.players.announcements import announce
from apps.players.models import PushSubscription
from tests.support.desk import finish_background_work


class Phone:
    def __init__(self):
        self.key, self.auth, self.status, self.requests = (
            ec.generate_private_key(ec.SECP256R1()),
            os.urandom(16),
            201,
            [],
        )
        point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.keys = {
            name: urlsafe_b64encode(value).decode().rstrip("=")
            for name, value in {"p256dh": point, "auth": self.auth}.items()
        }

    def messages(self):
        finish_background_work()
        taken, self.requests = self.requests, []
        assert all(f"k={push.public_key()}" in request.headers["authorization"] for request in taken)
        return [
            json.loads(http_ece.decrypt(r.body, private_key=self.key, auth_secret=self.auth)) for r in taken
        ]


@pytest.fixture
def phone(monkeypatch, settings):
    phone, settings.PUSH_SERVICES = Phone(), ["push.invalid"]

    def send(adapter, request, **options):
        phone.requests.append(request)
        response = requests.Response()
        response.status_code, response._content, response.request = phone.status, b"", request
        return response

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    yield phone
    finish_background_work()


def test_a_published_round_and_an_announcement_are_each_pushed_once(open_event, phone):
    desk = open_event(["A", "B"])
    desk.run(announce, "Old news")
    desk.as_player("A", push_subscriptions.subscribe, "https://push.invalid/a", phone.keys)
    desk.pair(publish=False)
    assert phone.messages() == []
    desk.run(rounds.publish_round, 1)
    assert phone.messages() == [
        {
            "title": "Friday night",
            "url": desk.own_page("A"),
            "body": "Round 1: table 1, against B",
            "tag": "card",
        }
    ]
    desk.run(announce, "Lunch")
    assert [message["body"] for message in phone.messages()] == ["Lunch"]
    push.send_push(desk.event.pk)
    assert phone.messages() == []

    phone.status = 410
    desk.run(announce, "Gone")
    assert (len(phone.messages()), PushSubscription.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("endpoint", "is_allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/x", True),
        ("https://web.push.apple.com/x", True),
        ("http://fcm.googleapis.com/x", False),
        ("https://fcm.googleapis.com.example.org/x", False),
        ("https://notfcm.googleapis.com/x", False),
        ("https://fcm.googleapis.com@example.org/x", False),
        ("https://example.org\\@fcm.googleapis.com/x", False),
        ("https://fcm.googleapis.com:8443/x", False),
    ],
)
def test_only_a_browser_makers_service_counts_as_one(endpoint, is_allowed):
    assert push_subscriptions.is_push_service(endpoint) == is_allowed
