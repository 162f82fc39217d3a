"""`dropped: true` and `extra_credit: true`, from course.yaml to the release and the grade."""

import json
from dataclasses import replace

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, load_course
from autograder.course.stubs import without_markers
from autograder.course.version import release_version
from autograder.errors import UserError
from tests.importing.homework import FOLDER, RIGHT, lab, write
from tests.spread_course import ENDS, FILES, STATS, edit, screen, set_key, spread_course
from tests.warm import cold

SOLVED = {"stats.py": without_markers(STATS), "ends.py": without_markers(ENDS)}
DROPPED = "            dropped: true\n"
IN_VARIANCE = "return mean([(x - middle) ** 2 for x in xs])"


@pytest.fixture
def course(new_course):
    return spread_course(new_course)


def solved(*replacements):
    text = SOLVED["stats.py"]
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return SOLVED | {"stats.py": text}


def scores(graded):
    return {who: {name: e["score"] for name, e in own.items()} for who, own in graded.items()}


def test_whatever_a_student_has_for_a_dropped_exercise_costs_nothing(course):
    course.run("generate")
    set_key(course, "variance", "dropped")
    students = {
        "stub": solved((IN_VARIANCE, "raise NotImplementedError")),
        "wrong": solved((IN_VARIANCE, "return 7")),
        "broken": solved((IN_VARIANCE, "return (7")),
        "renamed": solved(("def variance", "def other")),
        "own-way": solved(("def variance(xs", "def variance(xs, n"), ("ance(xs))", "ance(xs, 1))")),
        "wrong-mean": solved(("/ len(xs)", "/ 17 + 1"), (IN_VARIANCE, "return 7")),
        "slip": solved(("math.sqrt(v", "-math.sqrt(v"), (IN_VARIANCE, "return 7")),
    }
    graded = course.grade(students)
    assert graded.pop("slip")["spread"]["line"] == students["slip"]["stats.py"].count("\n")
    found = scores(graded)
    full = {"mean": 1, "spread": 4, "width": 8}
    assert found.pop("wrong-mean") == full | {"mean": 0}
    assert found == dict.fromkeys(found, full)

    said = course.run("release", "hw", "--out", folder := course.top / "release")
    assert "variance is dropped. Other code uses it, so students get its solution." in said
    assert IN_VARIANCE in (folder / "stats.py").read_text()
    assert not any(b"_total(xs)" in p.read_bytes() for p in folder.rglob("*") if p.is_file())
    (folder / "stats.py").write_text(students["wrong"]["stats.py"])
    at_home = screen(cold("-m", "pytest", cwd=folder, merged=True), status=1)
    assert "Total 5 / 13" in at_home and "variance" not in at_home
    assert "Score to expect: 5." in screen(cold("check.py", "submit", cwd=folder, merged=True))


def test_an_exercise_that_nothing_uses_leaves_no_trace_and_can_come_back(course):
    course.run("generate")
    course.run("translate", "ko", "hw")
    po = course.folder / "solutions/hw/ko.po"
    po.write_text(po.read_text().replace('msgstr ""\n\n', 'msgstr "번역"\n\n'), "utf-8")

    def everything():
        paths = (p for p in course.folder.glob("[es]*/**/*") if p.is_file())
        version = release_version(load_course(course.folder).assignment("hw"))
        return version, {p: p.read_bytes() for p in paths if p.suffix != ".pyc"}

    before = everything()
    for name in ("spread", "width"):
        set_key(course, name, "dropped")
    folder = course.release()
    handout = (folder / "README.md").read_text()
    assert "About variance" in handout and "About spread" not in handout
    assert "| Total | | 8 |" in handout and "no points to lose: `spread`, `width`." in handout
    shipped = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    for trace in (b"def spread(xs", b"sqrt(variance", b"max(xs) - min", b"Think of width"):
        assert trace not in shipped
    helped = solved(("import math", "from ends import math")) | {"ends.py": "import math\n"}
    graded = course.grade({"one-file": {"stats.py": SOLVED["stats.py"]}, "helped": helped})
    assert list(scores(graded).values()) == [{"mean": 1, "variance": 2}] * 2
    course.run("release", "hw", "--format", "notebook", "--out", course.top / "hw.ipynb")
    assert " 0 survived" in course.run("mutate", "hw")
    course.run("generate")
    assert "Verified" in course.run("verify", "hw", "--seeds", "1")
    course.run("learn", course.top / "workspace")
    assert "0/2" in screen(cold("check.py", cwd=course.top / "workspace", merged=True))

    (course.folder / "course.yaml").write_text(FILES["course.yaml"])
    course.run("generate")
    assert everything() == before


