import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from autograder.errors import UserError
from autograder.integrations.lms.export import export
from tests.reviewing import Assistant, reviewing

CANVAS = "Student,ID,SIS Login ID,Section,sums (7)\nPoints Possible,,,,15\nA,1,ann,X,\nB,2,bob,X,\n"


def scores(room):
    room.rescore()
    return room.column()


def urgent(outcome):
    told = (notice for notice in outcome.notices if "autograder review" not in notice.text)
    return {notice.students: notice.text for notice in told if notice.urgent}


def test_unmarked_work_has_no_grade_and_is_not_exported(marked_room, ta):
    assert set(marked_room.column("state").values()) == {"unmarked"}
    assert "No grade yet" in marked_room.page("bob")
    ta.mark("ann", item="idea")
    ta.mark("bob", comment="A comment is no mark.")
    (marked_room.root / "canvas.csv").write_text(CANVAS)
    said = export(marked_room.out, marked_room.root / "canvas.csv", "canvas", marked_room.out)
    rows = (marked_room.out / "canvas-grades.csv").read_text().splitlines()
    assert rows[2:] == ["A,1,ann,X,9.00", "B,2,bob,X,"]
    assert any("not marked yet" in line and "B (2)" in line for line in said)


def test_a_mark_is_one_plain_file_with_who_and_when(marked_room, ta):
    ta.mark("ann", item="idea", comment="좋아요")
    (path,) = marked_room.root.glob("marks/sums/students/ann/*/why.yaml")
    saved = yaml.safe_load(path.read_bytes())
    assert saved.pop("at")
    assert saved == {"format": 1, "by": "Jiwoo", "items": ["idea"], "comment": "좋아요"}
    assert scores(marked_room)["ann"] == "9"
    assert "좋아요" in marked_room.page("ann") and "Has the idea" in marked_room.page("ann")


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        ({"item": ["idea", "vague"]}, 2),
        ({"item": "vague"}, 4),
        ({"item": "vague", "points": "0"}, 0),
        ({"item": "idea", "points": "Full"}, 5),
        ({"points": " 2,5 "}, 2.5),
        ({"points ": "+1.5", "text ": "New"}, 1.5),
    ],
)
def test_the_points_of_a_question(marked_room, ta, typed, points):
    ta.mark("ann", **typed)
    assert float(scores(marked_room)["ann"]) == 6 + points


@pytest.mark.parametrize(
    "typed",
    [{"points": p} for p in ("6", "-1", "nan", "two")] + [{"points ": "1"}, {"text idea": ""}],
)
def test_a_mark_that_is_refused_loses_nothing(marked_room, ta, typed):
    ta.mark("ann", status=400, comment="My long comment", **typed)
    assert ta.refusal and ta.page.find("textarea", {"name": "comment"}).text == "My long comment"
    assert not [*marked_room.root.glob("marks/**/*.yaml")]


def test_changing_an_item_changes_everyone_who_has_it(marked_room, ta):
    for student, item in {"ann": "vague", "bob": "vague", "cy": "idea"}.items():
        ta.mark(student, item=item)
    ta.mark("cy", **{"points vague": "-2"})
    assert scores(marked_room) == {"ann": "9", "bob": "9", "cy": "12"}
    ta.mark("cy", **{"points vague": "0"})  # The deduction is waived.
    assert scores(marked_room) == {"ann": "11", "bob": "11", "cy": "12"}
    path = marked_room.root / "course.yaml"
    path.write_text(path.read_text().replace("points: -1", "points: -4"))
    assert scores(marked_room)["ann"] == "7"
    path.write_text(path.read_text().replace("idea:", "renamed:"))
    assert "'idea', which its rubric lacks" in urgent(marked_room.rescore())[("cy",)]
    assert marked_room.column("state")["cy"] == "unmarked"


