"""The process that runs one submission. Nothing that it sends is believed."""

import itertools
import json
import os
import pickle
import socket
import sys
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from typing import NoReturn

from autograder.kit.locating.finder import locate
from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.output import Drain
from autograder.kit.recording.program import Place, Program
from autograder.kit.records import Entry, Record, encode
from autograder.kit.spec import TestSpec
from autograder.sandbox import frames
from autograder.sandbox.setup import Setup
from autograder.sandbox.steps import BEGINS, ChildPlan, ImportFile, Locate, RunTest

# Exit codes for what cannot be sent as a record.
CHANNEL_CLOSED = 86
OUT_OF_MEMORY = 87
MOST_REMARKS = 100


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
    plan: ChildPlan = pickle.loads(frames.Reader(channel).wait_for(0))  # The judge is trusted.
    warnings.simplefilter("ignore")
    program = Program(plan.work.sources, setup.outline, setup.room)
    program.skipped.update(plan.work.skipped)
    if plan.work.stand_ins:
        program.stand_in(plan.work.stand_ins, plan.work.reference)

    def new_drain() -> Drain:
        drain = Drain(setup.output_mb)
        sys.stdout = sys.stderr = drain.stream
        return drain

    def announce(place: Place) -> None:
        if isinstance(step, ImportFile):
            new_drain()
        if isinstance(step, ImportFile) or not place[1]:
            frames.send(channel, number, BEGINS + "{}:{}".format(*place).encode())

    def case_of(test: str, exercise: str) -> Case:
        spec = TestSpec(test, test, exercise, "", False, False, False, False, is_plain=True)
        return cases[test] if test in cases else setup.plain.case(spec)

    program.announce = announce
    for number, step in enumerate(plan.steps, 1):
        match step:
            case ImportFile(file):
                program.load(file)
                own = (s for place, s in program.skipped.items() if place not in plan.work.skipped)
                record = Record(remarks=[*itertools.islice(own, MOST_REMARKS)])
            case RunTest(test, exercise):
                drain, bans = new_drain(), setup.bans[exercise]
                case = case_of(test, exercise)
                record = run_case(case, program, plan.seed, bans, most_values=plan.most_values)
                if drain.is_flooded:
                    record = Record(stop=drain.stop)
            case Locate(quest):
                location = locate(
                    program, [case_of(t, quest.exercise) for t in quest.expected], quest
                )
                record = Record([Entry("property", json.dumps(asdict(location)))])
        frames.send(channel, number, encode(record))
