"""Keeps what has been computed, by a hash of all that it depends on. Losing it costs only time."""

import contextlib
import hmac
import pickle
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.bundle import hashed
from autograder.course.model import Assignment
from autograder.course.secret import private_folder

Value = TypeVar("Value")
CACHE_FOLDER = ".autograder-cache"
IN_RESULTS = ".records"
# So that no submission can fill the disk.
MOST_BYTES = 4 * 2**20
SIGNATURE_BYTES = 32


@dataclass(frozen=True)
class CacheFolders:
    """Where the known mistakes' records are kept, and the submissions'. None keeps nothing."""

    course: Path | None = None
    submissions: Path | None = None


NO_CACHES = CacheFolders()


def cache_folders(assignment: Assignment, results: Path | None = None) -> CacheFolders:
    course = private_folder(assignment) / CACHE_FOLDER / "records" / assignment.name
    return CacheFolders(course, results and results.resolve() / IN_RESULTS)


class Cache:
    """One SQLite file for all processes. A value counts only with its signature by the seed."""

    def __init__(self, folder: Path | None = None, seed: str = "", *common: object) -> None:
        """`common` is what every value depends on. A file that was made for another is deleted."""
        self._signing_key = hashed(seed, *common)
        self._path = folder and folder / f"{hashed(self._signing_key).hex()[:16]}.sqlite"
        self._database: sqlite3.Connection | None = None

    def get(self, key: bytes) -> Any:
        """The value, or None."""
        for (stored,) in self._query("SELECT CAST(value AS BLOB) FROM kept WHERE key = ?", key):
            signature, packed = stored[:SIGNATURE_BYTES], stored[SIGNATURE_BYTES:]
            if signature == self._signature(key, packed):
                return pickle.loads(zlib.decompress(packed))
        return None

    def put(self, key: bytes, value: object) -> None:
        if self._path and len(pickled := pickle.dumps(value)) <= MOST_BYTES:
            packed = zlib.compress(pickled, 1)
            self._query(
                "REPLACE INTO kept VALUES (?, ?)", key, self._signature(key, packed) + packed
            )

    def remembered(self, key: bytes, compute: Callable[[], Value]) -> Value:
        if (kept := self.get(key)) is None:
            self.put(key, kept := [compute()])
        value: Value = kept[0]
        return value

    def _signature(self, key: bytes, packed: bytes) -> bytes:
        return hmac.digest(self._signing_key, key + packed, "sha256")

    def _query(self, statement: str, *values: bytes) -> list[Any]:
        if self._path:
            with self._unless_it_fails(self._path):
                self._database = self._database or _opened(self._path)
                rows = self._database.execute(statement, values).fetchall()
                return [row for row in rows if row[0]]
        return []

    @contextlib.contextmanager
    def _unless_it_fails(self, path: Path) -> Iterator[None]:
        """After a failure this process does without, and a damaged file makes way for a new one."""
        try:
            yield
        except (OSError, ValueError, sqlite3.Error) as error:
            self._path = None
            if getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY:
                with contextlib.suppress(OSError):
                    path.unlink()


def _opened(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.with_name(".gitignore").write_bytes(b"*\n")
    for other in path.parent.glob("*.sqlite"):
        if other != path:
            other.unlink(missing_ok=True)
    path.touch(mode=0o600)
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        """PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
        CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB)"""
    )
    return database
