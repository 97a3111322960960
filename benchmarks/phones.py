"""Many open streams on loopback, read as cheaply as possible so that the server is what is measured."""

import selectors
import socket
import time
from collections.abc import Iterable, Sequence

PAIRED = (b"phase-table", b"phase-bye")
_AT_ONCE = 500  # below the server's backlog
_PATIENCE_SECONDS = 120


class Phones:
    def __init__(self, port: int, paths: Sequence[str]) -> None:
        self._selector = selectors.DefaultSelector()
        self._sockets: list[socket.socket] = []
        for start in range(0, len(paths), _AT_ONCE):
            for path in paths[start : start + _AT_ONCE]:
                phone = socket.create_connection(("127.0.0.1", port))
                phone.sendall(f"GET {path} HTTP/1.1\r\n{_HEADERS}Host: 127.0.0.1:{port}\r\n\r\n".encode())
                self._selector.register(phone, selectors.EVENT_READ, len(self._sockets))
                self._sockets.append(phone)
            self.receive(b"event: card", among=range(start, len(self._sockets)))

    def receive(self, *marks: bytes, among: Iterable[int] | None = None) -> list[bytes]:
        """Waits until each phone has a whole message that holds a mark, and gives those messages."""
        received = [b""] * len(self._sockets)
        waiting = set(range(len(received)) if among is None else among)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while waiting:
            if time.monotonic() > deadline:
                raise RuntimeError(f"{len(waiting)} phones got nothing.")
            for key, _ in self._selector.select(1):
                if not (chunk := self._sockets[key.data].recv(65536)):
                    raise RuntimeError("The server closed a stream.")
                if key.data in waiting:
                    text = received[key.data] = received[key.data] + chunk
                    if (start := max(map(text.find, marks))) >= 0 and (end := text.find(b"\n\n", start)) >= 0:
                        received[key.data] = text[text.rfind(b"event: now", 0, start) : end + 2]
                        waiting.remove(key.data)
        return received

    def close(self) -> None:
        self._selector.close()
        for phone in self._sockets:
            phone.close()


# What a phone's browser sends: the server keeps it for as long as the stream is open.
_HEADERS = (
    "Accept: text/event-stream\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: ja,en;q=0.9\r\n"
    "Cache-Control: no-cache\r\nConnection: keep-alive\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 "
    "Chrome/140.0.0.0 Mobile Safari/537.36\r\n"
)
