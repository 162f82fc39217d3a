"""Refuses at home what grading refuses, so that the score to expect holds. It is no protection."""

import errno
import functools
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from ..recording.places import can_break_off

# Python's audit events.
READS = frozenset({"open", "os.listdir", "os.scandir"})
REFUSED = frozenset(
    """socket.__new__ subprocess.Popen os.system os.fork os.exec os.posix_spawn os.spawn os.kill
    os.startfile os.mkdir os.remove os.rename os.rmdir os.chmod os.truncate os.utime os.link
    os.symlink""".split()
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def refuse_as_grading_does() -> None:
    """From now on the student's code can write no file, and read only Python's own."""
    tempfile.gettempdir()  # Finding it means writing to it.
    packages = [entry for entry in sys.path if entry.endswith("-packages")]
    readable = [Path(folder).absolute() for folder in (sys.prefix, sys.base_prefix, *packages)]

    def is_harmless(event: str, details: tuple[Any, ...]) -> bool:
        if isinstance(details[0], int):
            return True
        path = Path(os.fsdecode(details[0] or ".")).absolute()
        writes = event == "open" and details[2] & WRITING
        return not writes and any(map(path.is_relative_to, readable))

    def check(event: str, details: tuple[Any, ...]) -> None:
        is_refused = event in REFUSED or event in READS and not is_harmless(event, details)
        if is_refused and can_break_off(sys._getframe()):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    save = torch.save

    @functools.wraps(save)
    def audited_save(obj: object, f: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(f, (str, os.PathLike)):  # torch opens it in C++, unseen by Python.
            sys.audit("open", f, "w", os.O_WRONLY)
        save(obj, f, *args, **kwargs)

    torch.save = audited_save
    sys.addaudithook(check)


def peak_memory_mb() -> float:
    """The most that this process has used so far. 0 on Windows, which does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20
