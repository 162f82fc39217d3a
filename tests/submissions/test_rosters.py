"""Tables as people save them, and who is who."""

from datetime import datetime

import openpyxl
import pytest

from autograder.errors import UserError
from autograder.submissions import LmsIds, Submission
from autograder.submissions.roster import match_roster, read_roster
from autograder.submissions.tables import parse_number, read_table

CLEAN = "학번,이름\n0012,김하늘\n2026-54321,박똠\n"
STUDENTS = [("0012", "김하늘"), ("2026-54321", "박똠")]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (55012)
,,,,,Manual Posting
    Points Possible,,,,,100.00
"Quill, Mara",1,2,mquill,CS101,
"Lee, Jun",2,3,jlee,CS101,
김하늘,3,4,,CS101,
"Student, Test",9,,a1b2,CS101,
"""
MOODLE = "식별자,전체 이름,ID 번호,성적\n참가자70412,김 하늘,2026123456,\n참가자70413,이 준,,\n"


@pytest.fixture
def roster(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


def people(roster):
    return [(student.id, student.name) for student in roster.students]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([cell[0] if isinstance(cell, tuple) else cell for cell in row])
            for column, cell in enumerate(row, start=1):
                if isinstance(cell, tuple):
                    sheet.cell(sheet.max_row, column).number_format = cell[1]
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "학번\n2026년 1학기, 출석부\n\n" + CLEAN.replace("\n", "\n,\n") + "합계,2\n",
        CLEAN + CLEAN,
        'No.,Full Name, STUDENT_ID \n1, "김하늘" ,="0012"\n2,박똠,\'2026-54321\n',
    ],
)
def test_a_csv_as_people_save_it(roster, text, encoding):
    assert people(roster(text, encoding)) == STUDENTS


def test_western_excel(roster):
    assert people(roster("ID;Name\n1;Zoë Müller\n", "cp1252")) == [("1", "Zoë Müller")]


def test_xlsx_ids_read_as_they_look(tmp_path):
    rows = [["출석부"], [], [None, "학번", "성명"], [None, (12, "0000"), "김하늘"]]
    rows.append([None, (202654321, "0000\\-00000"), "박똠"])
    assert people(read_roster(workbook(tmp_path / "r.xlsx", notes=[["x"]], a=rows))) == STUDENTS


def test_xlsx_values(tmp_path):
    cells = [2026123456.0, 2.5, (0.1, "0%"), (datetime(2026, 3, 5), "d/m/yy")]
    path = workbook(
        tmp_path / "t.xlsx", a=[["v"], *([c] for c in cells), [datetime(2026, 3, 5, 9)]]
    )
    texts = [row["v"] for row in read_table(path, {"v": ["V"]}).rows]
    assert texts == ["2026123456", "2.5", "10%", "2026-03-05", "2026-03-05 09:00:00"]


def test_two_sheets_are_not_guessed(tmp_path):
    with pytest.raises(UserError, match="'a' and 'b'"):
        read_roster(workbook(tmp_path / "r.xlsx", a=[["id"], [1]], b=[["id"], [2]]))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "is empty"),
        ("id,name\n", "no student"),
        ("0012,Kim\n", "no column headed 'student id'.*0012, Kim"),
        ("name\nKim\n", "no column of ids"),
        ("id,name\n1,Quill, Mara\n", "line 2: there are 3 cells"),
        ('id,name\n1,"Kim\n2,Lee\n', "line 2: a quotation mark"),
        ("id,name\n2.02612E+09,Kim\n", "line 2: .* rounded"),
        ("id,name\n1,Kim\n1,Lee\n", "lines 2 and 3"),
        ("id,name\n1,Kim\n,Lee\n", "line 3: Lee has no id"),
        ("id,ID\n1,2\n", "two columns"),
        ("<html><table>", "neither CSV nor xlsx"),
        ("PK\3\4", "damaged"),
    ],
)
def test_a_message_names_the_cause(roster, text, cause):
    with pytest.raises(UserError, match=cause):
        roster(text)


@pytest.mark.parametrize(
    "text, number",
    [("87,5", 87.5), (" −2.50", -2.5), ("1,000.00", 1000), ("1.000,00", 1000), ("0,125", 0.125)],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["1,000", "nan", "", "1.2.3", "10%"])
def test_not_numbers(text):
    with pytest.raises(ValueError, match=f"'{text}'"):
        parse_number(text)


def matches(roster, *submissions):
    return {id_: student.id for id_, student in match_roster(roster, submissions).students.items()}


def from_lms(system, user, name=""):
    return Submission(user, name, lms=LmsIds(system, user))


def test_absent_students_and_strangers(roster):
    match = match_roster(roster(CLEAN), [Submission("12"), Submission("s99")])
    assert match.students["12"].name == "김하늘" and match.strangers == ["s99"]
    assert [student.name for student in match.absent] == ["박똠"]


def test_a_canvas_gradebook_is_a_roster(roster):
    canvas = roster(CANVAS)
    assert people(canvas) == [("1", "Quill, Mara"), ("2", "Lee, Jun"), ("3", "김하늘")]
    assert matches(canvas, from_lms("canvas", "2"), from_lms("canvas", "4", "김하늘")) == {"2": "2"}
    assert matches(canvas, Submission("MQuill")) == {"MQuill": "1"}


def test_an_id_that_is_in_two_columns(roster):
    assert matches(roster(CANVAS), Submission("2"), Submission("4")) == {"2": "1", "4": "3"}
    assert matches(roster(CANVAS), Submission("2")) == {}


def test_a_moodle_worksheet_is_a_roster(roster):
    sent = [from_lms("moodle", "70413"), Submission("2026123456")]
    assert matches(roster(MOODLE), *sent) == {"70413": "70413", "2026123456": "70412"}


def test_an_lms_download_meets_a_plain_roster(roster):
    plain = roster("학번,이름\n2026-00001,김하늘\nb,Mara Quill\nc,이수진\nd,박준\ne,박준\n")
    names = ["김하늘202600001", "quillmara", "이진수", "박준"]
    match = match_roster(plain, [from_lms("canvas", str(n + 5), x) for n, x in enumerate(names)])
    assert {id_: s.id for id_, s in match.students.items()} == {"5": "2026-00001", "6": "b"}
    assert match.notices == ["Matched to the roster by name alone: 6 is b."]


def test_two_submissions_from_one_student_are_reported(roster):
    match = match_roster(roster(CANVAS), [from_lms("canvas", "1"), Submission("mquill")])
    assert match.notices == ["1, mquill are all the roster's student 1."]
