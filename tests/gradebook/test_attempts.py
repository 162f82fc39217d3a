"""Which of a student's attempts counts. test_on_the_way_to_the_lms.py runs the real commands."""

import shutil

import pytest

from autograder.errors import UserError

ON_TIME, LATE, LATER = (f"2026-03-0{day} 09:00:00 UTC" for day in (5, 6, 8))


@pytest.fixture
def room(room):
    room.set_due("2026-03-05 18:00")
    return room


def hand_in(room, points, time=None):
    """Grades a download with only this in it. Returns the grade and the urgent notices."""
    shutil.rmtree(room.inbox, ignore_errors=True)
    room.send_at("a", points, time) if time else room.send("a", points)
    notices = " ".join(notice.text for notice in room.grade().notices if notice.urgent)
    return room.column()["a"], notices


def use_best(room):
    path = room.root / "course.yaml"
    path.write_text(path.read_text() + "attempt: best\n")


def test_the_latest_by_time_counts_in_whatever_order_they_are_graded(room):
    assert hand_in(room, 10, LATE)[0] == "9"
    assert hand_in(room, 4, ON_TIME)[0] == "9"
    assert len(list(room.out.glob("students/a/attempts/*/*.py"))) == 2


def test_best_is_after_the_late_penalty_and_the_policy_can_name_another(room):
    for points, time in [(8, ON_TIME), (10, LATER)]:
        hand_in(room, points, time)
    assert room.column()["a"] == "7"
    use_best(room)
    room.rescore()
    assert room.column()["a"] == "8"
    room.set_policy("a: {attempt: 2}")
    room.rescore()
    assert (room.column()["a"], room.ran) == ("7", [])
    room.set_policy("a: {attempt: 3}")
    with pytest.raises(UserError, match="only 1, 2"):
        room.rescore()


def test_undated_work_counts_with_a_notice_and_bytes_seen_before_never_do_again(room):
    room.set_due("")
    assert hand_in(room, 9) == ("9", "")
    score, notices = hand_in(room, 5)
    assert score == "5" and "Newer work came with no time" in notices
    assert hand_in(room, 9) == ("5", "")


def test_the_same_work_sent_again_late_stays_on_time(room):
    hand_in(room, 10, ON_TIME)
    assert hand_in(room, 10, LATER)[0] == "10"


def test_a_return_to_earlier_work_counts_if_the_times_say_so(room):
    hand_in(room, 10, ON_TIME)
    hand_in(room, 2, LATE)
    assert hand_in(room, 10, LATER)[0] == "7"


def test_a_fault_of_the_grader_replaces_no_result(room):
    hand_in(room, 8, ON_TIME)
    room.failing, room.factor = {"a"}, 0.5
    score, notices = hand_in(room, 10, LATE)
    assert score == "8" and "attempt 2 has no grade" in notices
    room.failing = set()
    assert hand_in(room, 10, LATE)[0] == "4.5"


def test_a_new_rubric_reaches_every_attempt(room):
    use_best(room)
    hand_in(room, 10, ON_TIME)
    room.factor = 0.5
    assert hand_in(room, 8, LATE)[0] == "5"
