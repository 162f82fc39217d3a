"""pytest-timeout's timer, made to cost one exercise on Windows too, and to outlast `except:`."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

import pytest

from ..i18n import _
from ..startup import showable

SETTINGS = pytest.StashKey[Any]()
TIMERS = pytest.StashKey[list[threading.Timer]]()
GRACE_SECONDS = 5


class Failed(BaseException):
    """Reads like the exception that pytest-timeout raises from its signal handler."""

    def __str__(self) -> str:
        return "Timeout"


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: Any) -> bool | None:
    mark = item.get_closest_marker("exercise")
    if mark is None:
        return None
    item.stash[SETTINGS] = settings
    _after(item, settings.timeout + GRACE_SECONDS, lambda: _end_the_run(item, mark.args[0]))
    if hasattr(signal, "SIGALRM"):
        return None
    # On Windows pytest-timeout would end the whole run, and with it the other exercises' points.
    thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Failed)
    _after(
        item, settings.timeout, lambda: ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
    )
    return True


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_timeout_cancel_timer(item: pytest.Item) -> None:
    timers = item.stash.get(TIMERS, [])
    while timers:
        timers.pop().cancel()


def _after(item: pytest.Item, seconds: float, action: Callable[[], object]) -> None:
    import pytest_timeout

    timer = threading.Timer(seconds, lambda: pytest_timeout.is_debugging() or action())
    timer.daemon = True
    item.stash.setdefault(TIMERS, []).append(timer)
    timer.start()


def _end_the_run(item: pytest.Item, exercise: str) -> None:
    """Ends pytest at once. Code that catches the time-out catches Ctrl-C too, and would hang."""
    if capture := item.config.pluginmanager.getplugin("capturemanager"):
        capture.suspend_global_capture()
    text = _(
        "{exercise} could not be stopped, so the run ends here. Look for an endless loop around "
        "`except:` in it, or in what it calls."
    )
    print("\n" + showable(text.format(exercise=exercise)), file=sys.__stdout__, flush=True)
    os._exit(pytest.ExitCode.TESTS_FAILED)


def restart(item: pytest.Item) -> None:
    """Starts the time limit again, for what we run without pytest's knowing."""
    if SETTINGS in item.stash:
        item.config.hook.pytest_timeout_cancel_timer(item=item)
        item.config.hook.pytest_timeout_set_timer(item=item, settings=item.stash[SETTINGS])
