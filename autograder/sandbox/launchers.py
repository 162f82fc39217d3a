"""Two ways to get a fresh process for a submission: a fork of a warm one, or a cold start."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import socket
import struct
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn, Protocol

import psutil

from autograder.errors import GraderFault
from autograder.kit.recording.cases import Case
from autograder.kit.recording.room import empty
from autograder.kit.recording.tensors import loaded_torch
from autograder.sandbox import child, frames
from autograder.sandbox.collecting import collect_cases
from autograder.sandbox.lifetime import end_with_parent
from autograder.sandbox.setup import Setup
from autograder.sandbox.warm_up import preload, warm_up

NUMBER = struct.Struct("i")
START, STOP, PRELOAD = b"+", b"-", b"i"


class Launcher(Protocol):
    def start(self) -> tuple[socket.socket, int]:
        """A channel to a new process, and its id. There is one at a time."""

    def stop(self) -> int:
        """Kill it, and give its exit code: negative for a signal."""

    def preload(self, modules: Sequence[str]) -> None:
        """Spare each new process the time that these take to import."""


def make_launcher(setup: Setup, cases: Mapping[str, Case], inherited: Sequence[int]) -> Launcher:
    """Picks the launcher. Call it before this process has seen a solution, a seed or a submission.

    `inherited` are file descriptors that the new processes must not keep.
    """
    if sys.platform == "linux":
        return ForkLauncher(setup, cases, inherited)
    if setup.confinement != "none":
        raise GraderFault("it needs Linux")
    return SpawnLauncher(setup)


class ForkLauncher:
    """Splits off a process that does nothing but fork, and so stays free of every secret."""

    def __init__(self, setup: Setup, cases: Mapping[str, Case], inherited: Sequence[int]) -> None:
        from autograder.sandbox.confinement import Confinement

        self._setup, self._cases = setup, cases
        warm_up(setup, cases.values())
        self._confinement = Confinement(setup)
        self._control, theirs = socket.socketpair()
        if os.fork() == 0:
            self._control.close()
            self._control = theirs
            self._serve_forks(inherited)
        theirs.close()

    def _serve_forks(self, inherited: Sequence[int]) -> NoReturn:
        """The life of the split-off process. It ends when the judge does."""
        try:
            for descriptor in inherited:
                os.close(descriptor)
            self._confinement.adopt_orphans()
            first = True
            while (request := socket.recv_fds(self._control, 1, 1))[0]:
                code = 0
                if request[0] == PRELOAD:
                    preload(frames.Reader(self._control).wait_for(0).decode().split())
                else:
                    empty(self._setup.scratch)
                    code = self._fork_until_stopped(request[1][0], prove=first)
                    first = False
                self._control.sendall(NUMBER.pack(code))
        finally:
            try:
                empty(self._setup.scratch)
                shutil.rmtree(self._setup.top)
            finally:
                os._exit(0)

    def _fork_until_stopped(self, descriptor: int, prove: bool) -> int:
        pid = os.fork()
        if pid == 0:
            self._be_child(descriptor, prove)
        os.close(descriptor)
        try:
            self._control.sendall(NUMBER.pack(pid))
            self._control.recv(1)
        finally:
            for kill in (os.killpg, os.kill):
                with contextlib.suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            status = os.waitpid(pid, 0)[1]
            _end_orphans()
        return os.waitstatus_to_exitcode(status)

    def _be_child(self, descriptor: int, prove: bool) -> NoReturn:
        try:
            channel = socket.socket(fileno=descriptor)
            try:
                os.setsid()
                os.chdir(self._setup.scratch)
                child.silence()
                if self._setup.gpu:
                    torch = loaded_torch()
                    (torch.ones(2, 2, device="cuda") @ torch.ones(2, 2, device="cuda")).cpu()
                self._control.close()
                self._confinement.enter()
                if prove:
                    self._confinement.prove()
                if not self._setup.gpu:
                    os.closerange(3, descriptor)
                    os.closerange(descriptor + 1, 1024)
            except Exception as error:
                frames.send(channel, 0, (str(error) or repr(error)).encode())
            else:
                child.serve(channel, self._setup, self._cases)
        finally:
            os._exit(0)

    def start(self) -> tuple[socket.socket, int]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [START], [theirs.fileno()])
        return ours, self._reply()

    def stop(self) -> int:
        self._control.sendall(STOP)
        return self._reply()

    def preload(self, modules: Sequence[str]) -> None:
        self._control.sendall(PRELOAD)
        frames.send(self._control, 0, " ".join(modules).encode())
        self._reply()

    def _reply(self) -> int:
        reply = self._control.recv(NUMBER.size, socket.MSG_WAITALL)
        if len(reply) < NUMBER.size:
            raise GraderFault("the process that starts students' code has died")
        return int(NUMBER.unpack(reply)[0])


class SpawnLauncher:
    """Starts each child cold, where a fork is not safe. Each start imports the libraries again."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def start(self) -> tuple[socket.socket, int]:
        ours, theirs = socket.socketpair()
        context = multiprocessing.get_context("spawn")
        empty(self._setup.scratch)
        self._process = context.Process(target=_cold_child, args=(theirs, self._setup), daemon=True)
        with theirs:
            self._process.start()
        return ours, self._process.pid or 0

    def stop(self) -> int:
        _kill_descendants(self._process.pid)
        self._process.kill()
        self._process.join()
        return self._process.exitcode or 0

    def preload(self, modules: Sequence[str]) -> None:
        """A cold process inherits nothing."""


def _kill_descendants(pid: int | None) -> None:
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()


def _end_orphans() -> None:
    with contextlib.suppress(ChildProcessError):  # None is left.
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_descendants(os.getpid())


def _cold_child(channel: socket.socket, setup: Setup) -> None:
    end_with_parent()
    child.silence()
    cases = collect_cases(setup.tests, setup.tests_folder, setup.outline.dropped)
    warm_up(setup, cases)
    os.chdir(setup.scratch)
    child.serve(channel, setup, {case.spec.name: case for case in cases})
