from pathlib import Path

import click

from autograder.cli import _options


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("submission", type=click.Path(path_type=Path, exists=True))
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
@_options.language
@_options.course
def command(
    name: str,
    submission: Path,
    pytest_arguments: tuple[str, ...],
    language: str | None,
    course_path: Path | None,
) -> None:
    """Run the secret-seed tests on one submission under ordinary pytest.

    Further arguments go to pytest: --exercise NAME, -x, --pdb. The student's code is NOT confined,
    so read it first.
    """
    import subprocess
    import sys
    import tempfile

    from autograder.releases.contents import build_secret_release
    from autograder.releases.folder import write_folder
    from autograder.submissions import read_submission

    assignment = _options.open_course(course_path, language).assignment(name)
    sent = read_submission(submission, assignment)
    if sent.held:
        raise click.ClickException(sent.refusal or " ".join(sent.problems))
    click.echo("The student's code runs unconfined, with your rights.", err=True)
    files = build_secret_release(assignment)
    files = {path: data for path, data in files.items() if path not in assignment.student_files}
    with tempfile.TemporaryDirectory(prefix="autograder-debug-") as folder:
        write_folder({**files, **sent.files}, Path(folder))
        options = ["-o", "testpaths=tests hidden", "-o", "pythonpath=. tests"]
        run = subprocess.run(
            [sys.executable, "-m", "pytest", *options, *pytest_arguments], cwd=folder
        )
    sys.exit(run.returncode)
