"""Time limits, and what happens when the machine rather than the student is at fault."""

import contextlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from autograder.course.bundle import build_bundle
from autograder.course.schema import Limits
from autograder.grading.engine import Engine
from autograder.sandbox.clock import POLL_SECONDS, QUEUEING_SHARE, Clock
from tests.sandbox.grading_site import (
    ASSIGNMENT,
    RIGHT,
    as_bytes,
    at_import,
    eventually,
    has_ended,
    in_function,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

SECONDS = 1
CANARY = "only in the reference"
# Long enough to be caught at it, but only in a process's first call.
NAP = "if not hasattr(sys, 'napped'): sys.napped = time.sleep(0.7)"


class Warm:
    def __init__(self, engine):
        self._engine, self._before = engine, set(psutil.Process().children())
        self.grade(RIGHT)

    def grade(self, files):
        """The exercises that lost points."""
        results = self._engine.grade(as_bytes(files))
        return {result.name: result for result in results if result.score != result.max_score}

    def processes(self):
        """The judge, the process that forks, and the student's if there is one."""
        (judge,) = set(psutil.Process().children()) - self._before
        return [judge, *judge.children(recursive=True)]

    def napping(self):
        def three_with_one_asleep():
            with contextlib.suppress(psutil.NoSuchProcess):
                found = self.processes()
                for _ in range(3):
                    time.sleep(0.03)
                    if len(found) < 3 or found[2].status() != psutil.STATUS_SLEEPING:
                        return None
                return found

        return eventually(three_with_one_asleep)


@pytest.fixture(scope="module")
def warm():
    bundle = build_bundle(ASSIGNMENT)
    solutions = {file: f"{text}# {CANARY}\n" for file, text in bundle.solutions.items()}
    with Engine(replace(bundle, limits=Limits(seconds=SECONDS), solutions=solutions)) as engine:
        yield Warm(engine)


def test_hanging_everywhere_costs_one_limit_for_each_exercise(warm):
    names = [exercise.name for exercise in ASSIGNMENT.exercises]
    seen = set()
    with ThreadPoolExecutor() as pool:
        graded = pool.submit(warm.grade, in_function("time.sleep(999)", names))
        while not graded.done():
            seen |= set(warm.processes()[2:])
            time.sleep(0.1)
    statuses = {name: result.status for name, result in graded.result().items()}
    assert statuses == dict.fromkeys(names, "timeout")
    callers = 2  # Each hangs once more, with stand-ins.
    assert 0 < len(seen) <= len(names) + callers


@pytest.mark.parametrize(
    "call", ["work()", "t = threading.Thread(target=work); t.start(); t.join()"]
)
def test_slow_but_right_code_passes_on_a_busy_machine(warm, call):
    slow = f"""\
def work():
    while time.thread_time() < {SECONDS / 2}: pass
if not hasattr(sys, "took"):
    start = time.monotonic()
    {call}
    sys.took = time.monotonic() - start
assert sys.took > {SECONDS}, "the machine was not busy enough for this test"
"""
    forker, cores = warm.processes()[1], sorted(os.sched_getaffinity(0))
    # A session each, since Linux shares a core among sessions first.
    spin = ["sh", "-c", "while :; do :; done"]
    hogs = [subprocess.Popen(spin, start_new_session=True) for _ in range(4)]
    try:
        for process in (forker, *hogs):
            os.sched_setaffinity(process.pid, cores[:1])
        assert warm.grade(in_function(slow, ["softmax"])) == {}
    finally:
        os.sched_setaffinity(forker.pid, cores)
        for hog in hogs:
            hog.kill()
            hog.wait()


def test_a_wait_that_looks_like_a_busy_disk_is_still_charged():
    # CLONE_VM, SIGHAND, VFORK and THREAD: the caller waits, not asleep, for the new thread to end.
    code = """\
import ctypes
libc, stack = ctypes.CDLL(None), ctypes.create_string_buffer(2**16)
libc.clone(libc.pause, ctypes.c_void_p(ctypes.addressof(stack) + 2**15), 0x14900, None)"""
    process = psutil.Popen([sys.executable, "-c", code])
    try:
        assert eventually(lambda: process.status() == psutil.STATUS_DISK_SLEEP)
        clock = Clock(process)
        assert eventually(lambda: clock.charged() > 10 * POLL_SECONDS * QUEUEING_SHARE, 10)
    finally:
        process.kill()
        process.wait()


def test_student_code_has_none_of_roots_powers_but_reading(warm):
    with ThreadPoolExecutor() as pool:
        pool.submit(warm.grade, in_function(NAP))
        lines = Path(f"/proc/{warm.napping()[2].pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    assert int(status["CapPrm"], 16) & ~0b110 == 0
    assert int(status["NoNewPrivs"]) == 1


def test_a_fork_holds_no_solution_and_no_classmates_work(warm):
    # Backwards, or the search would find its own text.
    needles = [text[::-1] for text in (CANARY, "only a classmate's", "my own")]
    search = f"""\
import gc  # my own
gc.unfreeze()
held = gc.get_referents(*(o for o in gc.get_objects() if type(o) is dict))
held += gc.get_referents(*(o for o in held if type(o) is dict and not gc.is_tracked(o)))
texts = [str(o) for o in held if type(o) in (str, bytes) and len(o) > 1000]
raise LookupError([n[::-1] for n in {needles} if any(n[::-1] in text for text in texts)])
"""
    assert warm.grade(at_import("# only a classmate's")) == {}
    lost = warm.grade(in_function(search, ["apply_rope"]))
    assert "LookupError: ['my own']" in lost["apply_rope"].message


@pytest.mark.parametrize("victim", [2, 1, 0], ids=["student's process", "forker", "judge"])
def test_a_process_killed_from_outside_costs_the_student_nothing(warm, victim):
    with ThreadPoolExecutor() as pool:
        graded = pool.submit(warm.grade, in_function(NAP, ["softmax"]))
        processes = warm.napping()
        processes[victim].kill()
    assert graded.result() == {}
    assert eventually(lambda: all(map(has_ended, processes[2 if victim == 2 else 0 :])))
