"""One term's work through nbgrader's own commands, and a temporary exchange."""

import csv
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbgrader.api import Gradebook
from playwright.sync_api import expect, sync_playwright

from autograder.authoring.leaks import find_leaks
from autograder.course.bundle import build_bundle
from autograder.course.files import files_under
from tests.samples import ATTENTION, MARKUP, MISTAKE, POINTS, answers, own_course, put
from tests.warm import with_nbgrader

pytestmark = pytest.mark.slow

ON_TIME, A_DAY_LATE = "2026-03-05 14:58:00.000000 UTC", "2026-03-05 15:00:00.000000 UTC"
POLICY = """
assignments:
  attention:
    extended:
      extra_days: 1
      adjust: 1.5
      reason: A typo in the handout.
      use: attention/v2/attention.py
"""
HIDDEN_TEST = """
import pytest

@pytest.mark.exercise("softmax")
def test_long_rows(student, rng, reference):
    reference.assert_match(output=student.softmax(rng.tensor(1, 777)))
"""
WRONG_FOR_LONG_ROWS = """
_softmax = softmax

def softmax(x, dim=-1):
    return _softmax(x, dim) + (x.numel() == 777)
"""


def nbgrader(term, *arguments, cwd=None, fails=False):
    done = with_nbgrader(
        "-m", "nbgrader", *arguments, cwd=cwd or term.root, env=term.env, merged=True
    )
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout


def release(term, *options):
    where = ["--out", term.root, "--course", term.course]
    command = ["-m", "autograder", "release", "attention", "--format=nbgrader", *where, *options]
    done = with_nbgrader(*command, env=term.env)
    assert done.returncode == 0, done.stderr
    nbgrader(term, "generate_assignment", "attention", "--force")


def edit_notebook(path, change):
    notebook = nbformat.read(path, 4)
    notebook.cells = change(notebook.cells)
    nbformat.write(notebook, path)


def gradebook(term):
    return Gradebook(f"sqlite:///{term.root}/gradebook.db")


def grades(book, student):
    notebook = book.find_submission_notebook("attention", "attention", student)
    return {grade.name: grade for grade in notebook.grades if grade.name in POINTS}


def start_with_another_assignment(term):
    """A course that was there before us, with settings and an ordinary notebook of its own."""
    (exchange := term.top / "exchange").mkdir()
    exchange.chmod(0o777)
    shared = (
        f"c = get_config()\nc.CourseDirectory.course_id = 'dl'\nc.Execute.timeout = 300\n"
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(term.top / 'cache')!r}\n"
    )
    term.config = shared + "c.CourseDirectory.source_directory = 'masters'  # 원본"
    put(term.root, {"nbgrader_config.py": term.config, "masters/ps1/data.txt": "3"})
    put(term.home, {"nbgrader_config.py": shared})
    flags = {"schema_version": 3, "grade": True, "solution": False, "locked": True}
    cell = nbformat.v4.new_code_cell(
        "int(open('data.txt').read())",
        metadata={"nbgrader": flags | {"grade_id": "a", "points": 4}},
    )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, term.root / "masters/ps1/ps1.ipynb")
    nbgrader(term, "generate_assignment", "ps1")
    shutil.copytree(term.root / "release/ps1", term.root / "submitted/right/ps1")


def hand_in(term):
    work = term.home / "attention"
    nbgrader(term, "fetch_assignment", "attention", cwd=term.home)
    nbgrader(term, "submit", "attention", "--student=untouched", cwd=term.home)
    put(work, answers())
    nbgrader(term, "submit", "attention", "--student=right", cwd=term.home)
    put(work, answers(rope="while True: pass"))
    nbgrader(term, "submit", "attention", "--student=hanging", cwd=term.home)

    put(work, answers(MISTAKE, rope=f"raise ValueError({MARKUP!r})"))
    kept = ("set-up", "softmax", "causal_mask")
    edit_notebook(
        work / "attention.ipynb",
        lambda cells: [c for c in cells if c.metadata.get("nbgrader", {}).get("grade_id") in kept],
    )
    term.validation = nbgrader(term, "validate", "attention/attention.ipynb", cwd=term.home)
    trap = nbformat.v4.new_code_cell(f"open({str(term.top / 'executed')!r}, 'w')")
    edit_notebook(work / "attention.ipynb", lambda c: [*c, trap, nbformat.v4.new_raw_cell(MARKUP)])
    put(work, {"tests/test_attention.py": "def test_nothing(): pass\n"})
    nbgrader(term, "submit", "attention", "--student=wrong", cwd=term.home)


