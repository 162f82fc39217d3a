"""Builds the files that students get in any format, unless the release would be unsound."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.authoring.generated import recorded_outputs
from autograder.authoring.leaks import find_leaks
from autograder.authoring.prose import translate_file
from autograder.authoring.texts import spoken_texts, stays_as_written
from autograder.course.bundle import build_bundle
from autograder.course.files import HANDOUT, files_beside_the_work, files_under
from autograder.course.handouts import handout_of
from autograder.course.model import PACKAGE, Assignment, Course, load_course
from autograder.course.version import release_version
from autograder.errors import UserError
from autograder.grading.clues import clues_for
from autograder.kit import i18n
from autograder.kit.home.folder import GIVEN_FILES, STUBS
from autograder.kit.locating.clues import CLUES_PATH, pack_clues
from autograder.kit.plan import PLAN_PATH, Lesson, pack_plan
from autograder.kit.release import pack_spec
from autograder.kit.spec import PUBLIC_SEEDS, AssignmentSpec
from autograder.kit.startup import (
    OLDEST_PACKAGES,
    OLDEST_TORCH_ON_WINDOWS,
    RECORDS_PATH,
    SPEC_PATH,
    needed_packages,
)
from autograder.releases.guide import guided
from autograder.releases.handout_pages import with_pages
from autograder.releases.lessons import lessons_of

# What each format takes as it is.
FILES = Path(__file__).with_name("files")


@dataclass(frozen=True)
class Contents:
    """What a release and a workspace both take of an assignment."""

    # The handout, stubs, tests and labs, by path.
    files: dict[str, bytes]
    spec: AssignmentSpec
    lessons: list[Lesson]


def build_release(assignment: Assignment) -> dict[str, bytes]:
    """The files of a release, by path. It switches messages to the assignment's language."""
    course, kit = load_course(assignment.course_path), _class_kit(assignment)
    return _for_a_class(course, assignment, checked_contents(course, assignment, kit)) | kit


def build_secret_release(assignment: Assignment) -> dict[str, bytes]:
    """A release for staff, with the secret seed, and the hidden tests in hidden/."""
    course, kit = load_course(assignment.course_path), _class_kit(assignment)
    bench = Bench(build_bundle(assignment))
    bench.public_tests += [test for test in bench.tests if test.hidden]
    files = _assemble(assignment, bench, [bench.bundle.seed], kit)
    contents = Contents(files, spec_in(files), lessons_of(course, assignment))
    return _for_a_class(course, assignment, contents) | kit | bench.bundle.tests


def checked_contents(course: Course, assignment: Assignment, kit: Mapping[str, bytes]) -> Contents:
    """`kit` is the one that the files will run with."""
    bench = Bench(build_bundle(assignment, seed=PUBLIC_SEEDS[0]))
    faults = bench.basic_faults(PUBLIC_SEEDS[0])
    files = {} if faults else _assemble(assignment, bench, PUBLIC_SEEDS, kit)
    lessons = lessons_of(course, assignment)
    shipped = {**files, PLAN_PATH: pack_plan(lessons)}
    if faults := faults or find_leaks(bench.bundle, shipped):
        raise UserError("\n".join([f"{assignment.name} was not released.", *faults]))
    return Contents(files, spec_in(files), lessons)


def spec_in(files: Mapping[str, bytes]) -> AssignmentSpec:
    return AssignmentSpec.from_dict(json.loads(files[SPEC_PATH])["spec"])


def kit_files() -> dict[str, bytes]:
    return {f"_kit/{path}": data for path, data in files_under(PACKAGE / "kit").items()}


def requirements(libraries: Mapping[str, list[str]]) -> bytes:
    needed = needed_packages({**libraries})
    lines = [f"{name}>={oldest}" for name, oldest in OLDEST_PACKAGES.items() if name in needed]
    lines += [f'torch>={OLDEST_TORCH_ON_WINDOWS}; sys_platform == "win32"'] * ("torch" in needed)
    lines += [library for library in libraries if library not in OLDEST_PACKAGES]
    return "".join(f"{line}\n" for line in lines).encode()


def _class_kit(assignment: Assignment) -> dict[str, bytes]:
    has_plain_tests = any(each.tests for each in (*assignment.exercises, *assignment.dropped))
    unused = ("_kit/alone/", *["_kit/plain/"] * (not has_plain_tests))
    return {path: data for path, data in kit_files().items() if not path.startswith(unused)}


def _for_a_class(course: Course, assignment: Assignment, contents: Contents) -> dict[str, bytes]:
    files = contents.files
    given = [file for file in assignment.released_files if file not in assignment.student_files]
    added = {
        HANDOUT: guided(course, assignment, contents.spec, files).encode(),
        PLAN_PATH: pack_plan(contents.lessons),
        "requirements.txt": requirements(contents.spec.libraries),
        **{f"{GIVEN_FILES}/{file}": files[file] for file in given},
        **{f"{STUBS}/{file}": files[file] for file in assignment.student_files},
    }
    return with_pages(files | added, assignment.language) | files_under(FILES / "folder")


def _assemble(
    assignment: Assignment, bench: Bench, seeds: Sequence[str], kit: Mapping[str, bytes]
) -> dict[str, bytes]:
    bundle = bench.bundle
    i18n.use(bundle.spec.catalogue)
    files = files_beside_the_work(assignment)
    if assignment.dropped and HANDOUT in files:
        files[HANDOUT] = handout_of(assignment).encode()
    # The tests that were just checked, even if someone has saved a new version since.
    files |= bundle.public_test_files
    files |= {file: stub.encode() for file, stub in bench.stubs.items()}
    files = {
        path: data if stays_as_written(path, bundle) else translate_file(path, data, i18n._)
        for path, data in files.items()
    }
    files[RECORDS_PATH] = recorded_outputs(bench, assignment.exercises_dir, seeds)
    clues = {name: clues_for(bundle, name, bench.cases, seeds[0]) for name in bundle.spec.exercises}
    files[CLUES_PATH] = pack_clues(clues)
    # The translations of what is not shipped stay behind with it.
    texts = (
        spoken_texts({**files, **kit}, bundle, bench.public_tests) if bundle.spec.catalogue else ()
    )
    catalogue = {text: i18n._(text) for text, _owner in texts if text in bundle.spec.catalogue}
    memory, output = bundle.limits.memory_mb, bundle.limits.output_mb
    spec = replace(bundle.spec, catalogue=catalogue, memory_mb=memory, output_mb=output)
    spec = replace(spec, version=release_version(assignment))
    return files | {SPEC_PATH: pack_spec(spec, bench.public_tests)}
