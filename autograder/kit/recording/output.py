"""Takes what the code under test prints."""

import contextlib
import io
import math
import sys
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

from ..records import Stop
from ..statuses import StopKind
from .places import Unavailable

KEPT_BYTES = 4000


class Drain(io.RawIOBase):
    """Keeps only the end of what is printed, and objects to a flood."""

    name = "<stdout>"

    def __init__(self, limit_mb: float) -> None:
        self.stream = io.TextIOWrapper(self, "utf-8", "replace", write_through=True)
        self.stop = Stop(StopKind.OUTPUT, text=f"{limit_mb:g}")
        self._left, self._end = limit_mb * 2**20, b""

    @property
    def is_flooded(self) -> bool:
        return self._left < 0

    @property
    def text(self) -> str:
        return self._end.decode(errors="replace")

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self._left -= len(data)
        if self.is_flooded:
            raise Unavailable(self.stop)
        self._end = (self._end + bytes(data[-KEPT_BYTES:]))[-KEPT_BYTES:]
        return len(data)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """For runs that the student did not ask for: nothing is shown, and nothing waits for a key."""
    nowhere = Drain(math.inf).stream
    with (
        mock.patch.multiple(sys, stdout=nowhere, stderr=nowhere, stdin=io.StringIO()),
        mock.patch.object(sys, "breakpointhook", lambda *args, **kwargs: None),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        yield
