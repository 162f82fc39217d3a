"""Shuts a process in, on Linux. Prepared once in the warm process, and entered by each fork."""

import contextlib
import ctypes
import os
import resource
import signal
import socket
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from autograder.errors import GraderFault
from autograder.sandbox.readable import readable_paths
from autograder.sandbox.setup import Setup
from autograder.sandbox.syscalls import build_filter

NOBODY = 65534
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
CAPABILITY_VERSION_3 = 0x20080522
# CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH. Python may belong to another user; Landlock still rules.
READING_CAPABILITIES = 0b110
MOST_OPEN_FILES = 1024


class Confinement:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._steps: list[Callable[[], None]] = []
        self._libc = ctypes.CDLL(None)
        if setup.confinement == "landlock":
            self._steps.append(_landlock(setup))
        if setup.confinement != "none":
            self._steps.append(build_filter(setup.gpu, writes=bool(setup.room)).load)
        if setup.confinement == "user":
            setup.top.chmod(0o711)
            os.chown(setup.scratch, NOBODY, NOBODY)

    def adopt_orphans(self) -> None:
        """Whatever a fork leaves running becomes a child of the caller, wherever it has moved."""
        self._libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def enter(self) -> None:
        # CUDA reserves far more address space than it uses.
        kind = resource.RLIMIT_DATA if self._setup.gpu else resource.RLIMIT_AS
        memory = psutil.Process().memory_info()
        in_use = memory.data if self._setup.gpu else memory.vms
        for limit, most in (
            (kind, in_use + self._setup.memory_mb * 2**20),
            (resource.RLIMIT_CORE, 1),  # Unlike 0, this also stops a dump to a crash reporter.
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            *[(resource.RLIMIT_FSIZE, self._setup.disk_bytes)] * bool(self._setup.room),
        ):
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
        # If the machine runs out of memory all the same, this process goes first.
        with contextlib.suppress(OSError):
            Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        if self._setup.confinement == "landlock":
            self._drop_capabilities()
        if self._setup.confinement == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        self._libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for step in self._steps:
            step()

    def _drop_capabilities(self) -> None:
        """Gives up root's powers but reading. With them, madvise could poison shared memory."""
        header, sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
        self._libc.capget(header, sets)
        kept = sets[0] & READING_CAPABILITIES
        if self._libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)) != 0:
            raise GraderFault("capabilities cannot be dropped")

    def prove(self) -> None:
        """Try what must be impossible. Call it from inside."""
        if self._setup.confinement == "none":
            return
        attempts: dict[str, Callable[[], object]] = {"open a socket": socket.socket}
        for path in self._setup.private:
            attempts[f"list {path}"] = lambda path=path: next(path.iterdir(), None)  # type: ignore[misc]
        attempts["write outside its folder"] = (self._setup.top / "proof").touch
        for what, attempt in attempts.items():
            try:
                attempt()
            except OSError:
                continue
            raise GraderFault(f"confined code could still {what}")


def _landlock(setup: Setup) -> Callable[[], None]:
    from landlock import FSAccess, Ruleset

    devices = [Path(os.devnull), *(Path("/dev").glob("nvidia*") if setup.gpu else ())]
    with _landlock_call():
        rules = Ruleset()
        own = [path for path in (setup.tests_folder, setup.top / "shelf") if path.exists()]
        for path in [*readable_paths(setup.private, setup.gpu), *own]:
            access = FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else 0)
            rules.allow(path, rules=access)
        rules.allow(*(path for path in devices if not path.is_dir()), rules=FSAccess.all_file())
        if setup.room:
            rules.allow(setup.scratch)  # The filter lets it make only files and folders.

    def apply() -> None:
        with _landlock_call():
            rules.apply()

    return apply


@contextlib.contextmanager
def _landlock_call() -> Iterator[None]:
    ctypes.set_errno(0)  # The binding reads errno even after a success.
    try:
        yield
    except ValueError:  # To explain a failure it parses the kernel's name, and trips on "6.6.105+".
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}") from None
