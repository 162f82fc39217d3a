"""Gets a submission's records: from the cache, or else from a child for each of its files.

No file shares a process with another that it does not import. So a record depends on few files, and
is the same whether those of the others were kept or made anew.
"""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.course.bundle import Bundle, hashed
from autograder.grading.cache import Cache
from autograder.grading.oracle import LiveOracle
from autograder.kit.judging.compare import first_difference
from autograder.kit.locating.clues import Quest
from autograder.kit.records import encode
from autograder.kit.spec import TestSpec
from autograder.kit.statuses import StopKind
from autograder.sandbox.steps import Work
from autograder.sandbox.supervisor import Run, Supervisor, has_hung


class RecordSource:
    def __init__(self, bundle: Bundle, supervisor: Supervisor) -> None:
        self._bundle, self._spec, self._supervisor = bundle, bundle.spec, supervisor
        self.cache = Cache()
        # Of the submission at hand, so that no hang is waited for twice where there is no cache.
        self.recent: dict[bytes, object] = {}
        self._digest_of = functools.cache(self._digest_of_tests)

    def run(
        self,
        work: Work,
        oracle: LiveOracle,
        tests: Sequence[TestSpec],
        spares_callers: bool = False,
    ) -> Run:
        """The tests on the oracle's seed.

        With `spares_callers`, an exercise whose reference calls one that has hung is not run, since
        it would cost another time limit. It gets the record of that hang, and is in `spared`.
        """
        run, pending = Run(fatal_statements=dict(work.skipped)), list(tests)
        while pending:
            together = tuple(test for test in pending if self._share_a_child(test, pending[0]))
            run.add(
                self._kept_or_new(replace(work, skipped=run.fatal_statements), oracle, together)
            )
            hung = {t.exercise: run.records[t.name] for t in tests if has_hung(t, run)}
            pending = [test for test in pending if test.name not in run.records]
            for test in pending if spares_callers and hung else ():
                called = {name for r in oracle.records(test.exercise).values() for name in r.used}
                for callee in sorted(hung.keys() & called - {test.exercise})[:1]:
                    run.records[test.name] = hung[callee]
                    run.spared.add(test.exercise)
            pending = [test for test in pending if test.name not in run.records]
        return run

    def locate(self, work: Work, quest: Quest, tests: Sequence[TestSpec]) -> str:
        """As Supervisor.locate. A search that did not get to its end is made again next time."""
        given = quest.exercise, [*quest.expected], quest.banned, quest.slips_worth_finding
        behind = self._bundle.answers_digest, self._bundle.code_behind(tests)
        key = hashed(
            given, behind, sorted(quest.trusted), *_parts_of(work), sorted(work.sources.items())
        )
        if not (found := self._recall(key)) and (found := self._supervisor.locate(work, quest)):
            self._keep(key, found)
        return str(found)

    def _recall(self, key: bytes) -> Any:
        return self.recent.get(key) or self.cache.get(key)

    def _keep(self, key: bytes, value: object) -> None:
        self.recent[key] = value
        self.cache.put(key, value)

    def _share_a_child(self, one: TestSpec, other: TestSpec) -> bool:
        """In a scratch folder, all code can read every file."""
        one_file, other_file = (self._spec.exercises[test.exercise].file for test in (one, other))
        return bool(self._spec.disk_mb) or one_file == other_file

    def _kept_or_new(self, work: Work, oracle: LiveOracle, tests: tuple[TestSpec, ...]) -> Run:
        """A test that passes gets the reference's entries, which need no room and no comparing."""
        home = self._spec.exercises[tests[0].exercise].file
        key = hashed(self._digest_of(oracle, tests), *_parts_of(work), _digests(work, [home]))
        expected = {test.name: oracle.records(test.exercise)[test.name] for test in tests}
        files, run, passed = self._recall(key) or ({}, None, [])
        if run is None or files != _digests(work, [*files]):
            run = self._supervisor.run(work, oracle.seed, tests, until_a_hang=True)
            passed = [n for n, own in run.records.items() if not first_difference(own, expected[n])]
            run.records |= {name: replace(run.records[name], entries=[]) for name in passed}
            read = [*self._spec.files, *work.sources] if self._spec.disk_mb else run.files_loaded
            if not _has_crashed(run):
                self._keep(key, (_digests(work, sorted(read)), run, passed))
        for name in passed:
            run.records[name].entries = expected[name].entries
        return run

    def _digest_of_tests(self, oracle: LiveOracle, tests: tuple[TestSpec, ...]) -> bytes:
        expected = hashlib.sha256()
        for test in tests:
            expected.update(encode(oracle.records(test.exercise)[test.name]))
        named = [(test.name, self._spec.exercises[test.exercise].banned) for test in tests]
        return hashed(oracle.seed, named, self._bundle.code_behind(tests), expected.digest())


def _parts_of(work: Work) -> tuple[object, ...]:
    """All but the sources."""
    return sorted(work.skipped.items()), sorted(work.stand_ins), sorted(work.reference.items())


def _digests(work: Work, files: Sequence[str]) -> Mapping[str, bytes | None]:
    sources = work.sources
    return {f: hashlib.sha256(sources[f]).digest() if f in sources else None for f in files}


def _has_crashed(run: Run) -> bool:
    """A crash may be the machine's doing, and its text is in today's language."""
    stops = [*(record.stop for record in run.records.values()), *run.fatal_statements.values()]
    return any(stop and stop.kind == StopKind.CRASH for stop in stops)
