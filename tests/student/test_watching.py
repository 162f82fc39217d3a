"""`python check.py watch`, through one evening of edits."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

IN_MASK = "return j > i"
pytestmark = pytest.mark.timeout(180)


@pytest.fixture
def watching(desk):
    # Nothing may lean on fork, which Windows lacks.
    start = "import os, runpy; del os.fork; runpy.run_path('check.py', {}, '__main__')"
    with psutil.Popen(
        [sys.executable, "-c", start, "watch"],
        cwd=desk.folder,
        env=desk.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        yield process
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


def read_until(process, pattern: str = r"Ctrl-C stops") -> str:
    screen = ""
    for line in process.stdout:
        screen += line
        if re.search(pattern, line):
            return screen
    pytest.fail(f"watch ended:\n{screen}")


def worker_of(process) -> psutil.Process:
    return max(process.children(), key=lambda child: child.memory_info().rss)


def test_each_save_is_tested_by_the_same_warm_process(desk, watching):
    assert len(desk.points(read_until(watching))) == 9
    worker = worker_of(watching)

    desk.solve("attention.py", {IN_MASK: "return (j > i"})
    screen = read_until(watching)
    assert "Python cannot read this part of attention.py" in screen
    assert desk.points(screen)["softmax"] == "5 / 5 passed"
    assert "apply_rope" not in desk.points(screen)

    desk.solve("attention.py", {IN_MASK: f"while True: print(j + 1)\n    {IN_MASK}"})
    read_until(watching, "causal_mask is still running")
    desk.solve("attention.py", {IN_MASK: "return j < i"})
    at_once = read_until(watching, "Looking for the faulty line")
    assert "Fix first: causal_mask" in at_once and "Look at line" not in at_once
    screen = read_until(watching)
    assert "Look at line" in screen and desk.points(screen)["causal_mask"] == "3 / 5 failed"

    # The same size and time, as on a drive with a coarse clock; and saved by renaming.
    path, draft = desk.folder / "attention.py", desk.folder / "attention.py.tmp"
    draft.write_bytes(path.read_bytes().replace(b"return j < i", IN_MASK.encode()))
    os.utime(draft, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
    draft.replace(path)
    screen = read_until(watching)
    assert "Passed: causal_mask" in screen and "Next: sinusoidal_encoding" in screen

    # An exercise that passed is tested again once what it calls has changed.
    desk.solve("attention.py", {"shifted.exp()": "shifted.exp() + 1"})
    assert desk.points(read_until(watching))["MultiHeadAttention"].endswith("waits for softmax")

    (desk.folder / "positional.py").unlink()
    assert "positional.py is missing" in read_until(watching)
    assert worker_of(watching) == worker

    os.killpg(watching.pid, signal.SIGINT)
    assert "Traceback" not in watching.stdout.read()
    assert watching.wait() == 0 and not worker.is_running()


def test_a_crash_and_a_loop_that_cannot_be_broken_off_are_survived(desk, watching):
    read_until(watching)
    desk.solve("attention.py", {IN_MASK: f"import os; os._exit(3)\n    {IN_MASK}"})
    screen = read_until(watching)
    assert "crashed or exited while causal_mask was running (exit code 3)" in screen
    assert desk.points(screen)["padding_mask"] == "4 / 4 passed"

    desk.solve("attention.py", {IN_MASK: f"sum(range(10**18))\n    {IN_MASK}"})
    read_until(watching, "causal_mask is still running")
    desk.solve("attention.py", {IN_MASK: f"# {'long ' * 100_000}\n    {IN_MASK}"})
    assert "These all pass" in read_until(watching)

    # The pipe closes only once the worker has gone too.
    watching.kill()
    assert watching.stdout.read() == ""
