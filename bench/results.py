"""The content of bench.json."""

import platform
import statistics
from os import sched_getaffinity
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from bench.usage import kibibytes
from lab.shell import LabError

type SubjectName = Literal["meshwright", "peer"]


class Sample(BaseModel):
    value: float
    """In the row's unit."""
    facts: dict[str, float] = {}
    cpu_seconds: dict[str, float] = {}
    """By program, for the whole machine."""
    unfinished: bool = False
    """The wait was given up, so the value is a lower bound."""
    part: str = ""
    """Says which row it belongs to, if its work serves several."""

    def of_part(self, part: str) -> Self:
        return self.model_copy(update={"part": part})


class Measurement(BaseModel):
    """One operator's runs of one row. A failure leaves no samples."""

    version: str
    commit: str
    date: str
    samples: list[Sample] = []
    error: str | None = None

    @property
    def values(self) -> list[float]:
        return [sample.value for sample in self.samples]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def unfinished(self) -> bool:
        return any(sample.unfinished for sample in self.samples)

    def most(self, fact: str) -> float:
        return max(sample.facts[fact] for sample in self.samples)


class Machine(BaseModel):
    processor: str
    cores: int
    memory_gib: int
    linux: str
    kubernetes: str

    @classmethod
    def here(cls, kubernetes: str) -> Self:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        return cls(
            processor=next(line.partition(":")[2].strip() for line in lines if line.startswith("model name")),
            cores=len(sched_getaffinity(0)),
            memory_gib=round(kibibytes(Path("/proc/meminfo"), "MemTotal") / 2**20),
            linux=platform.release().partition("-")[0],
            kubernetes=kubernetes,
        )


class Results(BaseModel):
    machine: Machine
    rows: dict[str, dict[SubjectName, Measurement]] = {}

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            return cls.model_validate_json(file.read_bytes())
        except FileNotFoundError:
            raise LabError(f"there is no {file}; run 'make bench' first") from None
        except ValidationError as error:
            raise LabError(f"{file} is not a result of this benchmark; delete it. {error}") from None

    @classmethod
    def resume(cls, file: Path, machine: Machine) -> Self:
        """The results to add to. Figures from different machines must not meet in a ratio."""
        results = cls.load(file) if file.exists() else cls(machine=machine)
        if results.machine != machine:
            raise LabError(f"{file} was measured on another machine ({results.machine}); delete it")
        return results

    def save(self, file: Path) -> None:
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"{self.model_dump_json(indent=2, exclude_defaults=True)}\n")

    def record(self, row: str, subject: SubjectName, measurement: Measurement) -> None:
        self.rows.setdefault(row, {})[subject] = measurement

    def figures(self, row: str, subject: SubjectName) -> Measurement | None:
        """None if it was not measured, or failed."""
        measurement = self.rows.get(row, {}).get(subject)
        return measurement if measurement and measurement.samples else None
