import shutil

import pytest

from autograder.errors import UserError
from autograder.gradebook.store import load_results


def urgent(outcome):
    return {notice.students: notice.text for notice in outcome.notices if notice.urgent}


def test_penalties_extensions_and_adjustments(room):
    room.set_due("2026-03-05 18:00")
    room.set_policy("extended: {extra_days: 1}")
    room.send_at("grace", 10, "2026-03-05 09:10:00 UTC")
    for student in ("late", "extended", "own_date", "bonus", "ill", "floor", "by_hand"):
        room.send_at(student, 10, "2026-03-06 09:30:00 UTC")
    room.grade()
    assert (room.column()["late"], room.column()["extended"]) == ("8", "9")

    room.set_policy(
        "extended: {extra_days: 2}",
        "own_date: {due: 2026-03-06}",
        "BONUS: {adjust: +1.5, reason: Found a typo}",
        "ill: {excused: yes}",
        "floor: {adjust: -20, reason: Copied}",
        "by_hand: {score: 7, reason: Oral exam}",
    )
    expected = {"grace": "10", "late": "8", "extended": "10", "own_date": "10"}
    expected |= {"bonus": "9.5", "ill": "", "floor": "0", "by_hand": "7"}
    assert len(room.rescore().changes) == 6
    assert room.ran == []
    assert room.column() == expected
    assert "Found a typo" in (room.out / "students/bonus/feedback.html").read_text()
    for result in load_results(room.out):
        if result.score is not None:
            assert result.score == result.test_score - result.late_penalty + result.adjustment

    room.factor = 0.5
    room.grade()
    assert room.column()["bonus"] == "5.5"

    (room.root / "policy.yaml").unlink()
    room.set_due("")
    room.rescore()
    assert set(room.column().values()) == {"5"}


def test_a_due_date_that_cannot_be_applied_is_said(room):
    room.set_due("2026-03-05")
    room.send("a", 10)
    room.send("b", 10)
    room.set_policy("b: {submitted: 2026-03-06 01:00}")
    assert "due date was not applied" in urgent(room.grade())[("a",)]
    assert room.column() == {"a": "10", "b": "9"}


def test_canvas_late_flags_are_put_before_the_instructor_and_outlive_a_mended_file(room):
    room.set_due("2026-03-05")
    room.send("quillmara_11_901_sums.py", 10)
    room.send("김하늘_LATE_12_902_sums.py", 2)
    assert list(urgent(room.grade())) == [("12",)]

    shutil.rmtree(room.inbox)
    room.send("12", 10)
    assert list(urgent(room.grade())) == [("12",)]
    assert [(r.lms.attachment, r.score) for r in load_results(room.out)] == [
        ("901", 10),
        ("902", 10),
    ]


def test_two_candidates_are_held_until_one_is_chosen(room):
    room.send("a/one/sums.py", 3)
    room.send("a/two/sums.py", 7)
    room.send("b", 10)
    assert "two/sums.py" in room.grade().notices[0].text
    assert (room.column()["a"], room.column("state")["a"]) == ("", "held")
    assert "No grade yet" in (room.out / "students/a/feedback.html").read_text()
    room.set_policy("a: {use: two/sums.py}")
    assert not urgent(room.grade())
    assert room.column()["a"] == "7"


def test_the_roster_and_a_named_policy_file_are_remembered(room):
    roster = room.root / "roster.csv"
    roster.write_text("학번,이름,email\n001,김하늘,sky@x.kr\n002,Bo,\n003,Cy,\n", encoding="utf-8")
    room.set_policy("sky@x.kr: {adjust: 1, reason: Bonus}", "003: {excused: true}")
    policy = (room.root / "policy.yaml").rename(room.root / "mine.yaml")
    room.send("001", 5)
    room.send("999", 5)
    room.grade(roster=roster, policy=policy)
    roster.unlink()
    assert urgent(room.grade()) == {("999",): "Not on the roster."}
    assert room.column() == {"001": "6", "002": "", "003": "", "999": "5"}
    assert list(room.column("state").values()) == ["graded", "absent", "excused", "graded"]
    assert room.column("name")["001"] == "김하늘"

    policy.unlink()
    with pytest.raises(UserError, match="mine.yaml"):
        room.grade()


def test_a_mistyped_id_is_reported_and_leaves_no_row_behind(room):
    room.send("mara", 5)
    room.set_policy("marra: {excused: yes}")
    assert "nearest id is 'mara'" in urgent(room.grade())[()]
    room.set_policy("mara: {excused: yes}")
    room.rescore()
    assert room.column("state") == {"mara": "excused"}


@pytest.mark.parametrize(
    "entries, cause",
    [
        (["a: {adjust: 2}"], "without a 'reason'"),
        (["a: {excuse: yes}"], "Did you mean 'excused'"),
        (["a: {excused, reason: Ill}"], "decides nothing"),
        (["a: {extra_days: 2}"], "no 'due'"),
        (["a: {due: 01/02/2026}"], "sums.a: .*can be"),
        (["a: {excused: yes, score: 3, reason: x}"], "Keep one"),
        (["a: {excused: yes}", "A: {excused: no}"], "two entries"),
        (["a: {excused: yes}", "a: {excused: no}"], "duplicate"),
        (["a: {excused: yes}\n  summs:\n    a: {excused: yes}"], "Did you mean 'sums'"),
    ],
)
def test_a_faulty_policy_stops_the_run_before_any_grading(room, entries, cause):
    room.send("a", 5)
    room.set_policy(*entries)
    with pytest.raises(UserError, match=cause):
        room.grade()
    assert room.ran == []
