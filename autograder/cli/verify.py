import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import _options

if TYPE_CHECKING:
    from autograder.authoring.verify import Report


@click.command()
@_options.optional_assignment
@_options.course
@click.option("--seeds", default=5, show_default=True, type=click.IntRange(1), help="Secret seeds.")
def command(name: str | None, course_path: Path | None, seeds: int) -> None:
    """Prove that right answers pass and known mistakes are named."""
    import itertools
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    from autograder.authoring.catalogues import package_texts, translation_faults
    from autograder.authoring.verify import verify
    from autograder.course.model import load_course
    from autograder.course.translations import LOCALE
    from autograder.judging.pool import cores
    from autograder.running.lifetime import end_with_parent

    assignments = load_course(course_path, "en").one_or_all(name)
    faults = 0
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(cores(), len(assignments)), context, end_with_parent) as pool:
        run = pool.map if len(assignments) > 1 else map
        for report in run(verify, assignments, itertools.repeat(seeds)):
            _show(report)
            faults += len(report.faults)
    for path in () if name else sorted(LOCALE.glob("*.po")):
        for fault in translation_faults(path, package_texts(), set()):
            click.secho(fault, fg="red")
            faults += 1
    if faults:
        raise click.ClickException(f"{faults} fault(s) found.")
    click.secho(f"Verified on {seeds} secret seeds and the public ones.", fg="green")


def _show(report: "Report") -> None:
    counts = report.counts
    click.secho(f"{report.assignment}: {'FAILED' if report.faults else 'ok'}", bold=True)
    click.echo(
        f"  {counts['exercises']} exercises, {counts['tests']} tests, {counts['correct']} correct "
        f"answers, {counts['mistakes']} known mistakes in {counts['variants']} variants\n"
        f"  callers of a known mistake that keep their points: {counts['callers excused']} of "
        f"{counts['callers']}"
    )
    for label, (share, subject) in (
        ("correct", report.closest_correct),
        ("wrong", report.closest_wrong),
    ):
        if subject:
            click.echo(f"  closest {label} answer: {share:.3g} times the tolerance, {subject}")
    for tie in sorted(report.ties):
        click.echo(f"  cannot be told apart: {', '.join(tie)}")
    for fault in report.faults.values():
        click.secho(textwrap.indent(fault, "    ").replace("    ", "  * ", 1), fg="red")
