"""The example of docs/writing-exercises.md as a whole course, for tests that any content suits."""

from autograder.authoring.bench import Bench
from autograder.authoring.generated import generate
from autograder.authoring.verify import verify
from autograder.course.bundle import build_bundle
from autograder.course.model import load_course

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
format: 2
reverse_steps:
  - id: reverse-wrong-axis
    credit: 0.4
    explanation: The features are reversed, not the steps.
    edits:
      - {"x.flip(1)": "x.flip(2)"}
""",
    "solutions/steps/correct.yaml": """
format: 2
reverse_steps:
  - {"x.flip(1)": "torch.stack(x.unbind(1)[::-1], dim=1)"}
""",
    "solutions/steps/hints.yaml": "reverse_steps:\n  - Which axis of x counts the steps?\n",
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

    def generate(self):
        """The names of the files that were written."""
        bench = Bench(build_bundle(self.assignment))
        return {path.name for path in generate(bench, self.assignment.exercises_dir)}

    def verify(self, seeds=2):
        ((_name, report),) = verify([self.assignment], seeds)
        return report

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        path = next((path for path in FILES if path.endswith(f"/{name}")), name)
        text = (self.folder / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))
