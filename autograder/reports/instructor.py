"""The page for the instructor."""

import statistics

from autograder.gradebook.model import State
from autograder.gradebook.outcome import Outcome
from autograder.reports import analysis
from autograder.reports.pages import link_from, render


def report_page(outcome: Outcome) -> str:
    results, scores = outcome.results, outcome.scores
    return render(
        "report.html",
        outcome=outcome,
        assignment=outcome.assignment,
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        histogram=analysis.histogram(scores, outcome.assignment.max_grade),
        difficulties=analysis.difficulties(results),
        mistakes=analysis.commonest_mistakes(results),
        groups=analysis.unnamed_groups(results),
        decided=[r for r in results if r.is_extended or r.reason or r.state == State.EXCUSED],
        marked=[(r, m) for r in results for m in r.marks if not m.is_question],
        releases=analysis.releases(results),
        repeated=[result for result in results if result.attempts > 1],
        links={student: link_from(outcome.root, path) for student, path in outcome.pages.items()},
    )
