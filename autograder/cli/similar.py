from pathlib import Path

import click

from autograder.cli.rescore import course_option


@click.command("similar")
@click.argument("root", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--given",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Python that all were free to use, such as a lecture's or an older stub. Repeatable.",
)
@course_option
def command(root: Path, given: tuple[Path, ...], course: Path | None) -> None:
    """Show pairs of students whose work is alike, side by side.

    DIR is the --out folder of `autograder grade`. No code runs, and no grade changes.
    """
    from autograder.batch.run import assignment_for
    from autograder.copying.page import write_similar
    from autograder.gradebook.store import as_path, load_results, read_gradebook
    from autograder.kit.recording.statements import source_text

    if others := [path for path in given if path.suffix != ".py"]:
        raise click.BadParameter(f"{others[0]} is not a .py file.", param_hint="--given")
    results, book = load_results(root), read_gradebook(root)
    assert book
    assignment = assignment_for(root, book.assignment, course or as_path(book.course), None)
    texts = {str(path.resolve()): source_text(path.read_bytes()) for path in given}
    click.echo("\n".join(write_similar(root, results, assignment, texts)))
