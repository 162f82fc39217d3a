from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
def command(folder: Path) -> None:
    """Copy the bundled course into DIR, to edit."""
    import shutil

    from autograder.course.model import BUNDLED
    from autograder.importing.scaffolds import keep_secrets_out_of_git

    parts = ("course.yaml", "exercises", "solutions")
    for part in parts:
        if (folder / part).exists():
            raise click.ClickException(f"{folder / part} exists already. Choose a new folder.")
    for part in parts[1:]:
        shutil.copytree(
            BUNDLED / part, folder / part, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    shutil.copyfile(BUNDLED / parts[0], folder / parts[0])
    keep_secrets_out_of_git(folder)
    click.echo(
        f"Copied the course to {folder}. It holds the solutions: keep it private.\n"
        "Edit course.yaml there, then run `autograder generate` and `autograder verify`."
    )
