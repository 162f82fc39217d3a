"""`check.py watch`: reruns the tests of each file that is saved."""

import contextlib
import time
from pathlib import Path

from ..i18n import _
from ..spec import PUBLIC_SEEDS, AssignmentSpec
from .console import BLANK, RULE, show
from .folder import read_sources
from .protocol import RunReport
from .runner import Runner

# The files are read and compared. Notifications do not cross from Windows to WSL, and some drives
# keep times to the nearest two seconds.
POLL_SECONDS = 0.04


def watch(folder: Path, spec: AssignmentSpec) -> None:
    show([(_("Loading torch. This takes a few seconds, once."), "light")])
    own = set(spec.homes.values())
    sources, untested, told = read_sources(folder, spec.files), set(own), None
    with contextlib.closing(Runner(folder)) as runner:
        runner.begin(sources, sorted(untested), PUBLIC_SEEDS[0])
        while True:
            report = runner.poll(POLL_SECONDS)
            now = read_sources(folder, spec.files)
            if saved := {file for file in spec.files if now.get(file) != sources.get(file)}:
                sources = now
                untested |= saved if saved <= own else own
                runner.begin(sources, sorted(untested), PUBLIC_SEEDS[0])
            elif report:
                _show_report(report)
                untested = untested if report.is_searching else set()
            elif (step := runner.slow_step()) and step != told:
                told = step
                text = _("{name} is still running. If it is an endless loop, fix it and save.")
                show([(text.format(name=step.name), "yellow")])


def _show_report(report: RunReport) -> None:
    """Shows the points, and last the explanation, where a short terminal still has it."""
    passed = _("These all pass. Go on to the next file, or hand in: python check.py submit")
    waiting = _("{time}  Save a file to test it again. Ctrl-C stops.")
    lines = [
        *report.points,
        *((text, "yellow") for text in report.warnings),
        RULE,
        *(report.first_to_fix or [(passed, "green")]),
        BLANK,
    ]
    last = _("Looking for the faulty line...") if report.is_searching else waiting
    show([*lines, (last.format(time=time.strftime("%H:%M:%S")), "light")], clear=True)
