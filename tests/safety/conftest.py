import logging
import socket

import pytest
import requests

from apps.infra import broker
from tests.live.conftest import lane  # noqa: F401
from tests.safety.world import Trial


@pytest.fixture
def trial(transactional_db, monkeypatch, settings):
    """Junk may name any address, so nothing leaves: no push, letter or webhook, and no look-up of a name."""

    def no_such_host(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Nothing is looked up in this test")

    def no_connection(*_, **__):
        raise requests.ConnectionError("Nothing is sent in this test")

    monkeypatch.setattr(broker, "send", lambda *_, **__: False)
    monkeypatch.setattr(broker, "send_or_start", lambda *_, **__: None)
    monkeypatch.setattr(broker.background, "submit", lambda *_, **__: None)
    monkeypatch.setattr(socket, "getaddrinfo", no_such_host)
    monkeypatch.setattr(requests.Session, "send", no_connection)
    settings.SIGNUP_OPEN = settings.MAIL_IS_SET_UP = True  # Django's tests keep mail in memory
    logging.getLogger().addHandler(trial := Trial())
    yield trial
    logging.getLogger().removeHandler(trial)
