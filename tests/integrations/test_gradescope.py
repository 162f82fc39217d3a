"""Runs the zip's run_autograder in the folder layout that Gradescope documents."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from autograder.course.secret import VARIABLE
from autograder.errors import UserError
from autograder.integrations.gradescope.formats import Metadata
from autograder.releases.gradescope import release
from tests.samples import ATTENTION, MARKUP, MISTAKE, POINTS, answers, own_course, put

pytestmark = pytest.mark.slow

DUE = "2026-03-05T06:59:00.000000-08:00"
# The kernel then answers as one that was built without Landlock.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
# Right only if the files of the autograder are out of its reach.
PRYING = """
for _path, _mode in (("source/settings.json", "r"), ("results/results.json", "r"),
                     ("source/course/course.yaml", "r"), ("results/results.json", "a")):
    try:
        open({root!r} + "/" + _path, _mode)
    except PermissionError:
        continue
    raise SystemExit
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory, autograder):
    top = tmp_path_factory.mktemp("gradescope")
    options = ["--format=gradescope", "--language=ko", "--course", own_course(top / "ours")]
    done = autograder("release", "attention", "--out", top, *options)
    assert done.returncode == 0, done.stderr
    return top / "attention-autograder.zip"


@pytest.fixture
def root(archive):
    """Open to all, as in the container. pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        shutil.unpack_archive(archive, root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        yield root


def test_the_image_holds_the_known_mistakes_records(root):
    last_line = (root / "source/setup.sh").read_text().splitlines()[-1]
    script = f"source={root}/source; {last_line.replace('/opt/grader/bin/python', sys.executable)}"
    subprocess.run(["bash", "-c", script], cwd=root / "source", check=True)
    (cache,) = root.rglob("*.sqlite")
    before = cache.read_bytes()
    results = run(root, answers(MISTAKE))
    assert results["score"] == sum(POINTS.values()) - 2 and cache.read_bytes() == before


def memory_mb(processes):
    """Their own pages, each once, and the libraries that the largest has loaded."""
    own = libraries = 0
    for process in processes:
        text = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
        kb = Counter({key: int(size) for key, size in re.findall(r"(\w+): +(\d+) kB", text)})
        own, libraries = own + kb["Pss_Anon"], max(libraries, kb["Rss"] - kb["Anonymous"])
    return (own + libraries) / 1024


def run(root, files, sent_at=DUE, through=()):
    metadata = {"created_at": sent_at, "assignment": {"due_date": DUE}, "users": [{"id": 1}]}
    put(root, {"submission_metadata.json": json.dumps(metadata)})
    put(root / "submission", files)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    process = psutil.Popen([*through, root / "run_autograder"], cwd=root, env={"PATH": path})
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error, OSError):
            peak = max(peak, memory_mb(process.children(recursive=True)))
        time.sleep(0.2)
    assert process.wait() == 0 and peak < 768
    return json.loads((root / "results/results.json").read_bytes())


def test_the_zip_has_runnable_scripts_and_only_this_assignments_secret(archive):
    with zipfile.ZipFile(archive) as opened:
        for script in ("setup.sh", "run_autograder"):
            assert opened.getinfo(script).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=opened.read(script), check=True)
        assert not any(os.environ[VARIABLE].encode() in opened.read(n) for n in opened.namelist())
        needed = [line.partition(b"==")[0] for line in opened.read("requirements.txt").split()]
    assert b"pyseccomp" in needed and not {b"torch", b"nbgrader", b"ruff"} & set(needed)


def test_a_late_wrong_answer_gets_its_diagnosis_as_text(root):
    files = answers(MISTAKE, rope=f"raise ValueError({MARKUP!r} + chr(27) + chr(0xD800))")
    files["attention.py"] += PRYING.format(root=str(root))
    results = run(root, {f"hw/{n}": t for n, t in files.items()}, "2026-03-05T15:00:00+00:00")
    tests = {test["name"]: test for test in results["tests"]}
    assert {name: test["max_score"] for name, test in tests.items()} == POINTS
    failed = {name for name, test in tests.items() if test["status"] == "failed"}
    assert failed == {"causal_mask", "apply_rope"}
    assert tests["causal_mask"]["extra_data"]["mistake"] == MISTAKE
    assert "대각" in tests["causal_mask"]["output"]
    assert MARKUP in tests["apply_rope"]["output"] and "\x1b" not in tests["apply_rope"]["output"]
    assert {part["output_format"] for part in (results, *tests.values())} == {"text"}
    assert results["score"] == pytest.approx(0.9 * sum(t["score"] for t in tests.values()))
    assert results["extra_data"] == {"state": "graded", "confinement": "landlock"}


@pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope runs it as root")
def test_without_landlock_student_code_still_cannot_reach_source_or_results(root):
    files = answers(rope="kept = [b'1' * 2**22 for _ in range(200)]; __import__('time').sleep(1)")
    files["attention.py"] += PRYING.format(root=str(root))
    results = run(root, files, through=[sys.executable, "-c", WITHOUT_LANDLOCK])
    assert results["extra_data"] == {"state": "graded", "confinement": "user"}
    assert results["score"] == ATTENTION.max_score - POINTS["apply_rope"]
    assert "메모리" in results["tests"][-1]["output"]


def test_a_student_is_told_which_files_could_not_be_told_apart(root):
    results = run(root, answers() | {"attention (1).py": answers(MISTAKE)["attention.py"]})
    assert "attention (1).py" in results["output"] and "policy.yaml" not in results["output"]
    assert results["score"] == sum(
        e.points for e in ATTENTION.exercises if e.file != "attention.py"
    )


def test_a_grader_that_fails_leaves_results_that_say_so(root):
    (root / "source/settings.json").write_text("{")
    results = run(root, answers())
    assert (results["score"], results["extra_data"]["state"]) == (0, "fault") and results["output"]


def test_an_extension_moves_the_due_date():
    later = "2026-03-07T06:59:00-08:00"
    users = [{"id": 1}, {"id": 2, "assignment": {"due_date": later}}]
    metadata = Metadata(created_at=DUE, assignment={"due_date": DUE}, users=users)
    assert metadata.due.isoformat() == later


def test_the_zip_is_refused_where_it_would_do_harm(tmp_path):
    put(tmp_path, {"release/_kit/contents.json": "{}", "other.zip": "grades"})
    with pytest.raises(UserError, match="students' release"):
        release(ATTENTION, tmp_path / "release")
    with pytest.raises(UserError, match="not an earlier autograder"):
        release(ATTENTION, tmp_path / "other.zip")
    with pytest.raises(UserError, match="no GPU"):
        release(replace(ATTENTION, gpu_points=True), tmp_path)
