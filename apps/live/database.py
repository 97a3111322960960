"""The lane's only way to the database: a few threads, however many phones there are."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import close_old_connections

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(4, "live")


async def read(query: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def run() -> T:
        try:
            return query(*args, **kwargs)
        finally:
            close_old_connections()  # as after a request, so that a broken one is replaced

    return await asyncio.get_running_loop().run_in_executor(_threads, run)
