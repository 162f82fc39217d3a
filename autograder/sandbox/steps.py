"""What a child is asked to do. It answers each step with one record, in order."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ImportFile:
    file: str


@dataclass(frozen=True)
class RunTest:
    test: str
    exercise: str


Step = ImportFile | RunTest


@dataclass(frozen=True)
class Plan:
    sources: Mapping[str, bytes]
    seed: str
    steps: list[Step]
