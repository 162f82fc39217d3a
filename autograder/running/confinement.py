"""Shuts a process in, on Linux. Prepared once in the warm process, and entered by each fork."""

import ctypes
import os
import resource
import signal
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil

from autograder.errors import GraderFault
from autograder.running.readable import readable_paths
from autograder.running.setup import Setup
from autograder.running.syscalls import build_filter

NOBODY = 65534
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4


class Confinement:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._steps: list[Callable[[], None]] = []
        self._libc = ctypes.CDLL(None)
        if setup.confinement == "landlock":
            self._steps.append(_landlock(setup.private, setup.gpu))
        if setup.confinement != "none":
            self._steps.append(build_filter(setup.gpu).load)

    def enter(self) -> None:
        # CUDA reserves far more address space than it uses.
        kind = resource.RLIMIT_DATA if self._setup.gpu else resource.RLIMIT_AS
        memory = psutil.Process().memory_info()
        in_use = memory.data if self._setup.gpu else memory.vms
        for limit, most in (
            (kind, in_use + self._setup.memory_mb * 2**20),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
        # If the machine runs out of memory all the same, this process goes first.
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        if self._setup.confinement == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        self._libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        self._libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for step in self._steps:
            step()

    def prove(self) -> None:
        """Try what must be impossible. Call it from inside."""
        if self._setup.confinement == "none":
            return
        attempts: dict[str, Callable[[], object]] = {"open a socket": socket.socket}
        for path in self._setup.private:
            attempts[f"list {path}"] = lambda path=path: next(path.iterdir(), None)  # type: ignore[misc]
        for what, attempt in attempts.items():
            try:
                attempt()
            except OSError:
                continue
            raise GraderFault(f"confined code could still {what}")


def _landlock(private: Sequence[Path], gpu: bool) -> Callable[[], None]:
    from landlock import FSAccess, Ruleset

    rules = Ruleset()
    for path in readable_paths(private, gpu):
        rules.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else 0))
    devices = [Path(os.devnull), *(Path("/dev").glob("nvidia*") if gpu else ())]
    rules.allow(*(path for path in devices if not path.is_dir()), rules=FSAccess.all_file())

    def apply() -> None:
        ctypes.set_errno(0)  # The binding reads errno even after a success.
        rules.apply()

    return apply
