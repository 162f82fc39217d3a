from pathlib import Path

import click

from autograder.cli import _options
from autograder.cli.grade import conclude
from autograder.cli.rescore import course_option


@click.command("review")
@click.argument("results", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--by", metavar="NAME", help="Who signs the marks.  [default: your login name]")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@course_option
@_options.unconfined
def command(
    results: Path, by: str | None, port: int, course: Path | None, unconfined: bool
) -> None:
    """Mark answers, give credit to a group and settle held work, in your browser.

    DIR is the --out folder of `autograder grade`. The page is served to this machine alone.
    """
    import getpass
    import signal

    from autograder.review.app import server_for
    from autograder.review.desk import Desk

    desk = Desk(results, course, by or getpass.getuser(), confined=not unconfined)
    server, address = server_for(desk, port)
    # A background job is born deaf to Ctrl-C, and `kill` should update the grades too.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    click.echo(f"Open {address}")
    click.echo(
        f"Each mark is saved at once, in {desk.marks().root}. Ctrl-C updates the grades and ends."
    )
    server.serve_forever()  # It returns on Ctrl-C.
    conclude(desk.update_grades())
