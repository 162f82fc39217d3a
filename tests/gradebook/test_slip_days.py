import shutil
from datetime import UTC, datetime, timedelta

import pytest

from autograder.batch.run import rescore
from autograder.errors import UserError
from autograder.gradebook.store import load_results

DUE = {"sums": datetime(2026, 3, 5, 3, tzinfo=UTC), "other": datetime(2026, 4, 5, 3, tzinfo=UTC)}


@pytest.fixture
def late(room):
    """late("sums", ann=30) grades full marks that are so many hours late. The term has 2 days."""
    room.set_due("2026-03-05 12:00")
    room.add_keys("due: 2026-04-05 12:00", under="other")
    room.add_keys("slip_days: 2", under=None)
    (room.root / "exercises/other").mkdir()

    def late(name, roster=None, **hours):
        room.inbox, room.out = room.root / "inbox" / name, room.root / "results" / name
        for student, after in hours.items():
            time = DUE[name] + timedelta(hours=after)
            room.send_at(student, 10, f"{time:%Y-%m-%d %H:%M:%S} UTC", name)
        return room.grade(name, roster=roster)

    return late


def standing(room, name, student="ann"):
    result = next(r for r in load_results(room.root / "results" / name) if r.student == student)
    return result.score, result.slip_days_used, result.slip_days_left


@pytest.mark.parametrize(
    ("hours", "expected"),
    [(0.1, (10, 0, 2)), (1, (10, 1, 1)), (24.1, (10, 1, 1)), (25, (10, 2, 0)), (73, (8, 2, 0))],
)
def test_slip_days_move_the_due_date(room, late, hours, expected):
    late("sums", ann=hours)
    assert standing(room, "sums") == expected
    assert f"Slip days: {expected[1]} used here, {expected[2]} left." in room.page("ann")


def test_days_that_would_not_help_are_kept(room, late):
    room.add_keys("late: {zero_after_days: 1}")
    late("sums", ann=100)
    assert standing(room, "sums") == (0, 0, 2)


def test_an_assignment_can_limit_them(room, late):
    room.add_keys("most_slip_days: 1")
    late("sums", ann=30)
    assert standing(room, "sums") == (9, 1, 1)


def test_they_are_used_in_the_order_of_the_due_dates_whatever_is_graded_first(room, late):
    assert any("on sums are not counted" in n.text for n in late("other", ann=30).notices)
    outcome = late("sums", ann=3)
    assert (standing(room, "sums"), standing(room, "other")) == ((10, 1, 1), (9, 1, 0))
    assert any("has changed too" in n.text and n.students == ("ann",) for n in outcome.notices)
    room.set_policy("ann: {extra_days: 1}")
    rescore(room.root / "results/other")
    assert (standing(room, "sums"), standing(room, "other")) == ((10, 0, 2), (10, 2, 0))


def test_they_follow_a_student_whose_id_changes(room, late):
    late("sums", ann=30)
    assert any("Most ids" in notice.text for notice in late("other", s01=3).notices)
    late("other", room.roster("id,login\ns01,ann\n"))
    assert standing(room, "other", "s01") == (9, 0, 0)


def test_a_standing_accommodation_holds_in_every_assignment(room, late):
    (room.root / "policy.yaml").write_text(
        "students: {ann: {extra_days: 1, extra_slip_days: 1}}\n"
        "assignments: {other: {ann: {extra_days: 2}}}"
    )
    late("sums", ann=30, bob=30)
    late("other", ann=100)
    assert (standing(room, "sums"), standing(room, "other")) == ((10, 1, 2), (10, 2, 0))
    assert standing(room, "sums", "bob") == (10, 2, 0)


def test_of_two_equal_attempts_the_best_is_the_one_that_uses_none(room, late):
    room.add_keys("attempt: best")
    late("sums", ann=0)
    room.send_at("ann", 10.0, "2026-03-06 00:00:00 UTC")
    room.grade()
    assert standing(room, "sums") == (10, 0, 2)


def test_two_results_of_one_assignment_are_refused(room, late):
    late("sums", ann=3)
    shutil.copytree(room.out, room.out.with_name("sums-old"))
    with pytest.raises(UserError, match="both hold the results of 'sums'"):
        late("other", ann=3)
