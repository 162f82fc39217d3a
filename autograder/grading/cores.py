"""How many processes can run at once."""

import contextlib
import math
import os
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
# Where cgroup 2 and cgroup 1 keep a container's CPU time for each period, and that period.
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def cores(cgroup: Path = CGROUP) -> int:
    """Counts the cores that this process may use, within its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [count or 1]
    for files in QUOTA_FILES:
        # With no quota the files are missing, or say "max" or -1.
        with contextlib.suppress(OSError, ValueError):
            quota, period = (int(n) for file in files for n in (cgroup / file).read_text().split())
            limits += [math.ceil(quota / period)] if quota > 0 else []
    return min(limits)
