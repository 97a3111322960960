import gc
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    """A ratio of two measurements from the same run, with its target; or a time that is only reported."""

    key: str
    value: float | None  # None where it could not be measured, which counts as a miss
    detail: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self) -> bool:
        return (
            self.value is not None
            and (self.at_least is None or self.value >= self.at_least)
            and (self.at_most is None or self.value <= self.at_most)
        )

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"{self.at_least:g} or more"
        return "" if self.at_most is None else f"{self.at_most:g} or less"


def timed(work: Callable[[], T]) -> tuple[T, float]:
    gc.collect()
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def median_ratio(above: Iterable[float], below: Iterable[float]) -> float:
    return statistics.median(one / other for one, other in zip(above, below, strict=True))


def slow_end(seconds: Sequence[float]) -> float:
    """The 95th percentile."""
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]


def in_ms(seconds: Iterable[float]) -> str:
    """The median, for a figure's detail."""
    ms = statistics.median(seconds) * 1000
    return f"{ms:.1f} ms" if ms < 100 else f"{ms:.0f} ms"
