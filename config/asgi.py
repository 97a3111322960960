"""Django runs as WSGI on a few threads: as ASGI, a burst of requests exhausts the database's connections."""

import os
import warnings

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
warnings.filterwarnings("ignore", message="No directory at", module="django.core.handlers.base")


_django = get_wsgi_application()

from apps.live.lane import Lane  # noqa: E402 - it needs Django loaded
from apps.live.thread_pools import ThreadPools  # noqa: E402

application = Lane(ThreadPools(_django))
