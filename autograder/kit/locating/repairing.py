"""Searches for a small change that makes one version of an exercise pass its tests."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..recording.cases import Case
from .candidates import Candidates, Fault
from .changes import SmallChange
from .clues import Quest
from .previews import Preview
from .summaries import is_large
from .suspects import Suspicion, ancestry
from .trials import TrialResult, Trials, Version, with_snippet
from .vocabulary import COMMON_SLIP

STEPS_FOR_A_LIKELIER = 5_000
MOST_PROBED_LINES = 6


@dataclass(frozen=True)
class Lead:
    """A change that brings the code closer to right."""

    change: SmallChange
    tests_mended: int
    landmarks_reached: int
    gets_further: bool

    @property
    def is_convincing(self) -> bool:
        """Whether its line is worth pointing at, though no repair was found."""
        return self.tests_mended > 0 or self.change.is_evident

    @property
    def merit(self) -> tuple[float, ...]:
        """A rare change can reach a landmark by chance, so a common one that does comes first."""
        reached, cost = self.landmarks_reached, self.change.cost
        is_likely = self.change.is_evident or reached > 0 and cost <= COMMON_SLIP
        return self.tests_mended, is_likely, reached, self.gets_further, -cost


class Search:
    def __init__(
        self, trials: Trials, version: Version, cases: Sequence[Case], quest: Quest
    ) -> None:
        self._trials, self.version, self._cases, self._quest = trials, version, cases, quest
        self._outcomes = {case.spec.name: self._run(version, case) for case in cases}
        self.failing = [case for case in cases if not self._outcomes[case.spec.name].passes]
        self._passing = [case for case in cases if self._outcomes[case.spec.name].passes]
        self._leads: list[Lead] = []
        self._tried: set[SmallChange] = set()
        if self.failing:
            self.test = min(self.failing, key=self._inaptness)
            name = self.test.spec.name
            self._trace = trials.trace(version, self.test, quest.expected[name])
            self.suspicion = Suspicion(self._trace, quest.clues.landmarks.get(name, frozenset()))

    def find(self, steps: int) -> SmallChange | None:
        """A change with which every test passes.

        A fault can often be made up for further down, so the lines above get a second look.
        """
        if any(map(is_large, self._trace.samples.values())):
            return None  # A wrong shape could then fill a laptop's memory.
        repair = self._first_repair(steps, lambda change: True)
        while repair and (likelier := self._likelier_than(repair)):
            repair = likelier
        return repair

    def after(self, change: SmallChange) -> "Search":
        version = with_snippet(self.version, change.applied())
        return Search(self._trials, version, self._cases, self._quest)

    def best_leads(self) -> list[Lead]:
        """The best for each statement, in the order of their merit."""
        best: dict[object, Lead] = {}
        for lead in sorted(self._leads, key=lambda lead: lead.merit, reverse=True):
            best.setdefault(lead.change.statement, lead)
        return list(best.values())

    def _likelier_than(self, repair: SmallChange) -> SmallChange | None:
        mended = (e for e in self.suspicion.executions if e.statement == repair.position)
        above = {execution.statement for execution in ancestry(mended)} - {repair.position}
        return self._first_repair(
            STEPS_FOR_A_LIKELIER,
            lambda change: change.position in above and change.cost < repair.cost,
        )

    def _first_repair(
        self, steps: int, is_wanted: Callable[[SmallChange], bool]
    ) -> SmallChange | None:
        before = self._outcomes[self.test.spec.name]
        wrong = dict.fromkeys(execution.statement[:2] for execution in self.suspicion.wrong)
        probed = list(wrong)[:MOST_PROBED_LINES]
        fruitless: set[tuple[object, Preview | None]] = set()
        for change, preview in self._candidates.in_order(is_wanted, steps):
            if change in self._tried or (change.statement, preview) in fruitless:
                continue
            self._tried.add(change)
            version = with_snippet(self.version, change.applied())
            outcome = self._run(version, self.test, probed=[*probed, change.position[:2]])
            mended = self._tests_mended(version) if outcome.passes else 0
            if mended == len(self.failing):
                return change
            if preview and not outcome.passes and self._candidates.shows_all(change):
                fruitless.add((change.statement, preview))
            news = sum(self.suspicion.is_news(s) for s in set(outcome.probes) if not s.is_whole)
            lead = Lead(change, mended, news, outcome.progress > before.progress)
            if outcome.progress >= before.progress and any(lead.merit[:-1]):
                self._leads.append(lead)
        return None

    def _tests_mended(self, version: Version) -> int:
        """How many failing tests it makes pass. None count if it breaks another, or a ban."""
        for case in self._passing:
            if not self._run(version, case).passes:
                self._passing.sort(key=lambda each: each is not case)
                return 0
        return sum(self._run(version, case, self._quest.banned).passes for case in self.failing)

    def _run(
        self,
        version: Version,
        case: Case,
        banned: tuple[str, ...] = (),
        probed: Sequence[tuple[int, int]] = (),
    ) -> TrialResult:
        return self._trials.outcome(
            version, case, self._quest.expected[case.spec.name], banned, probed
        )

    def _inaptness(self, case: Case) -> tuple[bool, ...]:
        """The test to search with has landmarks, ordinary inputs and values to compare."""
        spec = case.spec
        has_values = any(e.kind == "value" for e in self._quest.expected[spec.name].entries)
        return (
            spec.name not in self._quest.clues.landmarks,
            spec.edge,
            not has_values,
            spec.is_ranged,
        )

    @functools.cached_property
    def fault(self) -> Fault:
        right, ends, _has_form = self._outcomes[self.test.spec.name].progress
        ahead = self._quest.expected[self.test.spec.name].entries[right:]
        kind = ahead[0].kind if ends and ahead else ""
        if kind in ("gradient", "arguments") or "device" in self.test.fixtures:
            return Fault.NOT_IN_VALUES
        return Fault.VALUES if kind == "value" else Fault.OTHER

    @functools.cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._trials, self.version, self._trace, self.suspicion, self.fault)
