from pathlib import Path

import click

from autograder.cli import _options


@click.command()
@_options.optional_assignment
@_options.course
def command(name: str | None, course_path: Path | None) -> None:
    """Find small changes to the solutions that no test notices."""
    import importlib.util
    import sys

    if sys.platform != "linux":
        raise click.ClickException("Mutation testing needs Linux. On Windows, use WSL.")
    if importlib.util.find_spec("mutmut") is None:
        raise click.ClickException("This needs mutmut. Install the package's [mutation] extra.")
    from autograder.authoring.mutation import mutate

    faults = 0
    for assignment in _options.open_course(course_path, "en").one_or_all(name):
        report = mutate(assignment)
        survived = len(report.survivors)
        click.secho(
            f"{assignment.name}: {report.killed + report.equivalent + survived} mutants, "
            f"{report.killed} killed, {report.equivalent} equivalent, {survived} survived",
            bold=True,
        )
        for mutant in report.survivors:
            click.echo(f"  {mutant.file}:{mutant.line} {mutant.definition}: {mutant.change}")
        for entry in report.outdated:
            click.echo(f"  no longer a survivor; remove it from equivalent.yaml: {entry}")
        faults += survived + len(report.outdated)
    if faults:
        raise click.ClickException(
            "For each survivor add a test, or list it in the solutions' equivalent.yaml."
        )
