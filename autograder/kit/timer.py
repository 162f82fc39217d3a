"""pytest-timeout's timer, restarted for each test that we run behind pytest's back."""

import ctypes
import signal
import threading
from typing import Any

import pytest

SETTINGS = pytest.StashKey[Any]()
THREAD_TIMER = pytest.StashKey[threading.Timer]()


class Failed(BaseException):
    """Reads like the exception that pytest-timeout raises from its signal handler."""

    def __str__(self) -> str:
        return "Timeout"


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: Any) -> bool | None:
    item.stash[SETTINGS] = settings
    if hasattr(signal, "SIGALRM") or not item.get_closest_marker("exercise"):
        return None
    # On Windows pytest-timeout would end the whole run, and with it the other exercises' points.
    import pytest_timeout

    thread = ctypes.c_ulong(threading.get_ident())

    def interrupt() -> None:
        if not pytest_timeout.is_debugging():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Failed))

    timer = item.stash[THREAD_TIMER] = threading.Timer(settings.timeout, interrupt)
    timer.daemon = True
    timer.start()
    return True


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_timeout_cancel_timer(item: pytest.Item) -> None:
    if THREAD_TIMER in item.stash:
        item.stash[THREAD_TIMER].cancel()


def restart(item: pytest.Item) -> None:
    if SETTINGS in item.stash:
        item.config.hook.pytest_timeout_cancel_timer(item=item)
        item.config.hook.pytest_timeout_set_timer(item=item, settings=item.stash[SETTINGS])
