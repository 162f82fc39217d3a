"""A search may try `open(3)` for `open(path)`, which would write to and close one of our files."""

import contextlib
import errno
import functools
import os
import sys
from collections.abc import Iterator
from typing import Any

from ..recording.places import is_student

_searches: list[object] = []


@contextlib.contextmanager
def no_opening_by_number() -> Iterator[None]:
    _install()
    _searches.append(object())
    try:
        yield
    finally:
        _searches.pop()


@functools.cache
def _install() -> None:
    """An audit hook cannot be taken back."""

    def check(event: str, details: tuple[Any, ...]) -> None:
        is_by_number = event == "open" and isinstance(details[0], int)
        if is_by_number and _searches and is_student(sys._getframe(1)):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))

    sys.addaudithook(check)
