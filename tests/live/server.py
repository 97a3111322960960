"""The lane on a real socket, in this process and on the tests' database."""

import socket
import threading
from contextlib import contextmanager

from uvicorn import Config, Server

from tests.support.processes import wait_until


@contextmanager
def hosted(lane):
    """Gives its port."""

    class ClosingServer(Server):
        async def shutdown(self, sockets=None):
            lane.close()
            await super().shutdown(sockets)

    server = ClosingServer(Config(lane, log_config=None, access_log=False, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield port
        finally:
            server.should_exit = True
            thread.join()
