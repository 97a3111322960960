"""A client of the live lane."""

from http.client import HTTPConnection

from apps.live.lane import stream_path
from apps.live.room import PageKind
from apps.players.private_links import token_of


def card_path(desk, who):
    return stream_path(desk.event.pk, PageKind.PLAYER_STATUS, token_of(desk.event, desk.entry(who)))


class Stream:
    def __init__(self, response):
        self.response, self.status, self.heard = response, response.status, []

    def next(self):
        """The next event but the time, as (name, data); None once the stream has ended."""
        while line := self.response.readline().decode():
            name, data = line.removeprefix("event: ").strip(), self.response.readline().decode()
            assert data.startswith("data: ")
            assert self.response.readline() == b"\n"
            if name != "now":
                self.heard.append((name, data.removeprefix("data: ").strip()))
                return self.heard[-1]
        return None

    def until(self, name, holding=""):
        while (event := self.next()) is not None:
            if event[0] == name and holding in event[1]:
                return event[1]
        raise AssertionError(f"The stream ended before a {name} with {holding!r}.")

    def until_closed(self):
        return list(iter(self.next, None))


class Visitor:
    def __init__(self, port):
        self.port, self._connections = port, []

    def get(self, path, method="GET", **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=20)
        self._connections.append(connection)
        connection.request(
            method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
        )
        return connection.getresponse()

    def text(self, path, **headers):
        return self.get(path, **headers).read().decode()

    def listen(self, path, **headers):
        return Stream(self.get(path, Accept="text/event-stream", **headers))

    def close(self):
        for connection in self._connections:
            connection.close()
