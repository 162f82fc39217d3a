"""Searches a student's failing exercises for their faulty lines, as grading will."""

import time
from collections.abc import Callable
from dataclasses import replace

from ..judging.judge import Judge
from ..judging.slips import with_location
from ..judging.verdict import Verdict
from ..locating.clues import Quest, read_clues
from ..locating.finder import locate
from ..locating.snippets import encoded, snippets_of
from ..locating.trials import Trials
from ..location import Repaired
from ..recording.output import quietly
from ..release import ShippedOracle
from ..statuses import Status
from .workbench import Workbench

# A search ends by its count of steps, in a few seconds. This is for code that is slow in itself.
MOST_SECONDS = 60


def to_search(bench: Workbench) -> list[str]:
    """The exercises that are yet to be searched. The one that is explained comes first."""
    first = bench.first_to_fix()
    names = dict.fromkeys([*([first.exercise] if first else []), *bench.spec.exercises])
    ready = (name for name in names if name not in bench.located and bench.is_fully_run(name))
    return [name for name in ready if bench.verdict(name).can_be_located]


def search(bench: Workbench, exercise: str, check_in: Callable[[], None] = lambda: None) -> None:
    """`check_in` is called between tests, and may raise to end the search."""
    spec, seeds, deadline = bench.spec, bench.release.seeds, time.monotonic() + MOST_SECONDS
    verdict = bench.located[exercise] = bench.verdict(exercise)
    tests = [test for test in verdict.tests if not test.gpu]
    passed = [name for name in spec.exercises if bench.verdict(name).status == Status.PASSED]
    expected = ShippedOracle(bench.release, tests, seeds[0]).records(exercise)
    banned = spec.exercises[exercise].banned

    def keep_time() -> None:
        check_in()
        if time.monotonic() > deadline:
            raise TimeoutError

    def judged(files: Repaired, seed: str) -> Verdict:
        sources = {**bench.program.sources, **encoded(files)}
        version = tuple(snippets_of(exercise, sources, spec.homes, passed))
        trials = Trials(bench.program, version, seed, keep_time)
        records = {test.name: trials.record(bench.cases[test.name], banned) for test in tests}
        oracle = ShippedOracle(bench.release, bench.release.tests, seed)
        return Judge(spec, tests, oracle, records).verdict(exercise)

    def retest(files: Repaired) -> Verdict:
        """A repair must also hold on the inputs that it was not found on."""
        found = judged(files, bench.seed)
        is_confirmed = found.status != Status.PASSED or bench.is_last_seed
        return found if is_confirmed else judged(files, seeds[-1])

    try:
        with quietly():
            clues = read_clues(bench.folder, exercise)
            quest = Quest.of(verdict, spec, seeds[0], expected, clues, passed)
            location = locate(bench.program, bench.cases.values(), quest, keep_time)
            bench.located[exercise] = with_location(verdict, location, spec, retest)
    except Exception:  # Whatever changed code has done, the student still needs the summary.
        bench.located[exercise] = replace(verdict, search_was_cut_short=True)
