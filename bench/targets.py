"""What a row must reach. `is_met` gives None while the figure to compare with is missing."""

from dataclasses import dataclass

from bench.results import Measurement, Results


@dataclass(frozen=True)
class Faster:
    times: int

    def __str__(self) -> str:
        return "no slower" if self.times == 1 else f"{self.times}x faster"

    def is_met(self, ours: Measurement, row: str, results: Results) -> bool | None:
        peer = results.figures(row, "peer")
        if peer and peer.median >= self.times * ours.median:
            return True
        return False if peer and not peer.unfinished else None


@dataclass(frozen=True)
class Scales:
    """Our time, against our own on a smaller row."""

    times: int
    smaller_row: str
    smaller_work: str

    def __str__(self) -> str:
        return f"at most {self.times}x the time for {self.smaller_work}"

    def is_met(self, ours: Measurement, row: str, results: Results) -> bool | None:
        smaller = results.figures(self.smaller_row, "meshwright")
        return ours.median <= self.times * smaller.median if smaller else None


@dataclass(frozen=True)
class Under:
    """A limit holds for the worst run, not the median."""

    limit: int
    unit: str

    def __str__(self) -> str:
        return f"under {self.limit}{self.unit}"

    def is_met(self, ours: Measurement, row: str, results: Results) -> bool:
        return max(ours.values) < self.limit


@dataclass(frozen=True)
class No:
    """A fact that must be zero in every run."""

    fact: str

    def __str__(self) -> str:
        return f"no {self.fact}"

    def is_met(self, ours: Measurement, row: str, results: Results) -> bool:
        return ours.most(self.fact) == 0


@dataclass(frozen=True)
class Zero:
    """In every run."""

    def __str__(self) -> str:
        return "none"

    def is_met(self, ours: Measurement, row: str, results: Results) -> bool:
        return not any(ours.values)


@dataclass(frozen=True)
class NoMore(Faster):
    """Than the peer, for a row that counts."""

    times: int = 1

    def __str__(self) -> str:
        return "no more"


type Target = Faster | Zero | Scales | Under | No
