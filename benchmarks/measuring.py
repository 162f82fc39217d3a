"""Times a command and all that it starts. The machine must be otherwise idle."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)


@contextlib.contextmanager
def measured() -> Iterator[Cost]:
    """CPU time is the whole machine's, which misses no orphaned process."""

    def busy() -> float:
        times = psutil.cpu_times()
        return times.user + times.nice + times.system

    cost, wall, cpu = Cost(), time.perf_counter(), busy()
    yield cost
    cost.wall, cost.cpu = time.perf_counter() - wall, busy() - cpu


def run(program: str, *arguments: object, cwd: Path | None = None) -> None:
    command = [str(BIN / program), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def peak_memory_mb(program: str, *arguments: object) -> float:
    """Of all its processes together, with each shared page counted once (PSS)."""
    process = psutil.Popen([BIN / program, *map(str, arguments)], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        total = 0
        with contextlib.suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    total += member.memory_full_info().pss
        peak = max(peak, total)
        time.sleep(1)
    if process.returncode:
        sys.exit(f"{program} failed.")
    return peak / 2**20
