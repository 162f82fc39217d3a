from pathlib import Path

import click

from autograder.errors import UserError

NO_BASE = """\
{top} does not record which course it was copied from, so your edits cannot be told from the rest.
If an older `autograder init` made it, name that version's course, unedited, with --from.
In a clone of the autograder's repository, this gets the first release's:
    git worktree add /tmp/old-course 265852e
    autograder upgrade --course {top} --from /tmp/old-course"""


@click.command()
@click.option(
    "--course",
    "course_path",
    type=click.Path(path_type=Path, exists=True),
    help="course.yaml or its folder.  [default: the nearest above]",
)
@click.option(
    "--from",
    "origin",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="The unedited course that yours was copied from, if yours does not record it.",
)
def command(course_path: Path | None, origin: Path | None) -> None:
    """Merge a newer bundled course into your edited copy."""
    from autograder.course.model import BUNDLED, nearest_course
    from autograder.gradebook.store import locked, write
    from autograder.importing.backups import BACKUPS, undo_unfinished

    path = course_path or nearest_course() or Path()
    path = path / "course.yaml" if path.is_dir() else path
    if (top := path.parent.resolve()) == BUNDLED or path.name != "course.yaml" or not path.exists():
        raise UserError(
            "Run this in a course that `autograder init` made, or name it with --course."
        )
    with locked(top / BACKUPS):
        write(top / BACKUPS / ".gitignore", b"*\n")
        undo_unfinished(top)
        _upgrade(top, origin)


def _upgrade(top: Path, origin: Path | None) -> None:
    from autograder.course.model import BUNDLED
    from autograder.importing.backups import replace_files
    from autograder.importing.base import BASE, pack_base, read_base, read_course, version_of
    from autograder.importing.merging import merge

    yours, new = read_course(top), read_course(BUNDLED)
    _check(top, yours, "Nothing was merged.")
    if (top / BASE).exists():
        if origin:
            click.secho(f"--from is not used: {top / BASE} records the old course.", fg="yellow")
        old, versions = read_base(top / BASE, version_of(new))
        if old == new:
            click.echo(f"{top} is up to date, at version {version_of(new)}.")
            return
    else:
        old = _named_course(top, origin)
        versions = [version_of(old)] * (old != new)
    merged = merge(old, yours, new)
    removed = dict.fromkeys(yours.keys() - merged.files.keys())
    written = {name: data for name, data in merged.files.items() if data != yours.get(name)}
    backup = replace_files(top, {**removed, **written, BASE: pack_base(new, versions)})
    added = len(written.keys() - yours.keys())
    click.echo(
        f"Merged version {version_of(new)} into {top}.\n"
        f"Files: {len(written) - added} changed, {added} added, {len(removed)} removed. "
        f"The earlier ones are in {backup}."
    )
    for name, note in sorted(merged.notes.items()):
        click.secho(f"  {name}: {note}.", fg="yellow")
    then = "run `autograder generate` and `autograder verify`."
    _check(top, merged.files, f"Then {then}")
    click.echo(f"Now {then}")


def _named_course(top: Path, origin: Path | None) -> dict[str, bytes]:
    from autograder.importing.base import RELEASED, read_course, version_of

    if not origin:
        raise UserError(NO_BASE.format(top=top))
    if "course.yaml" not in (old := read_course(origin)) or origin.resolve() == top:
        raise UserError(f"--from needs another folder than {top}, with the unedited course.yaml.")
    if version_of(old) not in RELEASED.values():
        # An edit that is in both would pass for part of the old course, and be replaced.
        click.confirm(
            f"{origin} is not the course of an earlier release. Is it what yours was copied from, "
            "with none of your edits?",
            abort=True,
        )
    return old


def _check(top: Path, files: dict[str, bytes], last_words: str) -> None:
    """Stops at conflicts, and at a course.yaml that does not load."""
    from autograder.course.model import load_course
    from autograder.importing.merging import refuse_conflicts

    refuse_conflicts(files, last_words)
    try:
        load_course(top)
    except UserError as error:
        raise UserError(*error.args, f"Mend course.yaml. {last_words}") from None
