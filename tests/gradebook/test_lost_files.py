import pytest

from autograder.gradebook.model import StudentResult
from autograder.gradebook.notices import about_submission
from autograder.grading.results import ExerciseResult


@pytest.mark.parametrize("names, is_told", [("f", False), ("fg", True)])
def test_a_file_that_earns_nothing_is_a_doubt_if_it_has_several_exercises(names, is_told):
    wrong = {"file": "a.py", "score": 0, "max_score": 1, "status": "failed"}
    result = StudentResult(student="s", assignment="hw", max_score=2, state="graded", test_score=0)
    result.exercises = [ExerciseResult(name=name, **wrong) for name in names]
    assert any("a.py earned nothing" in text for text, _ in about_submission(result)) == is_told
