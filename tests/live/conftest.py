import pytest
from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from apps.live import room
from apps.live.lane import Lane
from tests.live.client import Visitor
from tests.live.server import hosted


@pytest.fixture
def lane(transactional_db, monkeypatch):
    """The lane on a real socket, in this process. `lane.rendered` holds the paths that reached Django."""
    monkeypatch.setattr(room, "PAGE_SECONDS", 0.05)
    django, rendered = get_wsgi_application(), []

    def counted(environ, start_response):
        rendered.append(environ["PATH_INFO"])
        return django(environ, start_response)

    application = Lane(WSGIMiddleware(counted))
    with hosted(application) as port:
        visitor = Visitor(port)
        visitor.application, visitor.rendered = application, rendered
        yield visitor
        visitor.close()
