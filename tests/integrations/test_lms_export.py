"""`autograder export` on stored results."""

import csv
import io
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.gradebook.model import Gradebook, Received, StudentResult
from autograder.gradebook.store import Store
from autograder.submissions import LmsIds
from autograder.submissions.roster import RosterStudent

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 2: Attention (55012),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Quill, Mara",1,0012,mquill,CS101,9.50,,95.00
김하늘,2,0013,hkim,CS101,EX,12.00,24.00
"Lee, Jun",3,0014,jlee,CS101,,,
"Student, Test",9,,a1b2,CS101,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 1,Mara Quill,mq@example.edu,Submitted for grading,,50.00,Yes,-,"Good,
keep going"
Participant 2,김 하늘,hk@example.edu,Submitted for grading,12.00,50.00,Yes,"Monday, 9 March",
Participant 3,Jun Lee,jl@example.edu,No submission,,50.00,Yes,-,
"""
KOREAN_MOODLE = """\
식별자,전체 이름,상태,성적,최대 성적,Grade can be changed,마지막 수정됨(성적)
참가자1,김 하늘,초안,,50.00,예,-
참가자2,이 준,,,50.00,아니오,-
"""
SHEETS = {"canvas": (CANVAS, 6), "moodle": (MOODLE, 4)}
both = pytest.mark.parametrize("system", SHEETS)


def result(student, score=41.5, state="graded", lms=None, name=""):
    return StudentResult(
        student=student,
        name=name,
        assignment="attention",
        state=state,
        score=score if state == "graded" else None,
        max_score=50,
        submission=Received(digest="", lms=lms),
    )


def sent(system, user, file="attention.py", **more):
    ids = LmsIds(system, user, "77", file) if system == "canvas" else LmsIds(system, user)
    return result(user, lms=ids, **more)


class Export:
    def __init__(self, folder):
        self.root, self.download = folder / "results", folder / "download.csv"

    def __call__(self, system, results, *options, sheet=None, encoding="utf-8", roster=()):
        store = Store(self.root)
        for each in results:
            store.write_result(each)
            store.feedback_path(each.student).write_text(f"<p>For {each.student}")
        store.write_gradebook(Gradebook(assignment="attention", complete=True, roster=roster))
        self.download.write_bytes((sheet or SHEETS[system][0]).encode(encoding))
        self.system = system
        arguments = ["export", str(self.root), "--to", system, str(self.download), *options]
        outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (outcome.exit_code == 0) == self.grades_path.exists(), outcome.output
        return outcome.output

    @property
    def grades_path(self):
        return self.root / f"{self.system}-grades.csv"

    def grades(self, column=None):
        rows = list(csv.reader(io.StringIO(self.grades_path.read_text("utf-8-sig"))))
        students = rows[3:-1] if self.system == "canvas" else rows[1:]
        return [row[column or SHEETS[self.system][1]] for row in students]

    def feedback(self):
        with ZipFile(self.root / f"{self.system}-feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def export(tmp_path):
    return Export(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "system, before, after",
    [("canvas", "9.50,,", "9.50,41.50,"), ("moodle", "grading,,", "grading,41.50,")],
)
def test_only_the_grade_changes(export, system, before, after, encoding):
    export(system, [sent(system, "1")], encoding=encoding)
    sheet = SHEETS[system][0]
    assert export.grades_path.read_bytes() == sheet.replace(before, after).encode(encoding)
    assert export.download.read_bytes() == sheet.encode(encoding)


@both
def test_a_download_saved_again_by_korean_excel(export, system):
    export(system, [sent(system, "1")], sheet="성적표\n\n" + SHEETS[system][0], encoding="cp949")
    assert export.grades() == ["41.50", "12.00", ""]
    assert "하늘" in export.grades_path.read_text("utf-8")


def test_canvas_with_semicolons_and_decimal_commas(export):
    sheet = "Student;ID;Section;Attention (5)\r\n    Points Possible;;;50,00\r\nKim;1;A;\r\n"
    export("canvas", [sent("canvas", "1")], sheet=sheet)
    assert export.grades_path.read_bytes() == sheet.replace("A;\r", "A;41,50\r").encode()


def test_a_korean_worksheet(export):
    output = export("moodle", [sent("moodle", "1"), sent("moodle", "2")], sheet=KOREAN_MOODLE)
    assert export.grades(3) == ["41.50", ""]
    assert "draft: 김 하늘 (1)" in output and "locked in Moodle: 이 준 (2)" in output


@both
@pytest.mark.parametrize("state, said", [("held", "your decision"), ("fault", "grader failed")])
def test_no_grade_is_never_a_zero(export, system, state, said):
    results = [sent(system, "1", state=state), sent(system, "2", state=state), sent(system, "3")]
    assert said in export(system, results, "--zero-missing")
    assert export.grades() == ["", "12.00", "41.50"] and len(export.feedback()) == 1


@pytest.mark.parametrize("system, cell", [("canvas", "EX"), ("moodle", "")])
def test_excused(export, system, cell):
    output = export(system, [sent(system, "1", state="excused")], "--zero-missing")
    assert export.grades()[0] == cell and (cell or "excused" in output)


@pytest.mark.parametrize("cell", ["EX", "N/A"])
def test_what_canvas_says_of_a_student_stands(export, cell):
    output = export("canvas", [sent("canvas", "2")], sheet=CANVAS.replace("12.00", cell))
    assert export.grades()[1] == cell and "김하늘 (2)" in output


@both
def test_students_who_sent_nothing(export, system):
    assert "nothing was sent" in export(system, [sent(system, "1")])
    assert export.grades() == ["41.50", "12.00", ""]
    assert "Given 0" in export(system, [], "--zero-missing")
    assert export.grades() == ["41.50", "12.00", "0.00"]


@both
def test_another_maximum(export, system):
    sheet = SHEETS[system][0].replace("50.00", "100.00")
    assert "--scale" in export(system, [sent(system, "1")], sheet=sheet)
    assert not export.grades_path.exists()
    export(system, [], "--scale", sheet=sheet)
    assert export.grades()[0] == "83.00"


def test_moodle_would_skip_a_bonus(export):
    assert "Given the maximum" in export("moodle", [sent("moodle", "1", score=52)])
    assert export.grades()[0] == "50.00"


@both
def test_changed_grades_and_strangers_are_listed(export, system):
    output = export(system, [sent(system, "2"), sent(system, "404")])
    assert "Replaced a different grade: 김" in output and "no row for: 404" in output
    assert len(export.feedback()) == 1


def test_folders_named_by_student_number(export):
    assert "No feedback" in export("canvas", [result("0012"), result("JLee", 7)])
    assert export.grades() == ["41.50", "12.00", "7.00"]


def test_the_roster_links_a_student_number_to_moodle(export):
    export("moodle", [result("0014")], roster=[RosterStudent("0014", "", ("jl@example.edu",))])
    assert export.grades() == ["", "12.00", "41.50"]
    assert list(export.feedback()) == ["Jun Lee_3_assignsubmission_file_/feedback.html"]


def test_two_results_for_one_row(export):
    assert "more than one result" in export("canvas", [sent("canvas", "1"), result("mquill", 3)])
    assert export.grades()[0] == ""


def test_a_moodle_team_is_not_the_participant_with_its_number(export):
    sheet = "Identifier,Group,Grade,Maximum grade\n" + "".join(
        f"Participant {n},Team {team},,50\n" for n, team in ((1, "B"), (2, "A"), (3, "A"))
    )
    export("moodle", [sent("moodle", "1", name="Team A")], sheet=sheet)
    assert export.grades(2) == ["", "41.50", "41.50"]


@pytest.mark.parametrize("column", ["55012", "hw 2: attention", "HW 2: Attention (55012)"])
def test_choosing_the_canvas_column(export, column):
    sheet = CANVAS.replace("Quiz", "Attention quiz")
    assert "More than one column" in export("canvas", [sent("canvas", "1")], sheet=sheet)
    export("canvas", [], "--column", column, sheet=sheet)
    assert export.grades()[0] == "41.50"


@pytest.mark.parametrize(
    "system, sheet, cause",
    [
        ("canvas", MOODLE, "not a Canvas gradebook"),
        ("moodle", CANVAS, "not a grading worksheet"),
        ("canvas", CANVAS.replace("Attention", "RNN"), "'HW 2: RNN (55012)'"),
        ("canvas", CANVAS.replace("50.00", "0.00"), "out of 0"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale"), "type to Point"),
        ("moodle", MOODLE.replace("Participant ", "Participant 9"), "None of the graded"),
    ],
)
def test_the_wrong_download(export, system, sheet, cause):
    assert cause in export(system, [sent(system, "1")], sheet=sheet)
    assert not export.grades_path.exists()


def test_canvas_feedback_opens_under_the_students_own_file_name(export):
    export("canvas", [sent("canvas", "1", name="q_2026"), sent("canvas", "2", file="HW.zip")])
    files = export.feedback()
    assert list(files) == ["q_1_77_feedback.html", "student_2_77_feedback.zip"]
    page = files["q_1_77_feedback.html"].decode("utf-8-sig")
    assert "Rename this file" in page.splitlines()[0] and page.endswith("<p>For 1")
    inner = ZipFile(io.BytesIO(files["student_2_77_feedback.zip"]))
    assert inner.read("feedback.html") == b"<p>For 2"


def test_moodle_feedback_names_stay_in_their_folder(export):
    export("moodle", [sent("moodle", "1", name="../.a_b")])
    assert export.feedback() == {"a b_1_assignsubmission_file_/feedback.html": b"<p>For 1"}
