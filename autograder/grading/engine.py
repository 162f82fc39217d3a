"""A warm grading process for one assignment. Using it imports no library of the course."""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, Self

from autograder.course.bundle import Bundle
from autograder.course.model import BUNDLED, PACKAGE
from autograder.errors import GraderFault, UserError
from autograder.grading.cache import NO_CACHES, CacheFolders
from autograder.grading.engine_folders import EngineFolder
from autograder.grading.results import Answer, ExerciseResult
from autograder.kit.plain.shelving import shelved
from autograder.kit.recording.room import Room, write_files
from autograder.kit.spec import is_plain
from autograder.sandbox.disk import LEAST_BYTES
from autograder.sandbox.setup import OWN_FILES, Mode, Setup

# Student code can read its environment, so tokens and keys are left out of it.
KEPT_VARIABLES = frozenset(
    """PATH LD_LIBRARY_PATH SYSTEMROOT TMP TMPDIR TEMP PYTHONPATH PYTHONHOME PYTHONPLATLIBDIR
    PYTHONUSERBASE PYTHONNOUSERSITE PYTHONPYCACHEPREFIX PYTHONDONTWRITEBYTECODE OPENBLAS_CORETYPE
    CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER CUDA_MODULE_LOADING""".split()
)
FIXED_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONOPTIMIZE": "",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "Agg",
    # Hypothesis then draws the same examples on every run, and sets no deadline.
    "CI": "1",
    # A GPU is counted without starting CUDA, which a fork could not inherit.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
    # Some torch modules create this folder when imported, so it is one that exists.
    "TORCHINDUCTOR_CACHE_DIR": sys.prefix,
}


class Engine:
    """Grades one submission at a time. It starts when first used, and again after a fault.

    Each start proves the machine: the reference solutions must earn full marks there.
    """

    def __init__(
        self,
        bundle: Bundle,
        confinement: Mode = "landlock",
        private: Sequence[Path] = (),
        caches: CacheFolders = NO_CACHES,
    ) -> None:
        """`private` are further folders that student code must not read."""
        self._bundle, self._caches = bundle, caches
        self._process: subprocess.Popen[bytes] | None = None
        courses = (bundle.course_folder, BUNDLED / "solutions", *filter(None, astuple(caches)))
        self._confinement, self._private = confinement, (*courses, *private)
        self._folder: EngineFolder | None = None

    def _new_setup(self) -> Setup:
        bundle, spec, limits = self._bundle, self._bundle.spec, self._bundle.limits
        self._folder = EngineFolder()
        top = self._folder.path
        write_files(bundle.data | shelved(bundle.public_test_files, spec.doctests), Room(top).shelf)
        copied = [*bundle.data.values(), *bundle.tests.values()]
        setup = Setup(
            tests={path: data for path, data in bundle.tests.items() if not is_plain(path)},
            outline=spec.outline,
            bans={name: exercise.banned for name, exercise in spec.exercises.items()},
            seconds=limits.seconds,
            memory_mb=limits.memory_mb,
            output_mb=limits.output_mb,
            gpu=spec.gpu_points,
            confinement=self._confinement,
            private=tuple(path.resolve() for path in (*self._private, top / OWN_FILES)),
            top=top,
            disk_mb=spec.disk_mb,
            disk_bytes=int(spec.disk_mb * 2**20) + sum(len(d) + 2 * LEAST_BYTES for d in copied),
        )
        write_files(bundle.data, setup.tests_folder)
        return setup

    def grade(self, files: Mapping[str, bytes]) -> list[ExerciseResult]:
        """Grades a submission. Raises GraderFault if it cannot, and UserError if none can be."""
        try:
            return self._ask(dict(files))
        except GraderFault:
            # The process may have been killed for a reason that has passed.
            return self._ask(dict(files))

    def fill_cache(self) -> None:
        """Runs every known mistake now, for a machine that will grade one submission at a time."""
        self._ask(None)

    def answer(self, files: Mapping[str, bytes]) -> Answer:
        """Like `grade`, but returns a GraderFault, so that the rest of a class can go on."""
        try:
            return self.grade(files)
        except GraderFault as fault:
            return fault

    def _ask(self, files: dict[str, bytes] | None) -> list[ExerciseResult]:
        try:
            if self._process is None:
                self._start_or_give_up()
            self._send(files)
            results: list[ExerciseResult] = self._receive()
            return results
        except BaseException:
            self.close()
            raise

    def _start_or_give_up(self) -> None:
        """Tries twice, then stops the whole run: every other submission would fail the same way."""
        with contextlib.suppress(GraderFault):
            return self._start()
        self.close()
        try:
            self._start()
        except GraderFault as fault:
            raise UserError(f"Grading cannot start on this machine: {fault}") from None

    def _start(self) -> None:
        variables = {k: v for k, v in os.environ.items() if k.upper() in KEPT_VARIABLES}
        setup = self._new_setup()
        variables |= FIXED_VARIABLES | {"TMPDIR": str(setup.top / OWN_FILES)}
        if not setup.gpu:
            variables["CUDA_VISIBLE_DEVICES"] = ""
        # The same copy of the package as ours, and never a module from the current folder.
        start = (
            f"import sys; sys.path.append({str(PACKAGE.parent)!r}); "
            "from autograder.grading.judge_process import main; main()"
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=variables,
        )
        self._send(setup)
        self._receive()
        self._send((self._bundle, self._caches))
        self._receive()

    def _send(self, message: object) -> None:
        assert self._process and self._process.stdin
        # If the process has ended, its last reply says why.
        with contextlib.suppress(OSError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process and self._process.stdout
        try:
            reply = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise GraderFault("the grading process died") from None
        if isinstance(reply, (UserError, GraderFault)):
            raise reply
        return reply

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()
        if self._folder:
            self._folder.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
