"""The garbage collector's settings for a web process or a worker."""

import gc


def collect_less_often() -> None:
    """By default, waking every stream or reading a large event's history sets off full collections."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
