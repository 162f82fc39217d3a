from pathlib import Path

import click

from autograder.cli import _options


@click.command()
@click.argument("language")
@_options.optional_assignment
@click.option("--messages", is_flag=True, help="The grader's own messages, not an assignment's.")
@_options.course
def command(language: str, name: str | None, messages: bool, course_path: Path | None) -> None:
    """Create or update the PO files of a language, for a translator to fill in."""
    from babel import localedata

    from autograder.authoring.bench import Bench
    from autograder.authoring.catalogues import review_notes, update_catalogue
    from autograder.authoring.texts import assignment_texts, package_texts
    from autograder.course import translations
    from autograder.course.bundle import build_bundle

    if not localedata.exists(language):
        raise click.BadParameter(f"'{language}' is not a language code such as ko, ja or pt_BR.")
    if language == "en":
        raise click.BadParameter("English is the source, and needs no catalogue.")
    if messages and name:
        raise click.UsageError("--messages goes without an assignment.")
    course = _options.open_course(course_path, "en")
    wanted = {}
    if messages:
        wanted[translations.messages_path(course.path, language)] = package_texts()
    for assignment in () if messages else course.one_or_all(name):
        bundle = build_bundle(assignment, seed="")
        path = translations.assignment_catalogue_path(assignment, language)
        wanted[path] = assignment_texts(assignment, bundle, Bench(bundle).tests)
    for path, texts in wanted.items():
        click.echo(
            f"{path}: {update_catalogue(path, language, texts)} of {len(texts)} to translate"
        )
        for note in review_notes(path):
            click.secho(note, fg="yellow")
