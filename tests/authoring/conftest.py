import pytest

from autograder.course.model import load_course

# The example of docs/writing-exercises.md, as a whole course.
FILES = {
    "course.yaml": """
format: 1
assignments:
  steps:
    folder: steps
    files:
      steps.py:
        exercises:
          reverse_steps: {points: 2}
""",
    "solutions/steps/steps.py": '''
import torch


def reverse_steps(x):
    """Reverse the order of the steps of x (B, T, D)."""
    ### BEGIN SOLUTION
    return x.flip(1)
    ### END SOLUTION
''',
    "solutions/steps/mistakes.yaml": """
reverse_steps:
  - id: reverse-wrong-axis
    credit: 0.4
    explanation: The features are reversed, not the steps.
    edits:
      - {"x.flip(1)": "x.flip(2)"}
""",
    "solutions/steps/correct.yaml": """
reverse_steps:
  - {"x.flip(1)": "torch.stack(x.unbind(1)[::-1], dim=1)"}
""",
    "exercises/steps/README.md": "# Steps\n",
    "exercises/steps/tests/test_steps.py": '''
import pytest


@pytest.mark.exercise("reverse_steps")
class TestReverseSteps:
    @pytest.mark.parametrize("B, T, D", [(2, 3, 4), (3, 3, 3)])
    def test_values(self, student, rng, reference, B, T, D):
        """The steps come out in reverse order."""
        reference.assert_match(output=student.reverse_steps(rng.tensor(B, T, D)), axes="BTD")
''',
}


class OwnCourse:
    def __init__(self, folder):
        self.folder = folder
        for path, text in FILES.items():
            self.write(path, text)

    @property
    def assignment(self):
        return load_course(self.folder).assignment("steps")

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def edit(self, name, old, new):
        path = next(path for path in FILES if path.endswith(f"/{name}") or path == name)
        text = (self.folder / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))


@pytest.fixture
def own_course(tmp_path):
    return OwnCourse(tmp_path / "course")