def test_a_regrade_keeps_marks_and_a_new_attempt_asks_again(marked_room, ta):
    ta.mark("ann", points="4").mark("bob", points="4")
    ta.on("bob").save("exercise-add", {"points": "8"})
    marked_room.factor = 0.5
    marked_room.send_at("bob", 7, "2026-03-05 11:00:00 UTC")
    outcome = marked_room.grade()
    assert marked_room.column() == {"ann": "7", "bob": "", "cy": ""}
    assert "Another attempt has a mark on add" in urgent(outcome)[("bob",)]
    assert "On another attempt" in ta.open("question/why?student=bob").page.text


def test_a_mark_for_work_that_was_replaced_meanwhile_is_refused(marked_room, ta):
    ta.open("question/why?student=ann")
    (marked_room.inbox / "ann/sums/answers.md").write_text("Another answer")
    marked_room.grade()
    assert "Another answer" in ta.save("mark", {"points": "5"}, status=409).page.text
    assert scores(marked_room)["ann"] == ""


def test_the_best_attempt_is_known_only_when_all_are_marked(marked_room, ta):
    marked_room.add_keys("attempt: best")
    marked_room.send_at("ann", 7, "2026-03-05 11:00:00 UTC")
    marked_room.grade()
    ta.mark("ann", points="1")
    assert scores(marked_room)["ann"] == ""
    ta.mark("ann", points="5")
    assert scores(marked_room)["ann"] == "11"


def test_credit_goes_to_a_group_once_and_never_passes_the_maximum(marked_room, ta):
    for student in ("ann", "bob", "cy"):
        ta.mark(student, points="0")
    ta.open("exercise/add").save("group-1-1", {"points ": "8", "text ": "Only the sign"})
    assert scores(marked_room) == {"ann": "8", "bob": "8", "cy": "9"}
    assert "Only the sign" in marked_room.page("bob")
    marked_room.factor = 10 / 6
    marked_room.grade()
    assert marked_room.column()["ann"] == "10"


def test_a_latecomer_to_a_credited_group_is_pointed_out(marked_room, ta):
    ta.open("exercise/add").save("group-1-1", {"points ": "8", "text ": "Sign", "ticked": "ann"})
    marked_room.send_at("dee", 6, "2026-03-05 11:00:00 UTC")
    assert "given credit" in urgent(marked_room.grade())[("dee",)]
    ta.open("exercise/add").save("group-1-1", {"ticked": ["ann", "dee"]})
    assert ("dee",) not in urgent(marked_room.rescore())
    assert marked_room.column("add") == {"ann": "8", "bob": "6", "cy": "9", "dee": "8"}


def test_an_override_is_exact_and_a_comment_changes_nothing(marked_room, ta):
    ta.mark("ann", points="0").mark("bob", points="0")
    ta.on("ann").save("exercise-add", {"points": "2", "comment": "Hard-coded"})
    ta.on("bob").save("exercise-add", {"comment": "Nice names"})
    assert marked_room.column() == {"ann": "2", "bob": "6", "cy": ""}
    assert "Nice names" in marked_room.page("bob")
    marked_room.factor = 1.5
    assert "when it was overridden" in urgent(marked_room.grade())[("ann",)]
    ta.on("ann").save("exercise-add")
    assert ("ann",) not in urgent(marked_room.rescore())
    ta.on("ann").save("exercise-add", {"points": "", "comment": ""})
    assert marked_room.column()["ann"] == "9"


def test_the_late_penalty_is_on_the_marks_too_and_an_extension_lifts_it(marked_room, ta):
    ta.mark("ann", points="4")
    ta.on("ann").save("decision", {"submitted": "2026-03-07 09:00"})
    assert marked_room.column()["ann"] == "8"
    assert "not a date" in ta.save("decision", {"due": "soon"}, status=400).refusal
    ta.on("ann").save("decision", {"extra_days": "2"})
    assert marked_room.column()["ann"] == "10"
    marked_room.set_policy("ann: {extra_days: 1}")
    assert "overrules" in urgent(marked_room.rescore())[("ann",)]
    assert marked_room.column()["ann"] == "9"


