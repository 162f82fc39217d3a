"""Builds the files that students get in any format, unless the release would be unsound."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.authoring.generated import recorded_outputs
from autograder.authoring.leaks import find_leaks
from autograder.authoring.prose import translate_file
from autograder.course.bundle import HANDOUT, build_bundle, files_under
from autograder.course.model import PACKAGE, Assignment
from autograder.errors import UserError
from autograder.grading.clues import clues_for
from autograder.kit import i18n
from autograder.kit.home.folder import GIVEN_FILES
from autograder.kit.locating.clues import CLUES_PATH, pack_clues
from autograder.kit.release import pack_spec
from autograder.kit.spec import PUBLIC_SEEDS
from autograder.kit.startup import OLDEST_PACKAGES, OLDEST_TORCH_ON_WINDOWS, RECORDS_PATH, SPEC_PATH
from autograder.releases.guide import LABS_GUIDE, guide

# What each format takes as it is.
FILES = Path(__file__).with_name("files")


def build_release(assignment: Assignment) -> dict[str, bytes]:
    """The files of a release, by path. It switches messages to the assignment's language."""
    bench = Bench(build_bundle(assignment, seed=PUBLIC_SEEDS[0]))
    faults = bench.basic_faults(PUBLIC_SEEDS[0])
    files = {} if faults else _assemble(assignment, bench, PUBLIC_SEEDS)
    if faults := faults or find_leaks(bench.bundle, files):
        raise UserError("\n".join([f"{assignment.name} was not released.", *faults]))
    return files


def build_secret_release(assignment: Assignment) -> dict[str, bytes]:
    """A release for staff, with the secret seed, and the hidden tests in hidden/."""
    bench = Bench(build_bundle(assignment))
    bench.public_tests += [test for test in bench.tests if test.hidden]
    return _assemble(assignment, bench, [bench.bundle.seed]) | bench.bundle.tests


def _assemble(assignment: Assignment, bench: Bench, seeds: Sequence[str]) -> dict[str, bytes]:
    bundle = bench.bundle
    i18n.use(bundle.spec.catalogue)
    files = files_under(assignment.exercises_dir)
    # The tests that were just checked, even if someone has saved a new version since.
    files |= {path: data for path, data in bundle.tests.items() if path.startswith("tests/")}
    folders = {path.partition("/")[0] for path in files}
    shared = files_under(assignment.exercises_dir.parent / "shared")
    files |= {path: data for path, data in shared.items() if path.partition("/")[0] in folders}
    files |= {file: stub.encode() for file, stub in bench.stubs.items()}
    files = {path: translate_file(path, data, i18n._) for path, data in files.items()}
    appendix = guide(bundle.spec, has_labs=LABS_GUIDE in files)
    files[HANDOUT] = (files.get(HANDOUT, b"").rstrip() + b"\n\n" + appendix.encode()).lstrip()
    files[RECORDS_PATH] = recorded_outputs(bench, assignment.exercises_dir, seeds)
    clues = {name: clues_for(bundle, name, bench.cases, seeds[0]) for name in bundle.spec.exercises}
    files[CLUES_PATH] = pack_clues(clues)
    limits = bundle.limits
    spec = replace(bundle.spec, memory_mb=limits.memory_mb, output_mb=limits.output_mb)
    files[SPEC_PATH] = pack_spec(spec, bench.public_tests)
    files |= {f"{GIVEN_FILES}/{file}": files[file] for file in bundle.given_files}
    files |= files_under(FILES / "folder")
    needs = (f"{package}>={oldest}\n" for package, oldest in OLDEST_PACKAGES.items())
    on_windows = f'torch>={OLDEST_TORCH_ON_WINDOWS}; sys_platform == "win32"\n'
    files["requirements.txt"] = "".join([*needs, on_windows]).encode()
    return files | {f"_kit/{path}": data for path, data in files_under(PACKAGE / "kit").items()}
