import socket
from ipaddress import ip_network

import pytest

from apps.webhooks import deliveries, services
from apps.webhooks.models import Webhook
from tests.webhooks.receiver import receiving


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with receiving() as started:
        yield started


@pytest.fixture
def resolve(monkeypatch):
    """Stands in for the name servers: fill it with names and their addresses. Each answers once."""
    names, real = {}, socket.getaddrinfo

    def getaddrinfo(host, port, *args, **kwargs):
        if host == "127.0.0.1":
            return real(host, port, *args, **kwargs)
        if host not in names:
            raise socket.gaierror
        return [(0, socket.SOCK_STREAM, 6, "", (address, port)) for address in names.pop(host)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


class Hooked:
    def __init__(self, desk, receiver, **options):
        self.receiver = receiver
        self.id = desk.run(services.add_webhook, receiver.url, **options)["webhook"]

    @property
    def row(self):
        return Webhook.objects.get(pk=self.id)

    def news(self):
        """Takes a turn, and gives the messages that it brought."""
        before = len(self.receiver.received)
        deliveries.take_turn(self.id)
        return [one.message for one in self.receiver.received[before:]]

    def types(self):
        return [message["type"] for message in self.news()]


@pytest.fixture
def hook(receiver):
    return lambda desk, **options: Hooked(desk, receiver, **options)
