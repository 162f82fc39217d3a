"""The demo's term, run as its staff would, against totals that use none of the grader's code."""

import csv
import math
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from fractions import Fraction

import pytest

from autograder.term.sample import generate_term
from tests.reviewing import Assistant
from tests.warm import cold

pytestmark = pytest.mark.slow

# What each fault costs in the end, worked out by hand from course.yaml.
COSTS = {
    ("tensors", "turned round"): Fraction(8, 5),  # A moderate mistake keeps 0.6 of 4 points.
    ("tensors", "odd bias"): 1,  # The group is given 2 of 3.
    ("tensors", "odd bias, in other words"): 1,
    ("rnn", "gave up"): 0,  # batched_lstm is dropped.
    ("attention", "gave up"): 6,  # apply_rope is extra credit.
}
FROM_TESTS = {"tensors": 50, "rnn": 44, "attention": 50}
OUT_OF = {"tensors": 50, "rnn": 44 + 5, "attention": 44}
ITEMS = {"product": Fraction(5, 2), "gates": 2}  # A TA lowers the first from 3.
ACCOMMODATED, EXCUSED = "2026003", "2026004"


def by_hand(student, extended, overridden):
    """Their percentages, their total and their slip days."""
    days, percents = 2 + (student.id == ACCOMMODATED), {}
    for name in OUT_OF:
        work, points = student.work.get(name), 0
        if (student.id, name) == (EXCUSED, "tensors"):
            continue
        if work:
            points = FROM_TESTS[name] - COSTS.get((name, work.fault), 0)
            points += sum(ITEMS[item] for item in work.says) * (name == "rnn")
            points -= 4 * ((student.team, name) == (overridden.team, "attention"))
            extra = (student.id == ACCOMMODATED) + 2 * ((student, name) == (extended, "tensors"))
            late = max(0, math.ceil(work.hours_late / 24) - extra)
            used = min(late, days)
            days -= used
            points -= round(points * Fraction(late - used, 10), 2)
        percents[name] = Fraction(100) * points / OUT_OF[name]
    better = max(percents.get("tensors", 0), percents["rnn"])
    weight = 2 + ("tensors" in percents)
    return percents, (weight * better + 3 * percents["attention"]) / (weight + 3), days