def add_odd_submissions(submitted):
    noisy = answers()
    noisy["attention.py"] += "\nimport sys, warnings\nwarnings.warn('!')\nprint(1, file=sys.stderr)"
    twice = answers() | {"attention_final.py": answers(MISTAKE)["attention.py"]}
    chosen = answers(MISTAKE) | {"v2/attention.py": answers()["attention.py"]}
    driver = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("def apply_rope(x): ...")])
    scratch = {
        "attention.ipynb": nbformat.writes(driver),
        "attention-Copy1.py": twice["attention_final.py"],
    }
    scratch |= answers() | {
        "positional.py": (ATTENTION.exercises_dir / "positional.py").read_text("utf-8")
    }
    for student, files in {
        "scratch": scratch,
        "no-notebook": noisy,
        "late": answers() | {"attention.ipynb": "{ cut short"},
        "twice": twice,
        "extended": chosen,
    }.items():
        put(submitted / student / "attention", files | {"submission_secret.txt": student})
    for folder in submitted.glob("*/attention"):
        late = folder.parent.name in ("late", "extended", "twice")
        put(folder, {"timestamp.txt": A_DAY_LATE if late else ON_TIME})


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    top = tmp_path_factory.mktemp("term")
    folders = {name: str(top / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    term = SimpleNamespace(top=top, root=top / "dl 2026", home=top / "home")
    term.env, term.course = os.environ | folders, own_course(top / "ours")
    term.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    put(term.course, {"policy.yaml": POLICY})
    start_with_another_assignment(term)
    release(term)
    nbgrader(term, "release_assignment", "attention")
    hand_in(term)
    nbgrader(term, "collect", "attention")
    add_odd_submissions(term.root / "submitted")
    # What a run that was killed leaves behind.
    put(term.root, {"autograded/right/attention/timestamp.txt": ON_TIME})
    term.log = nbgrader(term, "autograde", "*")
    nbgrader(term, "generate_feedback", "attention")
    nbgrader(term, "release_feedback", "attention")
    nbgrader(term, "export")
    with (term.root / "grades.csv").open(encoding="utf-8") as file:
        term.export = {(r["assignment"], r["student_id"]): r for r in csv.DictReader(file)}
    return term


def test_the_export_has_the_scores_that_each_submission_deserves(term):
    full, rope = ATTENTION.max_score, POINTS["apply_rope"]
    mask = build_bundle(ATTENTION).spec.exercises["causal_mask"]
    lost = mask.points * (1 - next(m.credit for m in mask.mistakes if m.id == MISTAKE))
    expected = {
        "right": full,
        "untouched": 0,
        "hanging": full - rope,
        "wrong": full - rope - lost,
        "no-notebook": full,
        "late": 0.9 * full,
        "scratch": sum(e.points for e in ATTENTION.exercises if e.file == "attention.py"),
        "extended": full + 1.5,
    }
    found = {student: float(term.export["attention", student]["score"]) for student in expected}
    assert found == pytest.approx(expected)
    row = term.export["attention", "right"]
    assert (row["duedate"], float(row["max_score"])) == ("2026-03-05 14:59:00", full)


def test_scores_equal_those_of_autograder_grade(term, autograder):
    out = term.top / "results"
    done = autograder("grade", "attention", term.root, "--out", out, "--course", term.course)
    assert done.returncode == 0, done.stderr
    results = [json.loads(path.read_bytes()) for path in out.glob("students/*/result.json")]
    assert [result["student"] for result in results if result["score"] is None] == ["twice"]
    assert len(results) == len(list(term.root.glob("submitted/*/attention")))
    with gradebook(term) as book:
        for result in (result for result in results if result["score"] is not None):
            student = result["student"]
            stored = {name: grade.auto_score for name, grade in grades(book, student).items()}
            assert stored == {e["name"]: e["score"] for e in result["exercises"]}
            exported = float(term.export["attention", student]["score"])
            assert exported == pytest.approx(result["score"])


def test_a_doubtful_submission_waits_for_a_person(term):
    assert "twice: Held for a manual grade" in term.log and "attention_final.py" in term.log
    with gradebook(term) as book:
        waiting = [s for s in book.find_assignment("attention").submissions if s.needs_manual_grade]
        assert [submission.student_id for submission in waiting] == ["twice"]


def test_typed_scores_lose_the_late_penalty_and_the_feedback_follows(term):
    page = term.root / "feedback/twice/attention/attention.html"
    assert "No grade yet" in page.read_text("utf-8") and "Score: 0" not in page.read_text("utf-8")
    with gradebook(term) as book:
        for name, grade in grades(book, "twice").items():
            grade.manual_score = POINTS[name] / 2
        book.db.commit()
    nbgrader(term, "export", "--to=typed.csv")
    with (term.root / "typed.csv").open(encoding="utf-8") as file:
        rows = {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}
    assert float(rows["attention", "twice"]["score"]) == 22.5
    nbgrader(term, "generate_feedback", "attention", "--force", "--student=twice")
    text = page.read_text("utf-8")
    assert "Score: 22.5 /" in text and "Due 2026-03-05 23:59 UTC+09:00" in text
    assert "needs to look" not in text


def test_the_course_and_its_other_assignment_are_as_before(term):
    assert (term.root / "nbgrader_config.py").read_text("utf-8").startswith(term.config + "\n")
    assert term.export["ps1", "right"]["score"] == "3.0"


def test_validate_shows_the_diagnosis_of_the_failing_exercise_only(term):
    assert "1 CELL(S)" in term.validation
    assert "blocks the diagonal" in " ".join(term.validation.split())


def test_nothing_in_a_notebook_is_executed(term):
    assert not (term.top / "executed").exists()


def test_no_solution_or_seed_reaches_a_student(term):
    bundle = build_bundle(ATTENTION)
    for folder in ("dl 2026/release", "exchange/dl/outbound", "dl 2026/feedback/untouched"):
        files = files_under(term.top / folder / "attention")
        assert "attention.py" in files and find_leaks(bundle, files) == []
    assert len(list(term.top.glob("exchange/dl/feedback/*.html"))) == 9
    for folder in (term.top / "exchange", term.root / "release", term.root / "feedback"):
        assert not any(bundle.seed.encode() in data for data in files_under(folder).values())


@pytest.fixture
def formgrader(term):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--allow-root", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=t"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command, cwd=term.root, env=term.env) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_feedback_and_formgrader_show_the_diagnosis_and_the_code_as_text(term, formgrader):
    with gradebook(term) as book:
        submission = book.find_submission_notebook("attention", "attention", "wrong").id
        score = grades(book, "wrong")["causal_mask"].score
    pages = {
        "feedback": (term.root / "feedback/wrong/attention/attention.html").as_uri(),
        "formgrader": f"{formgrader}/formgrader/submissions/{submission}/",
    }
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("https://**", lambda route: route.abort())  # nbgrader's pages load MathJax.
        page.request.get(f"{formgrader}/api/me?token=t")  # Sets the login cookie.
        for name, address in pages.items():
            page.goto(address)
            text = page.inner_text("body")
            assert "blocks the diagonal" in text and "def causal_mask(" in text and MARKUP in text
            assert page.evaluate("window.ran") is None
            page.screenshot(path=term.top / f"{name}.png", full_page=True)
        box = page.locator("input#causal_mask")
        expect(box).to_have_attribute("placeholder", f"{score:g}", timeout=30_000)


def test_the_students_records_are_kept_for_the_next_run(term):
    (kept,) = term.root.glob(".autograder-cache/attention/.records/*.sqlite")
    with closing(sqlite3.connect(kept)) as database:
        assert database.execute("SELECT count(*) FROM kept").fetchone()[0] > 2


def test_changed_tests_regrade_and_manual_scores_survive(term):
    with gradebook(term) as book:
        grades(book, "late")["split_heads"].manual_score = 0.25
        book.db.commit()
    path = term.course / ATTENTION.solutions_dir.relative_to(ATTENTION.course_path.parent)
    put(path, {"test_later.py": HIDDEN_TEST})
    work = term.root / "submitted/late/attention/attention.py"
    work.write_text(work.read_text("utf-8") + WRONG_FOR_LONG_ROWS, "utf-8")
    try:
        nbgrader(term, "autograde", "attention", "--force", "--student=late")
    finally:
        (path / "test_later.py").unlink()
    with gradebook(term) as book:
        after = grades(book, "late")
        assert 0 < after["softmax"].score < POINTS["softmax"]
        assert after["split_heads"].score == 0.25


def test_a_graded_assignment_can_be_released_again_in_korean(term):
    release(term, "--language=ko")
    for command in ("autograde", "generate_feedback"):
        nbgrader(term, command, "attention", "--force", "--student=wrong")
    page = (term.root / "feedback/wrong/attention/attention.html").read_text("utf-8")
    assert "대각" in page and "blocks the diagonal" not in page
    assert f"(Score: {term.export['attention', 'wrong']['score']} / " in page


def test_changed_points_stop_autograde_before_it_removes_anything(term):
    path = Path(term.course, "course.yaml")
    before = path.read_text("utf-8")
    path.write_text(before.replace("points: ", "points: 1", 1), "utf-8")
    try:
        log = nbgrader(term, "autograde", "attention", "--force", fails=True)
    finally:
        path.write_text(before, "utf-8")
    assert f"differ in {next(iter(POINTS))}" in log and "Traceback" not in log
    assert (term.root / "autograded/right/attention/attention.ipynb").exists()


def test_a_course_that_lost_its_link_gives_no_grade(term):
    link = term.root / "autograder.json"
    link.rename(aside := link.with_suffix(".aside"))
    try:
        nbgrader(term, "autograde", "attention", "--force", "--student=hanging", fails=True)
    finally:
        aside.rename(link)
    with gradebook(term) as book:
        assert grades(book, "hanging")["softmax"].score == POINTS["softmax"]
