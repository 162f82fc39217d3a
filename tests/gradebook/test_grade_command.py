"""The commands as an instructor runs them, with the real engine and a one-exercise course."""

import json
import os
import subprocess
import sys
import time

import pytest

SOLUTION = '''\
def double(x):
    """Twice x."""
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
'''
COURSE = {
    "course.yaml": "format: 1\nassignments:\n  tiny:\n    folder: tiny\n"
    "    files: {tiny.py: {exercises: {double: {points: 10}}}}\n",
    "solutions/tiny/tiny.py": SOLUTION,
    "solutions/tiny/mistakes.yaml": "double:\n  - {id: squares, credit: 0.4, "
    "explanation: It squares., edits: [{2 * x: x * x}]}\n",
    "exercises/tiny/tests/test_tiny.py": '''\
import pytest

@pytest.mark.exercise("double")
class TestDouble:
    def test_values(self, student, rng, reference):
        """Each entry is doubled."""
        reference.assert_match(output=student.double(rng.array(2, 3)))
''',
    "inbox/a-right/tiny.py": SOLUTION,
    "inbox/b-slow/tiny.py": "import time\ndef double(x):\n    time.sleep(1)\n    return x + x\n",
    "inbox/c-raises/tiny.py": "def double(x):\n    raise ValueError('<b>no</b> \\ud800')\n",
    "inbox/김하늘/tiny.py": "def double(x):\n    return x ** 2\n",
}
GRADE = ["grade", "tiny", "inbox", "--out", "out", "--jobs", "1"]


def autograder(*arguments):
    return [sys.executable, "-X", "importtime", "-m", "autograder", *arguments]


def run(folder, *arguments):
    """What the command printed under an ASCII locale, and the modules that it imported."""
    done = subprocess.run(
        autograder(*arguments),
        cwd=folder,
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout, {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_killed_resumed_repeated_and_rescored(tmp_path):
    tmp_path /= "내 강의"
    for name, text in COURSE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    students = tmp_path / "out/students"

    def scores():
        results = (json.loads(path.read_bytes()) for path in students.glob("*/result.json"))
        return {result["student"]: result["score"] for result in results}

    with subprocess.Popen(autograder(*GRADE), cwd=tmp_path, stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not scores():
            time.sleep(0.02)
        first.kill()
    stored = len(scores())
    assert 0 < stored < 4

    printed, _ = run(tmp_path, *GRADE)
    assert f"tested {4 - stored}" in printed
    assert "squares" in printed
    assert scores() == {"a-right": 10, "b-slow": 10, "c-raises": 0, "김하늘": 4}
    page = (students / "c-raises/feedback.html").read_text(encoding="utf-8")
    assert "ValueError: &lt;b&gt;no" in page
    assert "<mark>    raise ValueError" in page

    printed, modules = run(tmp_path, *GRADE)
    assert "ran no code" in printed
    assert modules & {"jinja2", "numpy", "torch"} == {"jinja2"}

    policy = "assignments: {tiny: {c-raises: {adjust: 3, reason: Good start}}}"
    (tmp_path / "policy.yaml").write_text(policy)
    printed, modules = run(tmp_path, "rescore", "out")
    assert "0 -> 3" in printed
    assert modules & {"jinja2", "numpy", "torch"} == {"jinja2"}
