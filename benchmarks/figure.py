from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A ratio of two measurements from the same run, with its target."""

    key: str
    value: float
    at_least: float
    detail: str

    @property
    def holds(self) -> bool:
        return self.value >= self.at_least
