import pytest

from autograder.errors import UserError
from autograder.integrations.lms.export import export
from tests.reviewing import reviewing

ROSTER = "학번,이름,조\nann,Ann,1조\nbob,Bob,1 조\ncy,Cy,-\ndee,Dee,2조\n"
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum grade
Participant 1,Ann Ash,Team 7,,10
Participant 2,Bob Birch,Team 7,,10
Participant 311,Cy Cedar,Team 8,,10
"""
CANVAS_GROUPS = (
    "name,canvas_user_id,user_id,login_id,sections,group_name\nA,1,s1,a,X,Red\nB,2,s2,b,X,Red\n"
)


@pytest.fixture
def grade(room):
    room.set_due("2026-03-05 12:00")
    room.add_keys("teams: true")
    return lambda roster=ROSTER: room.grade(roster=room.roster(roster))


@pytest.mark.parametrize("folder", ["ann", "bob", "1조"])
def test_one_submission_is_tested_once_and_grades_each_member(room, grade, folder):
    room.send(folder, 7)
    room.send("cy", 9)
    grade()
    assert room.column() == {"ann": "7", "bob": "7", "cy": "9", "dee": ""}
    assert len(room.ran) == 2 and "Bob" in room.page("bob")


def test_members_who_send_different_work_wait_for_one_choice(room, grade):
    room.send("ann", 7)
    room.send("bob", 7)
    grade()
    assert room.column()["ann"] == "7"
    room.out = room.root / "again"
    room.send("bob", 9)
    grade()
    assert room.column("state")["ann"] == room.column("state")["bob"] == "held"
    room.set_policy("ann: {use: bob/sums.py}")
    room.rescore()
    assert room.column()["ann"] == room.column()["bob"] == "9"


def test_the_later_of_two_dated_submissions_counts_and_each_has_their_own_slip_days(room, grade):
    room.add_keys("slip_days: 1", under=None)
    room.send_at("bob", 5, "2026-03-05 00:00:00 UTC")
    room.send_at("ann", 10, "2026-03-07 00:00:00 UTC")
    (room.root / "policy.yaml").write_text("students: {bob: {extra_slip_days: 2}}")
    grade()
    assert (room.column()["ann"], room.column()["bob"]) == ("9", "10")
    assert (room.column("slip_days_left")["ann"], room.column("slip_days_left")["bob"]) == (
        "0",
        "1",
    )
    room.set_policy("1조: {extra_days: 2}")
    room.grade()
    assert room.ran == [] and room.column()["ann"] == "10"


def test_a_team_is_marked_once(room, grade):
    room.add_keys("questions: {why: {points: 5}}")
    room.send("ann", 7)
    grade()
    with reviewing(room.out) as ta:
        assert "1 of 1 marked" in ta.mark("bob", points="3").page.text
    room.rescore()
    assert room.column()["ann"] == room.column()["bob"] == "10"


def test_moodles_team_goes_back_to_each_member(room, grade):
    room.send("Team 7_311_assignsubmission_file", 7)
    grade(MOODLE)
    export(room.out, room.root / "roster.csv", "moodle", room.out)
    rows = (room.out / "moodle-grades.csv").read_text().splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["7.00", "7.00", ""]


def test_canvas_group_goes_back_to_each_member(room, grade):
    room.send("red_2_9917342_sums.py", 7)
    grade(CANVAS_GROUPS)
    book = room.root / "canvas.csv"
    book.write_text("Student,ID,Section,sums (7)\nPoints Possible,,,10\nA,1,X,\nB,2,X,\n")
    export(room.out, book, "canvas", room.out)
    assert (room.out / "canvas-grades.csv").read_text().endswith("A,1,X,7.00\nB,2,X,7.00\n")


def test_teams_need_a_roster_that_has_them(room, grade):
    room.send("ann", 7)
    with pytest.raises(UserError, match="column 'team'"):
        grade("id\nann\n")
