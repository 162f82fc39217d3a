"""A class whose submissions state their own points, to test the bookkeeping without torch.

test_grade_command.py covers the same ground with the real engine.
"""

import csv
from types import SimpleNamespace

import pytest

from autograder.batch import run
from autograder.course.model import load_course
from autograder.errors import GraderFault
from autograder.grading.results import ExerciseResult

COURSE = """\
format: 1
timezone: Asia/Seoul
late: {{grace_minutes: 10, percent_per_day: 10}}
assignments:
  sums:
    folder: sums
    due: {due}
    files: {{sums.py: {{exercises: {{add: {{points: 10}}}}}}}}
  other:
    folder: other
    files: {{sums.py: {{exercises: {{add: {{points: 10}}}}}}}}
"""


class Classroom:
    def __init__(self, root):
        self.root, self.inbox, self.out = root, root / "inbox", root / "out"
        self.factor = 1  # Stands for the rubric.
        self.failing = set()
        self.stop_after = None
        self.ran = []
        (root / "exercises/sums").mkdir(parents=True)
        self.set_due("")

    def set_due(self, due):
        (self.root / "course.yaml").write_text(COURSE.format(due=due))

    def add_keys(self, keys, under="sums"):
        """Adds a line of YAML to an assignment, or with `under=None` to the course."""
        path, line = self.root / "course.yaml", f"    folder: {under}\n"
        text = path.read_text()
        path.write_text(text.replace(line, f"{line}    {keys}\n") if under else f"{keys}\n{text}")

    def set_policy(self, *entries):
        text = "assignments:\n  sums:\n" + "".join(f"    {entry}\n" for entry in entries)
        (self.root / "policy.yaml").write_text(text, encoding="utf-8")

    def send(self, path, points):
        path = self.inbox / (path if path.endswith(".py") else f"{path}/sums.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"def add():\n    return {points}\n")

    def send_at(self, student, points, time, assignment="sums"):
        self.send(f"{student}/{assignment}", points)
        (self.inbox / student / assignment / "timestamp.txt").write_text(time)

    def roster(self, text):
        (self.root / "roster.csv").write_text(text, encoding="utf-8")
        return self.root / "roster.csv"

    def page(self, student):
        return (self.out / "students" / student / "feedback.html").read_text(encoding="utf-8")

    def grade(self, assignment="sums", **options):
        self.ran = []
        assignment = load_course(self.root).assignment(assignment)
        return run.grade_class(assignment, self.inbox, self.out, **options)

    def rescore(self, **options):
        self.ran = []
        return run.rescore(self.out, **options)

    def column(self, name="score"):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row[name] for row in csv.DictReader(file)}

    def grade_all(self, bundle, jobs, **options):
        for key, files in jobs:
            student = key.partition(" ")[2]
            if len(self.ran) == self.stop_after:
                raise KeyboardInterrupt
            self.ran.append(student)
            if student in self.failing:
                yield key, GraderFault("A worker vanished.")
                continue
            score = float(files.get("sums.py", b"0").split()[-1]) * self.factor
            exercise = {"name": "add", "file": "sums.py", "max_score": 10, "status": "failed"}
            exercise["answer_group"] = str(score)
            yield key, [ExerciseResult(**exercise, score=score, message="half a pair: \ud800")]


@pytest.fixture
def room(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    monkeypatch.setattr(run, "grade_all", room.grade_all)
    monkeypatch.setattr(
        run,
        "build_bundle",
        lambda _: SimpleNamespace(title="Sums", fingerprint=str(room.factor)),
    )
    return room
