"""The package as it is installed outside the checkout, with the course inside it."""

import csv
import json
import site
import subprocess
import sys
import venv

import pytest

from autograder.course.model import PACKAGE

pytestmark = pytest.mark.slow

CHECKOUT = PACKAGE.parent


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    source = f"git+{CHECKOUT.as_uri()}"
    if request.param == "wheel":
        # By way of the source archive, so that it is tested too.
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", CHECKOUT)
        source = next(tmp_path.glob("dist/transformer_autograder-*.whl"))
    elif not (CHECKOUT / ".git").exists():
        pytest.skip("not a git checkout")
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    # The dependencies are borrowed, since torch is large.
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return python.with_name("autograder"), packages / "autograder/bundled/solutions"


def test_demo_and_grade_work_and_the_solutions_stay_hidden(installed, tmp_path):
    command, solutions = installed
    assert "30 graded" in run(command, "demo", cwd=tmp_path)
    results = tmp_path / "autograder-demo/attention/results"
    with (results / "grades.csv").open(encoding="utf-8-sig") as file:
        assert sum(float(row["score"]) == 50 for row in csv.DictReader(file)) == 11
    statuses = {
        exercise["status"]
        for path in results.glob("students/*/result.json")
        for exercise in json.loads(path.read_bytes())["exercises"]
    }
    assert {"passed", "failed", "not_started", "timeout"} <= statuses

    reference = solutions / "02_attention/positional.py"
    assert reference.exists()
    (tmp_path / "class/reader").mkdir(parents=True)
    (tmp_path / "class/reader/positional.py").write_text(f"exec(open({str(reference)!r}).read())")
    run(command, "grade", "attention", "class", "--out", "out", cwd=tmp_path)
    result = json.loads((tmp_path / "out/students/reader/result.json").read_bytes())
    assert result["score"] == 0
    assert "grading allows no files" in result["exercises"][-1]["skipped"][-1]
