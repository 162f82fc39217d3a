import pytest

from tests.gradebook.conftest import room as room
from tests.reviewing import reviewing

WHY = (
    "questions: {why: {points: 5, rubric: "
    "{idea: {points: 3, text: Has the idea}, vague: {points: -1, text: Too vague}}}}"
)


@pytest.fixture
def marked_room(room):
    """ann and bob are wrong in the same way, cy in another, and all have written an answer."""
    room.set_due("2026-03-05 23:59")
    room.add_keys(WHY)
    for student, points in {"ann": 6, "bob": 6, "cy": 9}.items():
        room.send_at(student, points, "2026-03-05 10:00:00 UTC")
        (room.inbox / student / "sums/answers.md").write_text(f"Because, says {student}.")
    room.grade()
    return room


@pytest.fixture
def ta(marked_room):
    with reviewing(marked_room.out) as ta:
        yield ta
