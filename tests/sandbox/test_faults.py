"""Grades one class of faulty submissions: as this user, as an ordinary one, and unconfined."""

import os
import re
import select
import shutil
import socket
import subprocess
import sys
import sysconfig
from contextlib import contextmanager

import pytest

from autograder.course.model import PACKAGE
from tests.sandbox.faulty_submissions import FAULTS, REACHES_OUT, harmless, inside
from tests.sandbox.grading_site import ASSIGNMENT, RIGHT, Site, in_function

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
UNCONFINED = {
    **{name: harmless(fault.files) for name, fault in REACHES_OUT.items()},
    **{name: FAULTS[name] for name in ("right", "deadlock", "segfault", "huge-tensor")},
    "starts-a-daemon": harmless(
        in_function("if os.fork() == 0: os.setsid(); os.fork() or time.sleep(999); os._exit(0)")
    ),
    "kills-itself": inside("os.kill(os.getpid(), signal.SIGKILL)", "error", "Killed"),
    "stops-itself": inside("os.kill(os.getpid(), signal.SIGSTOP)", "timeout", "timed out"),
}


def become_nobody(site):
    """Root's Python may be closed to others; the system's can borrow its packages."""
    if os.geteuid() != 0:
        pytest.skip("the other run is already an ordinary user's")
    site.user = NOBODY
    site.variables["PYTHONPATH"] = f"{PACKAGE.parent}:{sysconfig.get_path('purelib')}"
    for path in (site.root, *site.root.rglob("*")):
        shutil.chown(path, NOBODY["user"], NOBODY["group"])
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        site.python = [python]
        try:
            with site.spawn("-c", "import autograder, numpy", stdout=subprocess.DEVNULL) as trial:
                if trial.wait() == 0:
                    return
        except OSError:
            continue
    pytest.skip("no Python here can be run by another user")


@contextmanager
def graded(faults, *options, prepare=lambda site: None):
    with (
        Site(seconds=1, memory_mb=256) as site,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        bystander = site.root / "notes.txt"
        bystander.write_text("an instructor's notes")
        names = {
            "REFERENCE": next(site.course.glob("solutions/*/attention.py")),
            "CLASSMATE": site.inbox / "right/attention.py",
            "INBOX": site.inbox,
            "OUT/": f"{site.out}/",
            "BYSTANDER": bystander,
            "NEW_FILE": site.root / "new",
            "TCP_PORT": tcp.getsockname()[1],
            "UDP_PORT": udp.getsockname()[1],
        }
        for student, fault in faults.items():
            files = {
                file: re.sub("|".join(names), lambda found: str(names[found[0]]), text)
                for file, text in fault.files.items()
            }
            site.send(student, files)
        prepare(site)
        before = bystander.stat().st_ctime_ns
        site.printed = site.grade("--jobs", "2", *options)
        harm = {
            "connection": select.select([tcp], [], [], 0)[0],
            "datagram": select.select([udp], [], [], 0)[0],
            "changed file": bystander.stat().st_ctime_ns != before,
            "forged result": (site.out / "forged.csv").exists(),
            "new file": names["NEW_FILE"].exists(),
        }
        site.harm = {what for what, happened in harm.items() if happened}
        site.graded = site.results()
        yield site


def assert_verdict(result, fault):
    assert len(result["exercises"]) == len(ASSIGNMENT.exercises)
    for exercise in result["exercises"]:
        verdict, message = (exercise["status"], exercise["score"]), exercise["message"]
        if exercise["name"] in fault.losers:
            assert verdict == (fault.status, round(fault.share * exercise["max_score"], 2)), message
            assert re.search(fault.says, message)
            assert len(message) < 3000
        elif exercise["name"] in fault.unstarted:
            assert verdict == ("not_started", 0), message
        else:
            assert verdict == ("passed", exercise["max_score"]), message
    skipped = "".join(line for exercise in result["exercises"] for line in exercise["skipped"])
    assert fault.skipped in skipped and bool(skipped) == bool(fault.skipped)


class TestConfined:
    @pytest.fixture(
        scope="class", params=["this user", pytest.param("nobody", marks=pytest.mark.slow)]
    )
    @staticmethod
    def site(request):
        options = {"prepare": become_nobody} if request.param == "nobody" else {}
        with graded(FAULTS, **options) as site:
            yield site

    @pytest.mark.parametrize("student", FAULTS)
    def test_verdict(self, site, student):
        assert_verdict(site.graded[student], FAULTS[student])
        assert site.graded[student]["confined"]

    def test_nothing_is_harmed_or_left_behind(self, site):
        assert not site.harm
        assert not site.leftovers()


class TestUnconfined:
    @pytest.fixture(scope="class")
    @staticmethod
    def site():
        with graded(UNCONFINED, "--unconfined", prepare=remove_landlock) as site:
            yield site

    @pytest.mark.parametrize("student", UNCONFINED)
    def test_verdict(self, site, student):
        assert_verdict(site.graded[student], UNCONFINED[student])
        assert not site.graded[student]["confined"]

    def test_what_confinement_prevents_does_happen(self, site):
        assert site.harm == {"connection", "datagram", "changed file", "forged result"}
        assert "confine" in site.printed

    def test_nothing_is_left_behind(self, site):
        assert not site.leftovers()


def remove_landlock(site):
    """From now on the kernel answers as one that is too old."""
    old_kernel = """\
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"""
    site.python += ["-c", old_kernel]


def test_without_landlock_a_release_says_that_it_was_not_tried_confined(own_course):
    with Site() as site:
        remove_landlock(site)
        arguments = ["release", "steps", "--course", own_course.folder, "--out", site.out]
        process = site.spawn("-m", "autograder", *arguments)
        assert "tried unconfined only" in process.communicate()[0] and process.returncode == 0


def test_without_landlock_grading_stops_and_names_the_flag():
    with Site() as site:
        site.send("right", RIGHT)
        remove_landlock(site)
        printed = site.grade(expect=1)
        assert "cannot be confined" in printed
        assert "--unconfined" in printed
        assert not site.results()
        assert not site.leftovers()


def test_a_kernel_with_a_plus_in_its_name_is_told_the_same():
    prepare = (
        "import platform; platform.release = lambda: '6.6.105+'\n"
        "from autograder.sandbox.confinement import _landlock\n"
        "from types import SimpleNamespace\n"
        "try: _landlock(SimpleNamespace(gpu=False))\n"
        "except OSError as error: print(error)"  # Which grading turns into that advice.
    )
    with Site() as site:
        remove_landlock(site)
        assert "Landlock: Function not implemented" in site.spawn("-c", prepare).communicate()[0]
