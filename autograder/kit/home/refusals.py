"""Refuses at home what grading refuses, so that the score to expect holds. It is no protection."""

import errno
import functools
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..recording.places import can_break_off
from ..recording.room import Room
from ..recording.tensors import loaded_torch

# Python's audit events.
READS = frozenset({"open", "os.listdir", "os.scandir"})
CHANGES = frozenset({"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.chmod", "os.truncate"})
REFUSED = frozenset(
    """socket.__new__ subprocess.Popen os.system os.fork os.exec os.posix_spawn os.spawn os.kill
    os.startfile os.utime os.link os.symlink""".split()
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# One run of pytest can cover several assignments, and an audit hook cannot be taken back.
_rooms: list[Room] = []


def refuse_as_grading_does(room: Room | None) -> None:
    """From now on the student's code can read only Python's files and the room's.

    It can write only in the room's scratch folder.
    """
    _rooms[:] = [room] if room else []
    _install()


@functools.cache
def _install() -> None:
    tempfile.gettempdir()  # Finding it means writing to it.
    packages = [entry for entry in sys.path if entry.endswith("-packages")]
    system = ("/usr/share/zoneinfo", "/sys", "/proc/cpuinfo")
    readable = [Path(path).absolute() for path in (sys.prefix, sys.base_prefix, *packages, *system)]

    def is_harmless(event: str, details: tuple[Any, ...]) -> bool:
        if isinstance(details[0], int):
            return True
        path = Path(os.path.abspath(os.fsdecode(details[0] or ".")))  # noqa: PTH100 (keeps links)
        if event in CHANGES or event == "open" and details[2] & WRITING:
            return any(path.is_relative_to(room.scratch) for room in _rooms)
        return any(map(path.is_relative_to, [*readable, *(room.top for room in _rooms)]))

    def check(event: str, details: tuple[Any, ...]) -> None:
        is_refused = event in REFUSED or (
            (event in READS or event in CHANGES) and not is_harmless(event, details)
        )
        if is_refused and can_break_off(sys._getframe()):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    sys.addaudithook(check)
    if torch := loaded_torch():
        _audit_saving(torch)


def _audit_saving(torch: Any) -> None:
    save = torch.save

    @functools.wraps(save)
    def audited_save(obj: object, f: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(f, (str, os.PathLike)):  # torch opens it in C++, unseen by Python.
            sys.audit("open", f, "w", os.O_WRONLY)
        save(obj, f, *args, **kwargs)

    torch.save = audited_save


def peak_memory_mb() -> float:
    """The most that this process has used so far. 0 on Windows, which does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20
