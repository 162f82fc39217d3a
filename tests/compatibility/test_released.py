"""What users made with each released version still opens, grades and rescores. See pin.py."""

import csv
import json
import os
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

from autograder.course.model import load_course
from autograder.course.secret import VARIABLE, secret_seed
from autograder.gradebook.store import load_results
from autograder.integrations.gradescope import run as gradescope
from autograder.kit import i18n
from autograder.kit.release import Release
from tests.warm import cold, with_nbgrader, with_torch

MISTAKE = "The features are reversed, not the steps."
IN_KOREAN = "시점이 아니라 특징의 순서가 뒤집혔습니다."


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def old(request, tmp_path, monkeypatch):
    """The pinned files, unpacked as if they had been made in this folder."""
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    made_in = json.loads((tmp_path / "pinned.json").read_bytes())["made_in"]
    book = tmp_path / "results/gradebook.json"
    book.write_text(book.read_text("utf-8").replace(made_in, str(tmp_path)), "utf-8")
    monkeypatch.delenv(VARIABLE)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    i18n.use({})


def succeeds(*arguments, run=with_torch, **options):
    done = run(*arguments, merged=True, **options)
    assert done.returncode == 0, done.stdout
    return " ".join(done.stdout.split())


def command(text):
    return succeeds("-m", "autograder", *text.split())


def grades(results):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def stored(results):
    """Every result.json, without the hash of the grader that made it."""
    return {r.student: r.model_dump() | {"fingerprint": ""} for r in load_results(results)}


def work_of(student):
    return Path("course/nbgrader/submitted", student, "steps/steps.py")


def test_the_results_open_whole_and_rescore_to_the_same_grades(old):
    before = grades(old / "results"), stored(old / "results")
    assert len(load_results(old / "results")) == len(before[0]) == 12
    assert "ran no code" in command("rescore results")
    assert grades(old / "results") == before[0]
    for student, now in stored(old / "results").items():
        then = before[1][student] | {key: now[key] for key in ("submitted_at", "is_extended")}
        if sent := then["submission"]:
            sent["name"] = then["name"]
            files = (old / "results/students" / student / "submitted").glob("*.py")
            kept = (old / "results/students" / student / "attempts/1").glob("*.py")
            assert {path.read_bytes() for path in kept} == {path.read_bytes() for path in files}
        assert now == then

    with (old / "course/policy.yaml").open("a") as policy:
        policy.write("    late: {extra_days: 1}\n")
    assert "late 9 -> 10" in command("rescore results")


def test_a_regrade_lowers_no_score_and_names_the_same_mistakes(old):
    def exercises():
        results = stored(old / "results").values()
        return [exercise for result in results for exercise in result["exercises"]]

    before = exercises()
    printed = command("grade steps course/nbgrader --course course --out results --jobs 1")
    assert "tested 10," in printed
    for then, now in zip(before, exercises(), strict=True):
        assert now["score"] >= then["score"]
        if not then["fix_first"]:
            assert (now["status"], now["mistakes"]) == (then["status"], then["mistakes"])
            assert now["score"] == then["score"] or now["slips"]


def test_the_course_verifies_and_mutates_as_it_is(old):
    assert "known mistakes: 4," in command("verify --course course --seeds 1")
    assert "1 equivalent, 0 survived" in command("mutate --course course")


def test_generating_adds_the_words_and_leaves_the_records_alone(old):
    folder = old / "course/exercises/steps"
    records, spec = (folder / "tests/expected.npz").read_bytes(), Release(folder).spec
    command("generate --course course")
    assert (folder / "tests/expected.spec.json").exists()
    assert ((folder / "tests/expected.npz").read_bytes(), Release(folder).spec) == (records, spec)


def test_pytest_runs_in_the_course_through_todays_plugin(old):
    shutil.copy(work_of("mistaken"), old / "course/exercises/steps")
    screen = " ".join(with_torch("-m", "pytest", "exercises", cwd=old / "course").stdout.split())
    assert MISTAKE in screen and "reverse_steps 0.8 / 2" in screen


def test_a_new_release_of_the_course_serves_the_old_ones_files(old):
    command("release steps --course course --out new --language ko")
    for file in ("check.py", "conftest.py", "pytest.ini"):
        shutil.copy(old / "release" / file, old / "new")
    shutil.copy(work_of("mistaken"), old / "new")
    assert succeeds("new/labs/show.py") == "실습을 마쳤습니다."
    assert "Keep the sum so far" in succeeds("new/check.py", "hint", "running_sum", run=cold)
    notebook_cell = "from _kit.notebook import check; check('reverse_steps')"
    assert IN_KOREAN in succeeds("-c", notebook_cell, cwd=old / "new", run=cold)


