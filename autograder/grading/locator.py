"""Has an exercise searched for its faulty line, and confirms any repair on the secret seed."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from autograder.course.bundle import Bundle, hashed
from autograder.grading.cache import Cache
from autograder.grading.clues import clues_for
from autograder.grading.oracle import LiveOracle
from autograder.grading.record_source import RecordSource
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.slips import with_location
from autograder.kit.judging.verdict import Verdict
from autograder.kit.locating.clues import Clues, Quest
from autograder.kit.locating.snippets import encoded
from autograder.kit.location import Location, Repaired
from autograder.kit.recording.cases import Case
from autograder.sandbox.steps import Work

LOCATION = TypeAdapter(Location)


class Locator:
    def __init__(
        self,
        bundle: Bundle,
        cases: Sequence[Case],
        record_source: RecordSource,
        secret: LiveOracle,
        public: LiveOracle,
        cache: Cache,
    ) -> None:
        self._bundle, self._record_source = bundle, record_source
        self._secret, self._public = secret, public
        self._tests = [case.spec for case in cases]

        @functools.cache
        def clues(name: str) -> Clues:
            code = bundle.code_behind(test for test in self._tests if test.exercise == name)
            key = hashed(name, bundle.answers_digest, code)
            return cache.remembered(key, lambda: clues_for(bundle, name, cases, public.seed))

        self.clues = clues

    def located(self, work: Work, verdict: Verdict, trusted: Collection[str]) -> Verdict:
        """The verdict with its line, and with the share of a slip if it has earned that."""
        if not verdict.can_be_located:
            return verdict
        location = self._search(work, verdict, trusted)
        if location is None:
            return replace(verdict, search_was_cut_short=True)

        def retest(files: Repaired) -> Verdict:
            own = {file: files[file] for file in self._bundle.spec.homes.values() if file in files}
            repaired = replace(work, sources={**work.sources, **encoded(own)})
            records = self._record_source.run(repaired, self._secret, verdict.tests).records
            judge = Judge(self._bundle.spec, self._tests, self._secret, records)
            return judge.verdict(verdict.exercise)

        return with_location(verdict, location, self._bundle.spec, retest)

    def _search(self, work: Work, verdict: Verdict, trusted: Collection[str]) -> Location | None:
        """The child is told only what a release holds, so hidden tests only confirm."""
        name, spec = verdict.exercise, self._bundle.spec
        records = self._public.records(name)
        expected = {t.name: records[t.name] for t in verdict.tests if not t.hidden and not t.gpu}
        quest = Quest.of(verdict, spec, self._public.seed, expected, self.clues(name), trusted)
        found = self._record_source.locate(work, quest, verdict.tests)
        try:
            location = LOCATION.validate_json(found)
        except ValidationError:
            return None
        lines = [slip.line for slip in location.slips] + [each.line for each in location.oddities]
        lines += filter(None, [location.suspect, location.first_unknown])
        is_sound = all(line.file in spec.files and 0 < line.number < 10**6 for line in lines)
        return location if is_sound and len(location.slips) <= 2 else None
