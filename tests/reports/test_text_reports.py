import csv
import io

import pytest

from autograder.course.model import load_course
from autograder.gradebook.model import StudentResult
from autograder.gradebook.outcome import Notice, Outcome
from autograder.reports.analysis import histogram
from autograder.reports.spreadsheet import grades_csv
from autograder.reports.terminal import print_summary

ATTENTION = load_course().assignment("attention")


def result(student, **more):
    return StudentResult(student=student, assignment="attention", max_score=50, **more)


@pytest.mark.parametrize(
    "text", ["=1+1", " +1", "@SUM(1)", "-1+1", "\t=1", "a;=1", 'a;"=1', "a\n=1"]
)
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(text, separator):
    table = grades_csv([result(text, name=text, reason=text)], ATTENTION).decode()
    cells = [cell for row in csv.reader(io.StringIO(table), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []


def test_hangul_gets_the_mark_that_excel_needs_and_numbers_stay_numbers():
    table = grades_csv([result("007", name="김하늘", score=40, adjustment=-2.5)], ATTENTION)
    assert table.startswith(b"\xef\xbb\xbfstudent,")
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    shown = [row[key] for key in ("student", "name", "score", "adjustment", "softmax")]
    assert shown == ["007", "김하늘", "40", "-2.5", ""]


def test_the_summary_is_short_and_prints_students_text_as_text(capsys, tmp_path):
    notices = [Notice(f"[/bold] :smile: \x1b[2J {n}", ("[red]x",)) for n in range(100)]
    print_summary(Outcome(ATTENTION, "", tmp_path, [result("a")], {}, notices, [], [], 0, 0))
    printed = capsys.readouterr().out
    assert "[red]x: [/bold] :smile:" in printed
    assert "\x1b[2J" not in printed
    assert "and 92 more" in printed


def test_histogram_edges():
    assert histogram([0, 4.99, 5, 50, 55], 50) == [2, 1, 0, 0, 0, 0, 0, 0, 0, 2]
