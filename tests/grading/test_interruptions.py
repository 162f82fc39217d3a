"""Whatever stops a run, the next one ends with the files of a run that was never disturbed."""

import contextlib
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.sandbox.grading_site import RIGHT, Site, at_import, eventually, in_function

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

STUDENTS = 14
ROOM = 400_000
ONE_CORE = ("--jobs", "1")


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        for number in range(STUDENTS - 1):
            code = ("time.sleep(0.03)", f"n_queries += {number}", f"os._exit({number})")[number % 3]
            site.send(f"s{number:02}", in_function(code))
        site.send("s03-wordy", at_import("#" * ROOM))
        first = site.start(*ONE_CORE)
        assert eventually(site.results)
        first.send_signal(signal.SIGSTOP)
        site.second_run = site.grade(expect=1)
        first.send_signal(signal.SIGCONT)
        site.first_run = first.communicate(timeout=600)[0]
        yield site


def contents(out):
    """But for the time of day, and the two files that tell what the run took and changed."""
    files = (path for path in out.rglob("*") if path.is_file())
    others = (path for path in files if path.name not in ("report.html", "gradebook.json"))
    clock = re.compile(rb'"first_seen":"[^"]+"')
    return {str(path.relative_to(out)): clock.sub(b"", path.read_bytes()) for path in others}


def assert_finishes(site, out):
    stored = len(site.results(out))
    assert 0 < stored < STUDENTS
    assert f"tested {STUDENTS - stored}," in site.grade(*ONE_CORE, out=out)
    assert contents(out) == contents(site.out)
    assert not site.leftovers()


def test_a_second_run_on_the_folder_is_turned_away(site):
    assert "Another run is writing" in site.second_run
    assert f"tested {STUDENTS}," in site.first_run
    results = site.results()
    assert len(results) == STUDENTS
    assert results["s00"]["score"] == results["s00"]["max_score"] > results["s01"]["score"] > 0


def hear_ctrl_c():
    """A shell makes its background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_killed_at_random_moments(site):
    out, chance = site.root / "killed", random.Random(8)
    for victims in ("while it starts", "the command", "every process", "ctrl-c"):
        stored = len(site.results(out))
        with site.start(*ONE_CORE, out=out, start_new_session=True, preexec_fn=hear_ctrl_c) as run:
            if victims == "while it starts":
                assert eventually(lambda: len(site.processes()) > 1)
            else:
                assert eventually(lambda stored=stored: len(site.results(out)) > stored)
            time.sleep(chance.uniform(0, 0.3))
            doomed = site.processes() if victims == "every process" else [psutil.Process(run.pid)]
            for process in chance.sample(doomed, len(doomed)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGINT if victims == "ctrl-c" else signal.SIGKILL)
            assert "Traceback" not in run.communicate(timeout=120)[0]
        assert run.returncode != 0
        # A folder of a run that was killed is left for the next one to remove.
        assert all(isinstance(each, Path) and victims != "ctrl-c" for each in site.leftovers())
    assert_finishes(site, out)


def small_disk(disk, copy):
    """Runs a command with a small file system at `disk` that only it sees, then saves the files."""
    mount = f'mount -t tmpfs -o size={ROOM} tmpfs "{disk}" || exit'
    script = f'{mount}; "$@"; status=$?; cp -r "{disk}/." "{copy}"; exit $status'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]


def test_a_full_disk(site, monkeypatch):
    disk, out = site.root / "disk", site.root / "bigger-disk"
    disk.mkdir()
    prefix, cause = small_disk(disk, out), "No space left on device"
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        prefix, cause, disk = ["prlimit", f"--fsize={ROOM}"], "File too large", out
    with monkeypatch.context() as patch:
        patch.setattr(site, "python", [*prefix, *site.python])
        printed = site.grade(*ONE_CORE, out=disk, expect=1)
    assert cause in printed
    assert "run the same command again" in printed
    assert_finishes(site, out)


def test_a_grader_that_cannot_start_gives_up_at_once_and_grades_nobody():
    with Site() as site:
        for number in range(50):
            site.send(f"s{number}", RIGHT)
        site.python = ["prlimit", "--fsize=100", *site.python]
        site.variables["PYTHONDONTWRITEBYTECODE"] = "1"
        printed = site.grade(*ONE_CORE, expect=1)
        assert "Grading cannot start on this machine: [Errno 27] File too large" in printed
        assert not site.results()
        assert not site.leftovers()
