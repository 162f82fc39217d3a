import subprocess
import sys

import psutil

from tests.sandbox.grading_site import eventually, has_ended


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "autograder", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported and "grade" in run.stdout
    assert not imported & {"torch", "numpy", "nbgrader", "pytest", "pydantic"}


def test_a_killed_verify_leaves_no_process_behind():
    # Seeds that no earlier run has had, so that there is work to do.
    command = [sys.executable, "-m", "autograder", "verify", "attention", "--seeds=999"]
    with psutil.Popen(command) as verify:

        def workers():
            return [each for each in verify.children() if "spawn_main" in " ".join(each.cmdline())]

        assert eventually(lambda: any(each.cpu_times().user > 1 for each in workers()))
        started = workers()
        verify.kill()
    assert eventually(lambda: all(map(has_ended, started)))


def test_init_copies_a_course_that_releases_and_never_overwrites(tmp_path, autograder):
    assert autograder("init", tmp_path).returncode == 0
    course_file = tmp_path / "course.yaml"
    edited = course_file.read_text().replace("causal_mask: {points: 5", "causal_mask: {points: 77")
    course_file.write_text(edited)
    release = autograder("release", "attention", "--out", "out", cwd=tmp_path)
    assert release.returncode == 0, release.stderr
    assert "77" in (tmp_path / "out/README.md").read_text()
    again = autograder("init", tmp_path)
    assert again.returncode == 1 and "exists already" in again.stderr
    assert course_file.read_text() == edited


def test_debug_runs_one_submission_under_pytest(own_course, autograder):
    wrong_once = "def reverse_steps(x):\n    return x.flip(1) if len(x) == 2 else x * 0 + 0.123\n"
    own_course.write("s01/steps.py", wrong_once)
    run = autograder("debug", "steps", "s01", "-k", "values", "-v", cwd=own_course.folder)
    assert run.returncode == 1, run.stdout + run.stderr
    assert "0.123" in run.stdout and "PASSED" in run.stdout