@contextmanager
def review(course, name, by):
    command = [sys.executable, "-m", "autograder", "review", f"results/{name}", "--by", by]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Assistant(server.stdout.readline().split()[1])
        finally:
            server.send_signal(signal.SIGTERM if by == "Sam" else signal.SIGINT)
        assert "Grades" in server.stdout.read()
    assert server.returncode == 0


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def test_every_total_is_the_one_worked_out_by_hand(tmp_path, autograder):
    students, course = generate_term(tmp_path), tmp_path / "course"

    def run(*arguments, cwd=course, status=0, **options):
        done = autograder(*arguments, cwd=cwd, merged=True, **options)
        assert done.returncode == status and "Traceback" not in done.stdout, done.stdout
        return " ".join(done.stdout.split())

    def grade(name, **options):
        download = tmp_path / "downloads" / name / "submitted"
        return run(
            "grade",
            name,
            download,
            "--out",
            f"results/{name}",
            "--roster",
            "../roster.csv",
            **options,
        )

    def handed_in(name, id_):
        return tmp_path / "downloads" / name / "submitted" / id_ / name

    def edit(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    def having(name, **facts):
        own = (s for s in students[4:] if name in s.work)
        return [s for s in own if facts.items() <= vars(s.work[name]).items()]

    # Week 1: one has copied, one is held, a group gets credit and one gets an extension.
    source, copier, doubtful = having("tensors", fault="")[:3]
    edit(
        handed_in("tensors", source.id) / "tensors.py",
        "    return B * T",
        "    return B * T  # as my cat Biscuit pointed out at breakfast",
    )
    shutil.copy(handed_in("tensors", source.id) / "tensors.py", handed_in("tensors", copier.id))
    shutil.copytree(
        handed_in("tensors", doubtful.id), draft := handed_in("tensors", doubtful.id) / "draft"
    )
    edit(draft / "tensors.py", "B * T", "T")
    assert "same line for line" in grade("tensors") + (
        course / "results/tensors/report.html"
    ).read_text("utf-8")
    similar = run("similar", "results/tensors")
    assert source.id in similar and copier.id in similar
    extended = having("tensors", hours_late=60)[0]
    with review(course, "tensors", "Jiwoo") as ta:
        ta.on(doubtful.id).save("decision", {"use tensors.py": f"{doubtful.id}/tensors/tensors.py"})
        ta.on(extended.id).save("decision", {"extra_days": "2"})
        assert len(ta.open("exercise/project").page.find_all("form")) == 1
        ta.save("group-1-1", {"points ": "2", "text ": "The product is right."})

    # Week 3: an exercise is dropped in mid-week, and a student updates their folder.
    run("release", "rnn", "--out", home := tmp_path / "home")
    keen = having("rnn", fault="")[0]
    for path in handed_in("rnn", keen.login).glob("*.*"):
        shutil.move(path, home / path.name)
    edit(
        course / "course.yaml",
        "          batched_lstm:\n",
        "          batched_lstm:\n            dropped: true\n",
    )
    run("generate", "rnn")
    released = run("release", "rnn", "--out", tmp_path / "fixed", "--zip")
    for arguments in (["update", tmp_path / "fixed.zip"], ["submit"]):
        done = cold("check.py", *arguments, cwd=home, merged=True)
        assert done.returncode == 0, done.stdout
    for name in ("rnn-submission.zip", "timestamp.txt"):
        shutil.move(home / name, handed_in("rnn", keen.login))
    assert "to be marked" in grade("rnn")
    version = zipfile.Path(handed_in("rnn", keen.login) / "rnn-submission.zip", "release.json")
    version = version.read_text().split('"')[-2]
    assert version in released and version in (course / "results/rnn/report.html").read_text(
        "utf-8"
    )
    run("term", "results")
    assert {
        row["total"] for row in table(course / "results/term.csv") if row["rnn"] == "unmarked"
    } == {""}
    with review(course, "rnn", "Jiwoo") as jiwoo, review(course, "rnn", "Sam") as sam:
        for at, student in enumerate(s for s in students if "rnn" in s.work):
            items = [*student.work["rnn"].says]
            (jiwoo, sam)[at % 2].mark(student.login, "forgetting", item=items, points="0")
        sam.mark(keen.login, "forgetting", **{"points product": "2.5"})

    # Week 5: pairs, extra credit and an override. A clone with another secret is refused.
    edit(
        course / "course.yaml",
        "          apply_rope:\n",
        "          apply_rope:\n            extra_credit: true\n",
    )
    assert "not the one named" in grade("attention", status=1, env={"AUTOGRADER_SECRET": "a TA's"})
    grade("attention")
    overridden = having("attention", fault="")[0]
    with review(course, "attention", "Sam") as ta:
        ta.on(overridden.id).save(
            "exercise-softmax", {"points": "1", "comment": "As we discussed."}
        )

    # The end of term. Canvas knows the students by yet another id.
    rows = [f"{s.name},{900 + at},{s.login},A," for at, s in enumerate(students)]
    head = ["Student,ID,SIS Login ID,Section,Term total (7)", "Points Possible,,,,100"]
    (tmp_path / "canvas.csv").write_text("\n".join(head + rows), encoding="utf-8")
    assert "40 of 40 students have a total" in run(
        "term", "results", "../canvas.csv", "--to", "canvas"
    )
    cautious = [row["Term total (7)"] for row in table(course / "results/canvas-term.csv")[1:]]
    run("term", "results", "../canvas.csv", "--to", "canvas", "--zero-missing")
    exported = [row["Term total (7)"] for row in table(course / "results/canvas-term.csv")[1:]]
    found = table(course / "results/term.csv")
    for student, row, sent, first in zip(students, found, exported, cautious, strict=True):
        percents, total, days = by_hand(student, extended, overridden)
        for name in student.work.keys() & percents.keys():
            assert 100 * float(row[name]) / OUT_OF[name] == pytest.approx(percents[name]), student
        assert float(row["total"]) == pytest.approx(total), student
        assert (row["student"], row["slip_days_left"]) == (student.id, str(days))
        assert float(sent) == pytest.approx(total, abs=0.00501)
        assert ("attention" in row["falling_behind"]) >= ("attention" not in student.work)
        assert first == "" if "attention" not in student.work else first in ("", sent)
    assert len({row["total"] for row in found}) > 15
