"""The progress bar and the closing summary."""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from autograder.gradebook.model import State
from autograder.gradebook.outcome import Notice, Outcome
from autograder.reports import analysis
from autograder.reports.wording import called, causes, grade, inputs_used, number

MAX_ROWS = 8
MAX_MISTAKES = 3
MAX_NAMES = 5
STATES = {
    State.GRADED: "graded",
    State.UNMARKED: "to be marked",
    State.HELD: "held for you",
    State.FAULT: "hit a fault of the grader",
    State.EXCUSED: "excused",
    State.ABSENT: "sent nothing",
}


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def plain_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def print_summary(outcome: Outcome) -> None:
    console = plain_console()
    states = Counter(result.state for result in outcome.results)
    counts = ", ".join(f"{states[key]} {STATES[key]}" for key in STATES if key in states)
    work = f"tested {outcome.tested}" if outcome.tested else "ran no code"
    console.print(
        Text.assemble(
            (outcome.assignment.name, "bold"),
            f": {counts} ",
            (f"({work}, {outcome.seconds:.1f} s)", "dim"),
        )
    )
    if scores := outcome.scores:
        console.print(
            f"Mean {number(statistics.fmean(scores))}, median {number(statistics.median(scores))}, "
            f"from {number(min(scores))} to {number(max(scores))}, "
            f"out of {number(outcome.assignment.max_grade)}"
        )

    mistakes = analysis.commonest_mistakes(outcome.results)[:MAX_MISTAKES]
    rows = [
        [plain(str(len(m.students))), plain(m.label), plain(m.example.name, "dim")]
        for m in mistakes
    ]
    section(console, "Commonest mistakes", rows)
    rows = [
        [
            plain(called(change.student, outcome.names)),
            plain(
                f"{grade(change.before)} -> {grade(change.after)}",
                "red" if change.gain < 0 else "green",
            ),
            plain(causes(change), "dim"),
        ]
        for change in outcome.changes
    ]
    section(console, f"Changed since the last run: {len(rows)}", rows)
    rows = [notice_row(notice, outcome.names) for notice in outcome.notices if not notice.lines]
    section(console, "Needs your eye", rows)
    for notice in (notice for notice in outcome.notices if notice.lines):
        # Unwrapped, so that they can be copied.
        console.print()
        for text in (notice_row(notice, outcome.names)[1], Text(), *map(plain, notice.lines)):
            console.print(text, soft_wrap=True)

    console.print()
    for line in inputs_used(outcome):
        console.print(plain(line, "dim"), soft_wrap=True)
    paths = {
        "Grades": "grades.csv",
        "Report": "report.html",
        "Feedback": "students/*/feedback.html",
    }
    print_paths(console, outcome.root, paths)


def print_paths(console: Console, root: Path, paths: Mapping[str, str]) -> None:
    for label, path in paths.items():
        console.print(Text.assemble((f"{label:10}", "bold"), str(root / path)), soft_wrap=True)


def section(console: Console, heading: str, rows: Sequence[list[Text]]) -> None:
    if not rows:
        return
    table = Table.grid(padding=(0, 2))
    for _cell in rows[0]:
        table.add_column(overflow="fold")
    for row in rows[:MAX_ROWS]:
        table.add_row(*row)
    console.print(f"\n{heading}", style="bold")
    console.print(Padding.indent(table, 2))
    if len(rows) > MAX_ROWS:
        console.print(f"  and {len(rows) - MAX_ROWS} more in the report", style="dim")


def notice_row(notice: Notice, names: Mapping[str, str]) -> list[Text]:
    who = ", ".join(called(student, names) for student in notice.students[:MAX_NAMES])
    if len(notice.students) > MAX_NAMES:
        who += f" and {len(notice.students) - MAX_NAMES} more"
    text = plain(f"{who}: ", "cyan") + plain(notice.text) if who else plain(notice.text)
    return [plain("!", "bold red") if notice.urgent else plain("-", "dim"), text]


def plain(text: str, style: str = "") -> Text:
    """The text without control characters, with which a file name could drive the terminal."""
    shown = "".join(" " if unicodedata.category(c)[0] == "C" else c for c in text[:600])
    return Text.assemble((shown + ("..." if len(text) > 600 else ""), style))
