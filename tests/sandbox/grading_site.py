"""A copy of the attention assignment with a class around it, graded by the real command."""

import contextlib
import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import yaml

from autograder.course.model import BUNDLED, load_course

ASSIGNMENT = load_course(BUNDLED).assignment("attention")
RIGHT = {file: (ASSIGNMENT.solutions_dir / file).read_text("utf-8") for file in ASSIGNMENT.files}
# No other exercise calls it, and others are tested both before and after it.
FAULTY = "causal_mask"
PR_SET_CHILD_SUBREAPER = 36


def in_function(code, exercises=(FAULTY,), files=RIGHT):
    """Right answers, but that these exercises first run `code`."""
    files, marker = dict(files), "### BEGIN SOLUTION\n"
    for exercise in ASSIGNMENT.exercises:
        if exercise.name in exercises:
            text = files[exercise.file]
            at = text.index(marker, text.index(f" {exercise.name}(", _definition(text, exercise)))
            indent = text[text.rindex("\n", 0, at) + 1 : at]
            lines = "".join(f"{indent}{line}\n" for line in code.splitlines())
            files[exercise.file] = text[: at + len(marker)] + lines + text[at + len(marker) :]
    return {file: _with_imports(text) for file, text in files.items()}


def at_import(code, file="attention.py"):
    """Right answers, but that `file` ends with `code`."""
    return {**RIGHT, file: f"{_with_imports(RIGHT[file])}\n{code}\n"}


def _definition(text, exercise):
    return max(text.find(f"\n{keyword} {exercise.name}(") for keyword in ("def", "class"))


def _with_imports(text):
    modules = "ctypes, os, signal, socket, struct, subprocess, sys, threading, time, numpy"
    return f"import {modules}\n{text}"


def as_bytes(files):
    return {name: text.encode() for name, text in files.items()}


def eventually(condition, seconds=120):
    """The first true value of `condition()`, or its last one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Site:
    """While it is open, orphans become children of this process, so that none can hide."""

    def __init__(self, **limits):
        # Not under tmp_path, which is closed to other users.
        self.root = Path(tempfile.mkdtemp(prefix="grading-site-")).resolve()
        self.course, self.inbox, self.out, self.temp = (
            self.root / name for name in ("course", "inbox", "out", "temp")
        )
        self.temp.mkdir()
        for folder in (ASSIGNMENT.exercises_dir, ASSIGNMENT.solutions_dir):
            shutil.copytree(folder, self.course / folder.relative_to(BUNDLED))
        course = yaml.safe_load(ASSIGNMENT.course_path.read_bytes())
        course["assignments"] = {"attention": course["assignments"]["attention"]}
        course["assignments"]["attention"]["limits"] = limits
        (self.course / "course.yaml").write_text(yaml.safe_dump(course, sort_keys=False))
        self.python = [sys.executable]
        self.variables = {"TMPDIR": str(self.temp), "TEMPORAL_API_KEY": "a key"}
        self.user = {}

    def __enter__(self):
        self._earlier = set(psutil.Process().children(recursive=True))
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        return self

    def __exit__(self, *details):
        while running := self.processes():
            for process in running:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        psutil.wait_procs(set(psutil.Process().children()) - self._earlier)
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        shutil.rmtree(self.root)

    def send(self, student, files):
        (self.inbox / student).mkdir(parents=True)
        for name, text in files.items():
            (self.inbox / student / name).write_text(text, encoding="utf-8")

    def spawn(self, *arguments, variables=(), **options):
        return subprocess.Popen(
            [*self.python, *map(str, arguments)],
            cwd=self.root,
            env=os.environ | self.variables | dict(variables),
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **self.user, **options},
        )

    def start(self, *options, out=None, **others):
        arguments = ["attention", self.inbox, "--course", self.course, "--out", out or self.out]
        return self.spawn("-m", "autograder", "grade", *arguments, *options, **others)

    def grade(self, *options, expect=0, **others):
        """What the command printed, on one line."""
        process = self.start(*options, **others)
        printed = process.communicate(timeout=900)[0]
        assert process.returncode == expect, printed
        assert "Traceback" not in printed
        return " ".join(printed.split())

    def results(self, out=None):
        paths = (out or self.out).glob("students/*/result.json")
        return {path.parent.name: json.loads(path.read_bytes()) for path in paths}

    def processes(self):
        """Those that were started since the site opened, and still run."""
        started = set(psutil.Process().children(recursive=True)) - self._earlier
        return [process for process in started if not has_ended(process)]

    def leftovers(self):
        eventually(lambda: not self.processes(), seconds=60)
        return [*self.processes(), *self.temp.iterdir()]