@pytest.mark.parametrize("how", ["from the new folder", "from the old one", "copied"])
def test_the_new_check_py_updates_an_old_folder(old, how):
    solution, mine = old / "course/solutions/steps/steps.py", old / "release/steps.py"
    solution.write_text(solution.read_text().replace("steps before it", "earlier steps"))
    command("release steps --course course --out new --language ko --zip")
    work = mine.read_text("utf-8").replace("raise NotImplementedError", "return x.flip(2)", 1)
    mine.write_text(work, "utf-8")
    if how == "copied":
        shutil.copy(old / "new/check.py", old / "release")
    folder, *arguments = {
        "from the new folder": ("new", "check.py", "update", "../release"),
        "from the old one": ("release", "../new/check.py", "update"),
        "copied": ("release", "check.py", "update", "../new.zip"),
    }[how]
    assert "버전" in succeeds(*arguments, cwd=old / folder, run=cold)
    assert mine.read_text("utf-8") == work.replace("steps before it", "earlier steps")
    assert not (old / "release/_kit/judge.py").exists()
    assert IN_KOREAN in succeeds("release/check.py", run=cold)


def test_an_untouched_release_and_notebook_can_be_released_over(old):
    assert Release(old / "release").spec.language == "ko"
    command("release steps --course course --out release")
    assert Release(old / "release").spec.language == "en"
    assert not (old / "release/_kit/judge.py").exists()
    command("release steps --course course --out steps.ipynb --format notebook")


def test_what_students_hand_in_from_the_release_and_the_notebook_is_graded(old):
    (inbox := old / "inbox").mkdir()
    shutil.copy(work_of("mistaken"), old / "release")
    assert "8.8" in succeeds("release/check.py", "submit", "zip", run=cold)
    shutil.copy(old / "release/zip.zip", inbox)
    shutil.copytree(old / "release", inbox / "folder")
    notebook = nbformat.read(old / "steps.ipynb", 4)
    (answer,) = (cell for cell in notebook.cells if cell.source.startswith("%%writefile"))
    answer.source = f"%%writefile steps.py\n{work_of('in-a-helper').read_text()}"
    nbformat.write(notebook, inbox / "notebook.ipynb")
    command("grade steps inbox --course course --out out --jobs 1")
    scores = {student: row["test_score"] for student, row in grades(old / "out").items()}
    del scores["excused"]  # By the policy file.
    assert scores == {"zip": "8.8", "folder": "8.8", "notebook": "8"}


def test_gradescopes_settings_still_grade(old):
    source = shutil.copytree(old / "gradescope", old / "container/source")
    shutil.copytree(old / "course", source / "course")
    shutil.copytree(work_of("mistaken").parent, old / "container/submission")
    (old / "container/results").mkdir()
    (old / "container/submission_metadata.json").write_text('{"created_at": "2026-03-01T00:00Z"}')
    gradescope.main(old / "container")
    assert json.loads((old / "container/results/results.json").read_bytes())["score"] == 8.8
    seed = json.loads((source / "settings.json").read_bytes())["seed"]
    assert seed == secret_seed(load_course(old / "course").assignment("steps"))


@pytest.mark.slow
def test_the_nbgrader_course_autogrades_to_the_same_scores(old):
    root = old / "course/nbgrader"
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(old / "jupyter"), "PATH": path}

    def scores(then=""):
        with closing(sqlite3.connect(root / "gradebook.db")) as database:
            found = dict(database.execute("select id, coalesce(auto_score, 0) from grade"))
            database.executescript(then)
            return found

    before = scores(then="update grade set auto_score = -1")
    succeeds(
        "-m", "nbgrader", "autograde", "steps", "--force", cwd=root, env=env, run=with_nbgrader
    )
    # Only callers of a faulty exercise gain, and they had nothing.
    assert all(now == before[id_] or now > before[id_] == 0 for id_, now in scores().items())
    assert 0.8 in before.values()
    again = "release steps --course course --out course/nbgrader --format nbgrader"
    succeeds("-m", "autograder", *again.split(), env=env, run=with_nbgrader)
