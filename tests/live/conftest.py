import socket
import threading

import pytest
from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from uvicorn import Config, Server

from apps.live import room
from apps.live.lane import Lane
from tests.live.listening import Visitor
from tests.processes import wait_until


@pytest.fixture
def lane(transactional_db, monkeypatch):
    """The lane on a real socket, in this process. `lane.rendered` holds the paths that reached Django."""
    monkeypatch.setattr(room, "PAGE_SECONDS", 0.05)
    django, rendered = get_wsgi_application(), []

    def counted(environ, start_response):
        rendered.append(environ["PATH_INFO"])
        return django(environ, start_response)

    application = Lane(WSGIMiddleware(counted))

    class ClosingServer(Server):
        async def shutdown(self, sockets=None):
            application.close()
            await super().shutdown(sockets)

    server = ClosingServer(Config(application, log_config=None, access_log=False, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        visitor = Visitor(listener.getsockname()[1])
        visitor.application, visitor.rendered = application, rendered
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        wait_until(lambda: server.started)
        yield visitor
        visitor.close()
        server.should_exit = True
        thread.join()
