"""Runs tests on versions of an exercise, each put in the place of the student's own for a while."""

import functools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from ..judging.compare import first_difference, same_entry, same_form
from ..recording.cases import Case, run_case
from ..recording.places import Unavailable
from ..recording.program import Program
from ..records import Entry, Record
from .snippets import Snippet
from .summaries import Summary
from .tracing import TRACER, StepCounter, Tracer, TrialLimits, instrumented

# An exercise's snippets, some of them changed.
Version = tuple[Snippet, ...]
# TrialLimits is counted in steps and not in seconds, so that every machine finds the same repair.
# A step is about the time of two statements.
STEPS_OF_A_TEST = 10
STEPS_OF_AN_ENTRY = 2
# A changed version may take this much, or this many times as much as the original.
LEAST_ALLOWED, TIMES_AS_MUCH = TrialLimits(statements=20_000, largest=200_000), 10
# Ordinary Python has many changes that never end, and each would use up a third of a search.
LEAST_FOR_PLAIN = 1_000
ORIGINAL_ALLOWED = TrialLimits(statements=2_000_000, largest=50_000_000)


class _Ended(BaseException):
    """Leaves a test that has failed, without the cost of a record."""


class _Wrong(BaseException):
    """Ends a test at its first wrong result. Its argument says if that has the right form."""


class _Check:
    def __init__(self, expected: Record) -> None:
        self._expected, self.right = expected.entries, 0

    def __call__(self, entries: list[Entry]) -> None:
        for yours, target in zip(entries[self.right :], self._expected[self.right :], strict=False):
            if not same_entry(yours, target, target.notes):
                raise _Wrong(same_form(yours, target))
            self.right += 1


@dataclass(frozen=True)
class TrialResult:
    passes: bool
    # How far the test gets: its right entries, whether the next comes, and if in the right form.
    progress: tuple[int, bool, bool]
    # The first values of the lines that were probed.
    probes: list[Summary]


class Trials:
    def __init__(
        self,
        program: Program,
        original: Version,
        seed: str,
        check_in: Callable[[], None] = lambda: None,
    ) -> None:
        """`check_in` is called before each test, and may raise to end the search."""
        self.original, self.steps = original, 0
        self._program, self._seed, self._check_in = program, seed, check_in
        self._compile = functools.lru_cache(maxsize=64)(instrumented)
        # By test: what a changed version may take.
        self._allowances: dict[str, TrialLimits] = {}

    def variables_of(self, snippet: Snippet) -> dict[str, Any]:
        return vars(self._program.load(snippet.file))

    def trace(self, version: Version, case: Case, expected: Record | None = None) -> Tracer:
        """With `expected`, a family is traced no further than its first wrong result."""
        tracer = Tracer(self._allowed(version, case), version)
        check = _Check(expected) if expected and case.spec.is_ranged else None
        with self._installed(version, tracer, case), suppress(_Ended):
            run_case(case, self._program, self._seed, after_check=check, on_error=_end)
        return tracer

    def record(self, case: Case, banned: tuple[str, ...] = ()) -> Record:
        self._check_in()
        counter = StepCounter(LEAST_ALLOWED if case.is_rung else ORIGINAL_ALLOWED)
        with self._installed(self.original, counter, case):
            return run_case(case, self._program, self._seed, banned)

    def outcome(
        self,
        version: Version,
        case: Case,
        expected: Record,
        banned: tuple[str, ...] = (),
        probed: Collection[tuple[int, int]] = (),
    ) -> TrialResult:
        counter, check = StepCounter(self._allowed(version, case), probed), _Check(expected)
        self._check_in()
        try:
            with self._installed(version, counter, case):
                record = run_case(
                    case, self._program, self._seed, banned, after_check=check, on_error=_end
                )
            passes = not record.banned and not first_difference(record, expected)
            ending = True, True
        except (_Ended, Exception, Unavailable) as ended:  # Or the version cannot be defined.
            error = ended.__cause__
            has_form = isinstance(error, _Wrong) and bool(error.args[0])
            passes, ending = False, (isinstance(error, (_Wrong, AssertionError)), has_form)
        self.steps += (
            STEPS_OF_A_TEST + counter.steps // 2 + STEPS_OF_AN_ENTRY * len(expected.entries)
        )
        # An edge test that failed may have ended before its large input.
        if version == self.original and (passes or not case.spec.edge):
            self._allowances[case.spec.name] = TrialLimits(
                max(
                    LEAST_FOR_PLAIN if case.plain else LEAST_ALLOWED.statements,
                    TIMES_AS_MUCH * counter.steps,
                ),
                max(LEAST_ALLOWED.largest, TIMES_AS_MUCH * counter.largest),
            )
        return TrialResult(passes, (check.right, *ending), counter.probes)

    def _allowed(self, version: Version, case: Case) -> TrialLimits:
        if version == self.original:
            return ORIGINAL_ALLOWED
        unknown = ORIGINAL_ALLOWED if case.spec.edge else LEAST_ALLOWED
        return self._allowances.get(case.spec.name, unknown)

    @contextmanager
    def _installed(self, version: Version, counter: StepCounter, case: Case) -> Iterator[None]:
        modules = {snippet.file: self.variables_of(snippet) for snippet in version}
        users = [*modules.values(), *(case.plain.namespaces(self._program) if case.plain else ())]
        saved = [dict(names) for names in users]
        try:
            for snippet in version:
                names = modules[snippet.file]
                old, names[TRACER] = names.get(snippet.name), counter
                # A helper that could not be defined at first need not stop the rest.
                with (
                    suppress(Exception, Unavailable) if snippet in self.original else nullcontext()
                ):
                    path = self._program.path_of(snippet.file)
                    exec(self._compile(snippet, path, isinstance(counter, Tracer)), names)
                for others in users if callable(old) else ():  # They may have imported it.
                    others |= {k: names[snippet.name] for k, v in others.items() if v is old}
            yield
        finally:
            for names, before in zip(users, saved, strict=True):
                names.clear()
                names.update(before)


def _end(error: BaseException) -> NoReturn:
    raise error if isinstance(error, KeyboardInterrupt) else _Ended from error


def with_snippet(version: Version, changed: Snippet) -> Version:
    return tuple(changed if snippet.number == changed.number else snippet for snippet in version)
