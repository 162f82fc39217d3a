"""Generates a term to look at: three of the bundled assignments, and 40 students' work."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.course.stubs import without_markers
from autograder.gradebook.marks import Mark, Marks, marks_locked, save
from autograder.gradebook.store import load_results
from autograder.importing.base import read_course
from autograder.kit.recording.room import write_files

STUDENTS = 40
FIRST_DUE = datetime(2026, 3, 13, 14, 59, tzinfo=UTC)
RULES = """
title: A generated term
timezone: Asia/Seoul
late: {percent_per_day: 10}
slip_days: 2
drop_lowest: 1
assignments:
  tensors: {weight: 1}
  rnn:
    weight: 2
    questions:
      forgetting:
        points: 5
        rubric:
          product: {points: 3, text: Says that the gradient is a product over the steps.}
          gates: {points: 2, text: Says how a gate keeps it from vanishing.}
  attention: {weight: 3, teams: true, never_dropped: true}
"""
POLICY = """\
students:
  "2026003": {extra_days: 1, extra_slip_days: 1}
assignments:
  tensors:
    "2026004": {excused: yes}
"""
SENTENCES = {
    "product": "The gradient is multiplied by a factor below 1 at every step.",
    "gates": "LSTM의 망각 게이트가 1에 가까우면 기울기가 그대로 전달됩니다.",
}
# By assignment and name: a piece of the reference, and what a student has in its place.
FAULTS = {
    "tensors": {
        "turned round": ("j - i", "i - j"),
        "odd bias": ("x @ W + b", "x @ W + 3 * b.abs() + 1"),
        "odd bias, in other words": ("x @ W + b", "1 + torch.matmul(x, W) + abs(b) * 3"),
    },
    "rnn": {"gave up": ("def batched_lstm(", "def not_yet(")},
    "attention": {"gave up": ("def apply_rope(", "def not_yet(")},
}


@dataclass(frozen=True)
class Homework:
    """What a student, or in `attention` their pair, hands in."""

    fault: str
    hours_late: int
    # The rubric items that its written answer earns.
    says: tuple[str, ...]


@dataclass(frozen=True)
class TermStudent:
    id: str
    login: str
    name: str
    team: str
    # By assignment. What they skip is left out.
    work: dict[str, Homework]


def generate_term(top: Path) -> list[TermStudent]:
    """Writes course/, roster.csv and downloads/ASSIGNMENT/submitted/ into `top`."""
    _write_course(top / "course")
    students = _students(random.Random(0))
    rows = [f"{each.id},{each.login},{each.name},{each.team}\n" for each in students]
    (top / "roster.csv").write_text("".join(["학번,login,name,team\n", *rows]), encoding="utf-8")
    for name, assignment in load_course(top / "course").assignments.items():
        for student in students[:: 2 if assignment.teams else 1]:
            if name in student.work:
                id_ = student.login if name == "rnn" else student.id  # Downloads differ in this.
                folder = top / "downloads" / name / "submitted" / id_ / name
                write_files(_handed_in(assignment, student), folder)
    return students


def mark_most(assignment: Assignment, results: Path, students: list[TermStudent]) -> None:
    """Marks the written answers as a TA would, and leaves three."""
    by_login = {student.login: student for student in students}
    marks = Marks(assignment, results)
    with marks_locked(assignment, results):
        for result in [each for each in load_results(results) if each.submission][:-3]:
            says = by_login[result.student].work[assignment.name].says
            mark = Mark(points=0, items=[*says], by="A generated TA")
            save(marks.mark_path(result.student, result.digest, "forgetting"), mark)


def _write_course(top: Path) -> None:
    files, rules = read_course(BUNDLED), yaml.safe_load(RULES)
    course = yaml.safe_load(files["course.yaml"])
    for week, (name, entry) in enumerate(rules["assignments"].items()):
        entry |= course["assignments"][name] | {"due": str(FIRST_DUE + timedelta(weeks=2 * week))}
    files["course.yaml"] = yaml.safe_dump(course | rules, sort_keys=False).encode()
    write_files(files | {"policy.yaml": POLICY.encode()}, top)


def _students(dice: random.Random) -> list[TermStudent]:
    names = [
        f"{a} {b}"
        for a in "Mina Tomas Amara Noor Ivy".split()
        for b in "Kim Ruiz Okafor Berg".split()
    ]
    names += [a + b for a in "김이박최" for b in "서연 도윤 하은 지호 수아".split()]
    students: list[TermStudent] = []
    for at, name in enumerate(dice.sample(names, STUDENTS)):
        work = {each: _homework(each, dice) for each in FAULTS if dice.random() > 0.08}
        if at % 2:
            work.pop("attention", None)
            work |= {key: own for key, own in students[-1].work.items() if key == "attention"}
        students.append(
            TermStudent(f"{2026001 + at}", f"user{at + 1:02}", name, f"Pair {at // 2 + 1}", work)
        )
    return students


def _homework(assignment: str, dice: random.Random) -> Homework:
    fault = dice.choice(["", "", *FAULTS[assignment]])
    hours_late = dice.choice([0, 0, 0, 0, 0, 3, 20, 30, 60])
    return Homework(fault, hours_late, tuple(key for key in SENTENCES if dice.random() < 0.7))


def _handed_in(assignment: Assignment, student: TermStudent) -> dict[str, bytes]:
    work, files = student.work[assignment.name], {}
    for file in assignment.student_files:
        source = without_markers((assignment.solutions_dir / file).read_text(encoding="utf-8"))
        source = source.replace(*FAULTS[assignment.name][work.fault]) if work.fault else source
        files[file] = f"# Generated for {student.id}\n{source}"
    if assignment.questions:
        answer = " ".join(SENTENCES[key] for key in work.says) or "I do not know."
        files["answers.md"] = f"## forgetting\n\n{answer}\n"
    time = (assignment.due or FIRST_DUE) + timedelta(hours=work.hours_late or -5)
    files["timestamp.txt"] = f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
    return {name: text.encode() for name, text in files.items()}
