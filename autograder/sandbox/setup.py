"""What the process that forks students' code is told. It holds no solution, seed or result."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from autograder.kit.recording.room import Room
from autograder.kit.spec import Outline

if TYPE_CHECKING:
    from autograder.kit.plain.running import PlainTests

# "user" is for a container without Landlock that we run in as root: the code runs as nobody under
# the seccomp filter, and the private folders must be closed to that user.
Mode = Literal["landlock", "user", "none"]
# Under `top`, for the judge's temporary files. They hold solutions, and go even if it is killed.
OWN_FILES = "judge"


@dataclass(frozen=True)
class Setup:
    tests: dict[str, bytes]
    outline: Outline
    bans: dict[str, tuple[str, ...]]
    seconds: float
    memory_mb: int
    output_mb: float
    gpu: bool
    confinement: Mode
    private: tuple[Path, ...]
    # A folder for this process alone, with the data on its shelf.
    top: Path
    # What student code may write there, and the most that the scratch folder then holds.
    disk_mb: float = 0
    disk_bytes: int = 0

    @property
    def tests_folder(self) -> Path:
        return self.top / "collected"

    @property
    def scratch(self) -> Path:
        return self.top / "scratch"

    @cached_property
    def room(self) -> Room | None:
        return Room(self.top) if self.disk_mb else None

    @cached_property
    def plain(self) -> "PlainTests":
        """The launcher makes it, so that a child has only to collect."""
        from autograder.kit.plain.running import PlainTests

        assert self.room
        return PlainTests(self.room, self.outline.modules)
