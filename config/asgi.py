"""Django runs as WSGI on a few threads: as ASGI, a burst of requests exhausts the database's connections."""

import os
import warnings

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
warnings.filterwarnings("ignore", message="No directory at", module="django.core.handlers.base")


_django = WSGIMiddleware(get_wsgi_application(), workers=8)  # type: ignore[arg-type]

from apps.live.lane import Lane  # noqa: E402 - it needs Django loaded

application = Lane(_django)  # type: ignore[arg-type]
