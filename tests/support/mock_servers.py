"""Servers on loopback that give the replies that a test asks for."""

import socketserver
import threading
from contextlib import contextmanager
from email import message_from_bytes

HANG_UP = 0


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Dialogue)
        self.replies = {}  # by stage, or by stage and recipient
        self.taken = []  # the recipient and the text of each


class _Dialogue(socketserver.StreamRequestHandler):
    recipient, has_sender = None, False

    def reply(self, stage, usual, text="OK"):
        replies = self.server.replies
        code = replies.get((stage, self.recipient), replies.get(stage, usual))
        if code != HANG_UP:
            self.wfile.write(f"{code} {text}\r\n".encode())
        self.is_over = code in (HANG_UP, 421, 221)
        return code == usual

    def handle(self):
        self.reply("greeting", 220)
        while not self.is_over and (line := self.rfile.readline().decode()):
            match line[:4].upper():
                case "EHLO":
                    self.wfile.write(b"250-mock\r\n250 AUTH PLAIN\r\n")
                case "AUTH":
                    self.reply("AUTH", 235)
                case "MAIL":
                    self.has_sender = self.reply("MAIL", 503 if self.has_sender else 250)
                case "RCPT":
                    self.recipient = line.partition("<")[2].partition("@")[0]
                    self.reply("RCPT", 250)
                case "DATA":
                    self.take_data()
                case "RSET":
                    self.has_sender = False
                    self.reply("RSET", 250)
                case _:
                    self.reply("QUIT", 221)

    def take_data(self):
        if self.reply("DATA", 354):
            content = b"".join(iter(self.rfile.readline, b".\r\n"))
            self.has_sender = False
            if self.reply("end", 250):
                self.server.taken.append((self.recipient, message_from_bytes(content).get_payload()))


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
