"""What `verify` finds, about one exercise or a whole assignment."""

import math
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    counts: dict[str, int] = field(default_factory=dict)
    # By what is at fault, so that one that shows on every seed is listed once.
    faults: dict[str, str] = field(default_factory=dict)
    # Worth knowing, but no fault.
    notes: list[str] = field(default_factory=list)
    # Sets of mistakes that give the same results. A student is told all of a set.
    ties: set[tuple[str, ...]] = field(default_factory=set)
    # The largest error as a share of the tolerance, and whose it is.
    closest_correct: tuple[float, str] = (0.0, "")
    closest_wrong: tuple[float, str] = (math.inf, "")

    def fault(self, subject: str, text: str) -> None:
        self.faults.setdefault(subject, text)

    def add(self, other: "Report") -> None:
        self.counts = dict(Counter(self.counts) + Counter(other.counts))
        self.faults |= other.faults
        self.notes += other.notes
        self.ties |= other.ties
        self.closest_correct = max(self.closest_correct, other.closest_correct)
        self.closest_wrong = min(self.closest_wrong, other.closest_wrong)
