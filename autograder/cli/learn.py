from pathlib import Path

import click

from autograder.cli import _options


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--language", metavar="CODE", help="en or ko.  [default: as before, else from course.yaml]"
)
@_options.course
def command(folder: Path, language: str | None, course_path: Path | None) -> None:
    """Write the whole course into DIR, to learn alone. Run it again to update DIR."""
    from autograder.course.model import BUNDLED, load_course
    from autograder.course.translations import catalogue_for
    from autograder.kit.home.console import show
    from autograder.kit.home.interfaces import InTerminal, from_here
    from autograder.kit.i18n import _
    from autograder.kit.startup import speak
    from autograder.learning.updating import stored_settings, write_workspace
    from autograder.learning.workspace import build_workspace

    top = folder.expanduser().resolve()
    before = stored_settings(top)
    course_path = course_path or (Path(before.get("course") or BUNDLED) if before else None)
    course = load_course(course_path, language or before.get("language"))
    if course.path.parent != BUNDLED:
        click.secho(f"Course: {course.path}", dim=True, err=True)
    catalogue = catalogue_for(course.one_or_all(None)[0])

    def announce(name: str) -> None:
        speak(catalogue)
        show([(_("Preparing {folder}...").format(folder=name), "light")])

    update = write_workspace(build_workspace(course, top, announce), top)
    speak(catalogue)
    terminal = InTerminal(top=from_here(top))
    kept = _("{path} holds your work, so it was kept. The course has a newer version of it.")
    replaced = _("A file of the tests was edited, and has been replaced. Your copy: {path}")
    page = from_here(top / "README.html")
    show(
        [
            *((kept.format(path=path), "yellow") for path in update.kept),
            *((replaced.format(path=from_here(path)), "yellow") for path in update.backups),
            (_("The course is ready. Open {page} in a browser.").format(page=page), "green"),
            (_("Then start: {command}").format(command=terminal.check("watch")), "bold"),
        ]
    )
