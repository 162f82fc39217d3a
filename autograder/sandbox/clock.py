"""The time that a student's process is charged for."""

import contextlib
import sys
import time

import psutil

POLL_SECONDS = 0.05
# Waiting for a core or a disk counts a little, since a process can contrive to wait for ever.
QUEUEING_SHARE = 1 / 30
# Other systems do not say reliably whether a process is asleep, so all its time counts.
QUEUEING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()


class Clock:
    """Counts the time that a process spends running or asleep, but not waiting for a core."""

    def __init__(self, process: psutil.Process) -> None:
        # At the latest reading. A quick step has none.
        self.threads = 0
        self._process, self._read_at = process, time.monotonic()
        self._cpu: float | None = None
        self._charged = 0.0

    def charged(self) -> float:
        now = time.monotonic()
        if now - self._read_at >= POLL_SECONDS:
            with self._process.oneshot():
                cpu, self.threads = sum(self._process.cpu_times()[:2]), self._process.num_threads()
                share = QUEUEING_SHARE if self._wants_to_run() else 1
            # Capped, since it may be the grader that was held up.
            waited = share * min(now - self._read_at, 2 * POLL_SECONDS)
            self._charged += max(waited, 0.0 if self._cpu is None else cpu - self._cpu)
            self._cpu, self._read_at = cpu, now
        return self._charged

    def _wants_to_run(self) -> bool:
        if not QUEUEING or self.threads == 1:
            return self._process.status() in QUEUEING
        for thread in self._process.threads():
            with contextlib.suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() in QUEUEING:
                    return True
        return False