def test_an_extension_from_before_the_work_came_in_follows_the_student(marked_room, ta):
    marked_room.rescore(roster=marked_room.roster("student id,login\n2026004,dee\n"))
    ta.on("2026004").save("decision", {"extra_days": "3"})
    marked_room.send_at("dee", 10, "2026-03-08 10:00:00 UTC")
    assert not any("Have marks" in text for text in urgent(marked_room.grade()).values())
    ta.mark("dee", points="0")
    assert scores(marked_room)["dee"] == "10"


def test_a_held_submission_is_settled_by_looking(marked_room, ta):
    marked_room.send("dee/sums/a", 3)
    marked_room.send("dee/sums/b", 7)
    marked_room.grade()
    assert "dee" in ta.open().page.find(id="held").text
    assert "+    return 7" in ta.on("dee").page.text
    ta.save("decision", {"use sums.py": "dee/sums/b/sums.py"})
    ta.on("dee").save("decision", {"extra_days": "1"})
    assert marked_room.column("add")["dee"] == "7"
    assert ta.open().page.find(id="held") is None


def test_two_tas_at_once_lose_nothing(marked_room, ta):
    with reviewing(marked_room.out, "Sam") as sam:
        sam.open("question/why?student=ann")
        ta.mark("ann", points="4", comment="First", **{"points vague": "-2"})
        sam.save("mark", {"points": "1", "comment": "Second"}, status=409)
        assert "Jiwoo" in sam.refusal and "First" in sam.refusal
        sam.save("mark")
        assert sam.page.find("input", {"name": "points vague"})["value"] == "-2"

        def add_item(student, address):
            Assistant(address).mark(student, **{"points ": "1", "text ": f"For {student}"})

        with ThreadPoolExecutor() as pool:
            [*pool.map(add_item, ("bob", "cy"), (ta.address, sam.address))]
        # Moving on from a page that is out of date changes nothing.
        sam.open("question/why?student=bob")
        ta.mark("bob", points="2", **{"points idea": "4"})
        sam.save("mark")
    assert scores(marked_room) == {"ann": "7", "bob": "9", "cy": "10"}
    assert ta.open("question/why").page.find("input", {"name": "points idea"})["value"] == "4"


def test_two_clones_merge_in_git(marked_room, ta):
    marks = marked_room.root / "marks"

    def git(*arguments):
        settings = ["-c", "user.name=TA", "-c", "user.email=ta@example.edu"]
        return subprocess.run(
            ["git", *settings, *arguments], cwd=marks, capture_output=True
        ).returncode

    def on_branch(name, student):
        git("checkout", "-b", name, "start")
        ta.mark(student, **{"points ": "2", "text ": f"From {name}"})
        assert git("add", ".") == git("commit", "-m", name) == 0

    marks.mkdir()
    git("init", "-b", "start")
    git("commit", "--allow-empty", "-m", "start")
    on_branch("third", "ann")
    on_branch("first", "ann")
    on_branch("second", "bob")
    assert git("merge", "first", "-m", "both") == 0
    assert scores(marked_room) == {"ann": "8", "bob": "8", "cy": ""}
    assert git("merge", "third") == 1
    with pytest.raises(UserError, match="Two people changed .*why.yaml"):
        marked_room.rescore()


def test_marks_of_nobody_are_pointed_out(marked_room, ta):
    ta.mark("ann", points="1")
    students = marked_room.root / "marks/sums/students"
    shutil.move(students / "ann", students / "anne")
    assert "not in these results" in urgent(marked_room.rescore())[("anne",)]


def test_only_the_printed_address_opens_it(ta):
    assert ta.address.startswith("http://127.0.0.1:")
    top = Assistant(ta.address.rsplit("/", 2)[0])
    assert [top.open(path).status for path in ("/", "/guess/", "/student?student=ann")] == [404] * 3
    assert ta.open(headers={"Host": "example.edu"}).status == 400
    assert ta.open("question/nothing").status == 404
    assert "no student" in ta.on("../nobody").refusal
