"""What `autograder new` starts with."""

from pathlib import Path

from autograder.course.secret import FILE_NAME
from autograder.errors import UserError
from autograder.importing.draft import Draft, DraftExercise

COURSE = """\
# Every key is described in docs/course-file.md.
format: 1
language: en
libraries: []   # What code may use besides NumPy and the standard library: [torch, pandas]

assignments:
"""
CONFTEST = '''\
"""Lets pytest run here as it does in a release, which carries its own copy of the plugin."""

pytest_plugins = ["autograder.kit.plugin"]
'''
SOLUTION = '''\
def mean(numbers: list[float]) -> float:
    """The mean of the numbers. Raises ValueError if there are none.

    >>> mean([1.0, 2.0, 6.0])
    3.0
    """
    ### BEGIN SOLUTION
    if not numbers:
        raise ValueError("there are no numbers")
    return sum(numbers) / len(numbers)
    ### END SOLUTION
'''
TESTS = '''\
import pytest


@pytest.mark.exercise("mean")
class TestMean:
    @pytest.mark.parametrize("count", [2, 5, 40])
    def test_values(self, student, rng, reference, count):
        """It is the mean of any numbers."""
        reference.assert_match(mean=student.mean(rng.array(count).tolist()))

    @pytest.mark.edge
    def test_no_numbers(self, student):
        """An empty list is refused."""
        with pytest.raises(ValueError):
            student.mean([])
'''


def start_course(folder: Path) -> Path:
    if (path := folder / "course.yaml").exists():
        raise UserError(f"{path} exists already. Choose a new folder.")
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    path.write_text(COURSE, encoding="utf-8")
    if not (conftest := folder / "exercises/conftest.py").exists():
        conftest.write_text(CONFTEST, encoding="utf-8")
    keep_secrets_out_of_git(folder)
    return path


def keep_secrets_out_of_git(folder: Path) -> None:
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(f"\n{FILE_NAME}\npolicy.yaml\n__pycache__/\n")


def first_assignment(name: str) -> Draft:
    """It has one small exercise to write over, since an assignment cannot have none."""
    stem = name.replace("-", "_")
    file = f"{stem}.py" if stem.isidentifier() and stem != "check" else f"work_{stem}.py"
    return Draft(
        name,
        solutions={file: SOLUTION},
        exercises={"mean": DraftExercise(file, 2)},
        released={f"tests/test_{stem}.py": TESTS.encode()},
    )
