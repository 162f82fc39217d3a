"""An imported assignment as one notebook, through nbgrader and on Gradescope."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.importing.homework import FOLDER, RIGHT, changed, lab, write
from tests.warm import with_nbgrader

pytestmark = pytest.mark.slow

PATH = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
WRONG = changed(RIGHT, "a <= b", "a < b")


@pytest.fixture(scope="module")
def course(new_course):
    made = new_course()
    made.bring(FOLDER)
    made.bring({"problem1.ipynb": lab()}, name="ps1")
    return made


def test_one_notebook(course, tmp_path):
    course.run("release", "hw", "--format=notebook", "--out", tmp_path)
    notebook = nbformat.read(tmp_path / "hw.ipynb", 4)
    (answer,) = (cell for cell in notebook.cells if cell.source.startswith("%%writefile stats.py"))
    answer.source = f"%%writefile stats.py\n{WRONG}"
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    assert re.search(r"Total +12 / 13", json.dumps(notebook))
    results = course.grade({"kim": {"hw.ipynb": nbformat.writes(notebook)}})
    assert sum(exercise["score"] for exercise in results["kim"].values()) == 12


def test_nbgrader(course, tmp_path):
    def nbgrader(*arguments):
        env = os.environ | {"PATH": PATH}
        done = with_nbgrader("-m", "nbgrader", *arguments, cwd=tmp_path, env=env, merged=True)
        assert done.returncode == 0, done.stdout

    course.run("release", "hw", "--format=nbgrader", "--out", tmp_path)
    nbgrader("generate_assignment", "hw")
    sent = shutil.copytree(tmp_path / "release/hw", tmp_path / "submitted/kim/hw")
    write(sent, {"stats.py": WRONG})
    nbgrader("autograde", "hw")
    nbgrader("export")
    (row,) = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert (float(row["score"]), float(row["max_score"])) == (12, 13)


@pytest.mark.parametrize(
    "name, files, score",
    [
        ("hw", {"stats.py": WRONG}, 12),
        ("ps1", {"problem1.ipynb": lab(root="def root(x):\n    return x")}, 8),
    ],
)
def test_gradescope(course, tmp_path, name, files, score):
    course.run("release", name, "--format=gradescope", "--out", tmp_path)
    shutil.unpack_archive(tmp_path / f"{name}-autograder.zip", tmp_path / "source")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    now = "2026-03-05T06:59:00.000000-08:00"
    metadata = {"created_at": now, "assignment": {"due_date": now}, "users": [{"id": 1}]}
    write(tmp_path, {"submission_metadata.json": json.dumps(metadata)})
    write(tmp_path / "submission", files)
    subprocess.run(["bash", tmp_path / "run_autograder"], env={"PATH": PATH}, check=True)
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == score
