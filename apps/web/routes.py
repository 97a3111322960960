from collections.abc import Sequence
from typing import NamedTuple

from django.urls import URLPattern, URLResolver


class Routes(NamedTuple):
    """One feature's pages, by the address that they are under."""

    console: Sequence[URLPattern | URLResolver] = ()  # /e/SLUG/console/
    event: Sequence[URLPattern | URLResolver] = ()  # /e/SLUG/
    own_page: Sequence[URLPattern | URLResolver] = ()  # /p/TOKEN/
    site: Sequence[URLPattern | URLResolver] = ()
