from collections.abc import Sequence
from typing import NamedTuple

from django.urls import URLPattern, URLResolver


class Routes(NamedTuple):
    """One feature's endpoints, by the address that they are under."""

    event: Sequence[URLPattern | URLResolver] = ()  # events/SLUG/
    play: Sequence[URLPattern | URLResolver] = ()  # play/TOKEN/
    site: Sequence[URLPattern | URLResolver] = ()
