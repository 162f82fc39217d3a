from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
def command(folder: Path) -> None:
    """Copy the bundled course into DIR, to edit."""
    from autograder.course.model import BUNDLED
    from autograder.importing.base import BASE, PARTS, pack_base, read_course, version_of
    from autograder.importing.scaffolds import keep_secrets_out_of_git
    from autograder.kit.recording.room import write_files

    for part in PARTS:
        if (folder / part).exists():
            raise click.ClickException(f"{folder / part} exists already. Choose a new folder.")
    files = read_course(BUNDLED)
    write_files({BASE: pack_base(files), **files}, folder)
    keep_secrets_out_of_git(folder)
    click.echo(
        f"Copied the course to {folder}. It holds the solutions: keep it private.\n"
        f"Keep {BASE} with it: it records version {version_of(files)} for `autograder upgrade`.\n"
        "Edit course.yaml there, then run `autograder generate` and `autograder verify`."
    )