def test_a_dropped_exercise_brings_its_hidden_helper_along(course):
    set_key(course, "mean", "dropped")
    stub = build_bundle(load_course(course.folder).assignment("hw")).stubs["stats.py"]
    names = {}
    exec(stub, names)
    assert names["mean"]([1, 2]) == 1.5 and stub.count("NotImplementedError") == 2
    old = solved(("def _total", "def _other"), ("import math", "import math as m"), ("math.", "m."))
    assert scores(course.grade({"old": old})) == {"old": {"variance": 2, "spread": 4, "width": 8}}


def test_exercises_with_plain_tests_can_be_dropped(new_course):
    course = new_course()
    course.bring(FOLDER)
    for name in ("mean", "is_sorted"):
        edit(course.folder / "course.yaml", f" {name}:\n", f" {name}:\n{DROPPED}")
    stub = (course.release() / "stats.py").read_text()
    assert "_total(xs) / len(xs)" in stub and "is_sorted" not in stub
    work = RIGHT.replace("_total(xs) / len(xs)", "0").replace("def is_sorted", "def other")
    (graded,) = course.grade({"s": {"stats.py": work}}).values()
    assert "variance" in graded and not {"mean", "is_sorted"} & graded.keys()
    assert {each["status"] for each in graded.values()} == {"passed"}


def test_a_notebooks_variable_and_function_can_be_dropped(new_course):
    course = new_course()
    write(course.top, {"lab.ipynb": lab()})
    course.run("import", course.top / "lab.ipynb", "--as", "hw")
    before = load_course(course.folder).assignment("hw").exercises
    for name in ("result", "root"):
        edit(course.folder / "course.yaml", f" {name}:\n", f" {name}:\n{DROPPED}")
    assert "math.sqrt" not in (course.release() / before[0].file).read_text()
    (graded,) = course.grade({"s": {"lab.ipynb": lab(first="", second="", root="")}}).values()
    assert {name: each["status"] for name, each in graded.items()} == {"double": "passed"}


def test_extra_credit_adds_to_the_score_and_not_to_the_maximum(course):
    set_key(course, "mean", "extra_credit")
    folder = course.release()
    handout = (folder / "README.md").read_text()
    assert "| `mean` | +1 (extra credit) |" in handout and "| Total | | 19 |" in handout
    assert "Next: variance" in screen(cold("check.py", cwd=folder, merged=True))
    for file, text in SOLVED.items():
        (folder / file).write_text(text)
    at_home = screen(cold("-m", "pytest", cwd=folder, merged=True))
    assert "mean 1 / 1 passed (extra credit)" in at_home and "Total 15 / 14" in at_home
    course.grade({"s": SOLVED})
    result = json.loads((course.top / "results/students/s/result.json").read_bytes())
    assert (result["test_score"], result["max_score"]) == (15, 14 + 5)  # With the question.


def test_no_points_and_nothing_left_are_refused_with_the_way_out(own_course):
    own_course.edit("course.yaml", "points: 2", "points: 0")
    with pytest.raises(UserError, match="dropped: true"):
        load_course(own_course.folder)
    own_course.edit("course.yaml", "points: 0", "points: 2, dropped: true")
    with pytest.raises(UserError, match="out of 0 points"):
        load_course(own_course.folder)


def test_the_path_goes_on_when_the_exercise_that_it_branches_at_is_dropped(tmp_path):
    text = (BUNDLED / "course.yaml").read_text("utf-8")
    (tmp_path / "course.yaml").write_text(text.replace("d_rnn: {", "d_rnn: {dropped: true, "))
    order = [exercise.name for _, exercise in load_course(tmp_path).in_learning_order()]
    assert order[order.index("count_steps") - 1] == "rnn_forward" and "batched_rnn" not in order


def test_the_version_follows_what_students_get_and_nothing_else(course):
    def version(**changes):
        return release_version(replace(load_course(course.folder).assignment("hw"), **changes))

    seen = [version()]
    course.run("generate")
    edit(course.folder / "solutions/hw/ends.py", "min(xs)", "min(xs)  # A remark.")
    assert version() == version(language="ko") == version(weight=3) == seen[0]
    for path, old, new in [
        ("solutions/hw/ends.py", "- min", "+ min"),
        ("solutions/hw/ends.py", "least", "smallest"),
        ("solutions/hw/hints.yaml", "Think", "Speak"),
        ("exercises/hw/tests/test_stats.py", "(5)", "(6)"),
        ("exercises/hw/README.md", "How", "Why"),
        ("course.yaml", "points: 8", "points: 9"),
    ]:
        edit(course.folder / path, old, new)
        assert version() not in seen
        seen.append(version())
