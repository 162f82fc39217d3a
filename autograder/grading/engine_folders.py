"""The temporary folder of an engine. One that a killed run has left is removed by the next."""

import contextlib
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from autograder.sandbox.setup import OWN_FILES

PREFIX, LOCK = "autograder-engine-", ".lock"


class EngineFolder:
    def __init__(self) -> None:
        _remove_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
        self._lock = FileLock(self.path / LOCK, thread_local=False)
        self._lock.acquire()
        (self.path / OWN_FILES).mkdir(mode=0o700)  # Only now: it says that the lock was taken.

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._lock.release()


def _remove_abandoned() -> None:
    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):  # It is in use, or another user's.
            if not path.is_symlink() and (path / OWN_FILES).is_dir():
                with FileLock(path / LOCK, timeout=0):
                    shutil.rmtree(path)
