"""What the process that forks students' code is told. It holds no solution, seed or result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# "user" is for a container without Landlock that we run in as root: the code runs as nobody under
# the seccomp filter, and the private folders must be closed to that user.
Mode = Literal["landlock", "user", "none"]


@dataclass(frozen=True)
class Setup:
    tests: dict[str, bytes]
    files: list[str]
    homes: dict[str, str]
    attributes: dict[str, list[str]]
    bans: dict[str, tuple[str, ...]]
    seconds: float
    memory_mb: int
    output_mb: float
    gpu: bool
    confinement: Mode
    private: tuple[Path, ...]
