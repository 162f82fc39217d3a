"""The process that runs one submission. Nothing that it sends is believed."""

import io
import os
import pickle
import socket
import sys
import warnings
from collections.abc import Mapping
from typing import Any, NoReturn

from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.program import Program, Unavailable
from autograder.kit.records import Record, Stop, encode
from autograder.kit.statuses import StopKind
from autograder.sandbox import frames
from autograder.sandbox.setup import Setup
from autograder.sandbox.steps import ImportFile, Plan, RunTest

# Exit codes for what cannot be sent as a record.
CHANNEL_CLOSED = 86
OUT_OF_MEMORY = 87


class _Drain(io.RawIOBase):
    """Throws prints away, and objects to a flood."""

    def __init__(self, limit_mb: float) -> None:
        self.left = self.limit = limit_mb * 2**20
        self.stop = Stop(StopKind.OUTPUT, text=f"{limit_mb:g}")

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.left -= len(data)
        if self.left < 0:
            raise Unavailable(self.stop)
        return len(data)


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def serve(channel: socket.socket, setup: Setup, cases: Mapping[str, Case]) -> NoReturn:
    """Answers one plan, then ends the process without waiting for threads or exit handlers."""
    code, end = 1, os._exit  # The student's code may replace it.
    try:
        _answer(channel, setup, cases)
        code = 0
    except MemoryError:
        code = OUT_OF_MEMORY
    except OSError:
        code = CHANNEL_CLOSED
    finally:
        end(code)


def _answer(channel: socket.socket, setup: Setup, cases: Mapping[str, Case]) -> None:
    frames.send(channel, 0, b"")
    plan: Plan = pickle.loads(frames.Reader(channel).wait_for(0))  # The judge is trusted.
    warnings.simplefilter("ignore")
    program = Program(plan.sources, setup.files, setup.homes, setup.attributes)
    for number, step in enumerate(plan.steps, 1):
        drain = _Drain(setup.output_mb)
        sys.stdout = sys.stderr = io.TextIOWrapper(
            drain,
            encoding="utf-8",
            errors="replace",
            write_through=True,
        )
        match step:
            case ImportFile(file):
                program.load(file)
                record = Record()
            case RunTest(test, exercise):
                record = run_case(cases[test], program, plan.seed, setup.bans[exercise])
        if drain.left < 0:
            record = Record(stop=drain.stop)
        frames.send(channel, number, encode(record))
