"""Arranges the end of a pytest run, which may cover several assignments."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .. import startup
from ..i18n import _
from ..plan import plan_around
from ..statuses import Status
from . import searching, summary
from .console import BLANK, RULE, Line
from .interfaces import InNotebook, Interface, InTerminal
from .refusals import refuse_as_grading_does
from .workbench import Workbench, can_wait


@dataclass(frozen=True)
class Closing:
    # Each exercise's place on the student's path.
    order: Mapping[str, int]
    # By test.
    printed: Mapping[str, str]
    # The exercises that a notebook's cell asked for. None in a terminal.
    asked_in_notebook: Sequence[str] | None

    def lines(self, benches: Sequence[Workbench], searches: bool) -> Iterator[Line]:
        if mismatch := next(filter(None, (b.mismatch(b.faults()) for b in benches)), ""):
            yield from [RULE, (mismatch, "yellow")]
            return
        for bench in benches if searches else ():
            yield from _search(bench)
        faults = [(bench, verdict) for bench in benches for verdict in bench.faults()]
        first = min(
            faults,
            key=lambda f: (can_wait(f[1]), f[0].is_optional(f[1]), self.order[f[1].exercise]),
            default=None,
        )
        ahead = [b for b in benches if first and b is not first[0] and _is_ahead(b)]
        for bench in (bench for bench in benches if bench not in ahead):
            yield from self._points(bench)
        if ahead:
            names = ", ".join(bench.folder.name for bench in ahead)
            yield from [BLANK, (_("Not started: {folders}").format(folders=names), "yellow")]
        # Last, where a short terminal still shows it.
        if first:
            bench, verdict = first
            startup.speak(bench.spec.catalogue)
            yield RULE
            yield from summary.first_thing_to_fix(verdict, self.printed, self._interface(bench))

    def _points(self, bench: Workbench) -> Iterator[Line]:
        startup.speak(bench.spec.catalogue)
        yield RULE
        yield startup.legible_title(bench.spec.title, bench.spec.name), "bold"
        yield BLANK
        yield from summary.points(bench, dict.fromkeys(self.asked_in_notebook or ()))
        yield from summary.when_all_pass(bench, self._interface(bench))

    def _interface(self, bench: Workbench) -> Interface:
        if self.asked_in_notebook is not None:
            return InNotebook()
        return InTerminal.of(plan_around(bench.folder), bench.folder)


def _search(bench: Workbench) -> Iterator[Line]:
    if not (names := searching.to_search(bench)):
        return
    startup.speak(bench.spec.catalogue)
    yield _("Looking for the faulty line..."), "light"
    bench.begin = lambda key, name: None
    refuse_as_grading_does(bench.room)  # Changed code must not touch the student's files.
    with contextlib.suppress(KeyboardInterrupt):  # The summary is still worth showing.
        for name in names:
            searching.search(bench, name)


def _is_ahead(bench: Workbench) -> bool:
    """Whether it is an assignment of a workspace that the learner has not begun."""
    statuses = {bench.verdict(name).status for name in bench.spec.exercises}
    is_untouched = statuses == {Status.NOT_STARTED} and not bench.program.skipped
    return is_untouched and bool(startup.read_workspace(bench.folder.parent))
