from pathlib import Path

import click

from autograder.cli import _options


@click.command()
@_options.optional_assignment
@_options.course
def command(name: str | None, course_path: Path | None) -> None:
    """Rewrite the stubs and recorded outputs in exercises/."""
    from autograder.authoring.bench import Bench
    from autograder.authoring.generated import stale_files
    from autograder.course.bundle import build_bundle
    from autograder.course.model import load_course

    for assignment in load_course(course_path, "en").one_or_all(name):
        bench = Bench(build_bundle(assignment, seed=""), hidden=False)
        stale = list(stale_files(bench, assignment.exercises_dir))
        for path, contents in stale:
            path.write_bytes(contents)
            click.echo(f"Wrote {path}")
        if not stale:
            click.echo(f"{assignment.name} is up to date.")
