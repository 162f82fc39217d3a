"""The process behind an Engine. It forks off the launcher while it is clean, then judges."""

import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from dataclasses import replace
from typing import Any, BinaryIO

from autograder.course.bundle import Bundle
from autograder.errors import CannotConfine, GraderFault, UserError
from autograder.grading.cache import Cache, CacheFolders
from autograder.kit import i18n
from autograder.kit.recording.room import write_files
from autograder.kit.recording.tensors import loaded_torch
from autograder.kit.spec import PUBLIC_SEEDS
from autograder.kit.startup import import_quickly
from autograder.sandbox.setup import OWN_FILES, Setup


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    try:
        setup: Setup = pickle.load(requests)
        if "torch" in setup.outline.modules:
            import_quickly("torch")
        from autograder.grading.grader import Grader

        cases, supervisor = _start(setup, [requests.fileno(), replies.fileno()])
        inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
        # Only after this reply is anything secret sent.
        reply(None)
        bundle, folders = inbox.get()
        of_course, of_submissions = _caches(bundle, setup, folders)
        i18n.use(bundle.spec.catalogue)
        if not cases:  # Plain tests take no seed, so no child need see the secret one.
            bundle = replace(bundle, seed=PUBLIC_SEEDS[0])
        if bundle.spec.has_plain_tests:
            cases += _add_plain_tests(bundle, setup, supervisor)
        grader = Grader(bundle, cases, supervisor, of_course)
        grader.prove()
        # Only now: the proof is about this machine, today.
        grader.record_source.cache = of_submissions
        reply(None)
        while True:
            if (files := inbox.get()) is None:
                grader.fill_cache()
            reply([] if files is None else grader.grade(files))
    except (EOFError, BrokenPipeError):
        pass
    except (UserError, GraderFault) as error:
        reply(error)
    except OSError as error:
        reply(GraderFault(str(error)))
    except Exception:
        reply(GraderFault(traceback.format_exc()))
    os._exit(1)


def _caches(bundle: Bundle, setup: Setup, folders: CacheFolders) -> tuple[Cache, Cache]:
    spec, limits = bundle.spec, bundle.limits
    common = sys.version, bundle.software, spec.outline, spec.doctests, bundle.data_digest
    return (
        Cache(folders.course, bundle.seed, common, limits.seconds, bundle.solutions),
        Cache(folders.submissions, bundle.seed, common, limits, spec.disk_mb, setup.confinement),
    )


def _start(setup: Setup, own_descriptors: list[int]) -> tuple[Any, Any]:
    from autograder.sandbox.collecting import collect_cases
    from autograder.sandbox.launchers import make_launcher
    from autograder.sandbox.supervisor import Supervisor

    if setup.gpu and not (loaded_torch() and loaded_torch().cuda.device_count()):
        raise UserError(
            "course.yaml gives points to this assignment's gpu tests, but this machine has no "
            "CUDA device. Grade on one that has, or set gpu_points to false."
        )
    cases = collect_cases(setup.tests, setup.tests_folder, setup.outline.dropped)
    try:
        by_name = {case.spec.name: case for case in cases}
        supervisor = Supervisor(setup, make_launcher(setup, by_name, own_descriptors))
        supervisor.check()
    except (GraderFault, OSError) as error:
        if setup.confinement == "none":
            raise
        raise CannotConfine(
            f"Student code cannot be confined on this machine ({sys.platform}): {error}.\n"
            "Confinement needs Linux 5.13 or later with Landlock, and libseccomp. Pass "
            "--unconfined to grade anyway: student code can then do whatever you can."
        ) from None
    return cases, supervisor


def _add_plain_tests(bundle: Bundle, setup: Setup, supervisor: Any) -> list[Any]:
    from autograder.grading.plain_cases import plain_cases
    from autograder.kit.plain.shelving import shelved
    from autograder.kit.recording.output import quietly
    from autograder.kit.recording.program import Program
    from autograder.sandbox.hidden import HiddenFiles

    assert setup.room
    hidden = shelved(bundle.hidden_test_files, {})
    loaded, cases = set(sys.modules), plain_cases(bundle)
    supervisor.preload(sorted(sys.modules.keys() - loaded))
    write_files(hidden, setup.room.shelf)
    # Confined code cannot save what pytest compiles, so it is done once here.
    with quietly():
        setup.plain.sitting(Program({}, setup.outline, setup.room))
    supervisor.hidden_files = HiddenFiles(setup.room.shelf, hidden, setup.top / OWN_FILES)
    return cases


def _listen(requests: BinaryIO, inbox: "queue.SimpleQueue[Any]") -> None:
    """End at once when the grader does, even in the middle of a submission."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)
