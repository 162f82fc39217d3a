import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from autograder.authoring.report import Report
from autograder.cli import _options
from autograder.errors import Problems, UserError


@click.command()
@_options.optional_assignment
@_options.course
@click.option("--seeds", default=5, show_default=True, type=click.IntRange(1), help="Secret seeds.")
def command(name: str | None, course_path: Path | None, seeds: int) -> None:
    """Prove that right answers pass and known mistakes are named."""
    from autograder.authoring.catalogues import translation_faults
    from autograder.authoring.texts import package_texts
    from autograder.authoring.trial import confined_trial
    from autograder.authoring.verify import verify
    from autograder.course.translations import LOCALE
    from autograder.grading.cores import cores

    problems = Problems()
    course = _options.open_course(course_path, "en", problems)
    _show_faults(problems.texts)
    faults = len(problems.texts)
    # An assignment may be gone for one of those problems.
    names = [each for each in course.assignments if name in (None, each)]
    assignments = list(map(course.assignment, names)) if faults else course.one_or_all(name)
    for title, report in verify(assignments, seeds, cores()):
        try:
            report.notes += [] if report.faults else confined_trial(course.assignment(title))
        except UserError as problem:
            report.fault("confined", str(problem))
        _show(title, report)
        faults += len(report.faults)
    for path in () if name else sorted(LOCALE.glob("*.po")):
        for fault in translation_faults(path, package_texts(), set()):
            click.secho(fault, fg="red")
            faults += 1
    if faults:
        raise click.ClickException(f"{faults} fault(s) found.")
    has_seeds = any(not exercise.tests for each in assignments for exercise in each.exercises)
    how = f" on {seeds} secret seeds and the public ones" * has_seeds
    click.secho(f"Verified{how}.", fg="green")


def _show(title: str, report: Report) -> None:
    counts = Counter(report.counts)
    unchanged = f" ({counts['unchanged']} exercises unchanged since they passed)"
    outcome = "FAILED" if report.faults else "ok"
    click.secho(f"{title}: {outcome}{unchanged if counts['unchanged'] else ''}", bold=True)
    if counts["exercises"]:
        click.echo(
            f"  exercises: {counts['exercises']}, tests: {counts['tests']}, correct answers: "
            f"{counts['correct']}, known mistakes: {counts['mistakes']}, "
            f"their variants: {counts['variants']}"
        )
    for label, (share, subject) in (
        ("correct", report.closest_correct),
        ("wrong", report.closest_wrong),
    ):
        if subject:
            click.echo(f"  closest {label} answer: {share:.3g} times the tolerance, {subject}")
    for tie in sorted(report.ties):
        click.echo(f"  cannot be told apart: {', '.join(tie)}")
    for note in dict.fromkeys(report.notes):
        click.secho(f"  {note}", fg="yellow")
    _show_faults(report.faults.values())


def _show_faults(faults: Iterable[str]) -> None:
    for fault in faults:
        click.secho(textwrap.indent(fault, "    ").replace("    ", "  * ", 1), fg="red")
