"""Runs the tests from a notebook."""

import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent


def check(*exercises: str) -> float | None:
    """Show what pytest says about these exercises, or about all of them."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # nbgrader runs this cell only if the course has lost its link to the grader, and would
        # then score the stubs. It refuses a submission in which a cell earns too many points.
        return float("inf")
    # A process of its own: a crash spares the kernel, and the kernel's state spares the tests.
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--color=yes", "-p", "no:cacheprovider"]
        + [f"--exercise={name}" for name in exercises],
        cwd=FOLDER,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "COLUMNS": "80"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    # A notebook is handed in otherwise, and a stale zip beside the files would put them in doubt.
    text = "".join(line for line in run.stdout.splitlines(True) if "check.py submit" not in line)
    # `nbgrader validate` takes stderr for a failure, and unlike an error it lets "Run all" go on.
    print(text, end="", file=sys.stderr if run.returncode else sys.stdout, flush=True)
    return None
