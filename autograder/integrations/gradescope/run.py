"""Grades the one submission in Gradescope's container. run_autograder starts it."""

import os
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autograder.course.bundle import Bundle, build_bundle
from autograder.course.deadlines import LatePolicy
from autograder.course.model import Assignment, load_course
from autograder.course.translations import use_language
from autograder.errors import UserError
from autograder.gradebook.building import result_of
from autograder.gradebook.policy import Decision, Terms, apply_policy
from autograder.grading.cache import CacheFolders, cache_folders
from autograder.grading.engine import Engine
from autograder.grading.results import ExerciseResult
from autograder.integrations.gradescope.formats import SETTINGS, Metadata, Settings, results_json
from autograder.integrations.remarks import doubts
from autograder.sandbox.setup import Mode
from autograder.submissions import read_submission

# What is left of the container's 768 MB. Past that, the kernel could kill the grader itself.
STUDENT_MEMORY_MB = 256


def _open(source: Path) -> tuple[Assignment, Bundle]:
    settings = Settings.model_validate_json((source / SETTINGS).read_bytes())
    course = load_course(source / "course", settings.language)
    assignment = course.assignment(settings.assignment)
    use_language(assignment)
    bundle = build_bundle(assignment, settings.seed)
    memory = {"memory_mb": min(bundle.limits.memory_mb, STUDENT_MEMORY_MB)}
    return assignment, replace(bundle, limits=bundle.limits.model_copy(update=memory))


def prepare(source: Path) -> None:
    """Puts the known mistakes' records into the image. Only the course's own code runs."""
    assignment, bundle = _open(source)
    with Engine(bundle, "none", caches=cache_folders(assignment)) as engine:
        engine.fill_cache()


def main(root: Path) -> None:
    started = time.monotonic()
    assignment, bundle = _open(root / "source")
    sent = read_submission(root / "submission", assignment)
    exercises, mode = _grade(bundle, sent.files, root, cache_folders(assignment))
    # Nothing is held here: the student is told of a doubt, and can submit again.
    result = result_of(assignment, replace(sent, problems=()), exercises)
    result = apply_policy(result, assignment, _terms(root, assignment))
    draft = root / "results" / "results.json.new"
    draft.write_bytes(results_json(result, doubts(sent), time.monotonic() - started, mode))
    draft.replace(draft.with_name("results.json"))


def _grade(
    bundle: Bundle, files: Mapping[str, bytes], root: Path, caches: CacheFolders
) -> tuple[list[ExerciseResult], Mode]:
    private = [root / "source", root / "results", root / "submission"]
    try:
        with Engine(bundle, "landlock", private, caches) as engine:
            return engine.grade(files), "landlock"
    except UserError as error:
        if os.geteuid() != 0:
            raise
        print(f"{str(error).splitlines()[0]}\nTrying again without Landlock, as the user nobody.")
    for folder in (root, *private):
        os.chown(folder, 0, 0)
        folder.chmod(0o700)
    with Engine(bundle, "user", private, caches) as engine:
        return engine.grade(files), "user"


def _terms(root: Path, assignment: Assignment) -> Terms | None:
    if assignment.late == LatePolicy():
        return None
    metadata = Metadata.model_validate_json((root / "submission_metadata.json").read_bytes())
    # Not the clock: a regrade runs long after the submission.
    return Terms(Decision(), metadata.due or assignment.due, metadata.created_at)


if __name__ == "__main__":
    (prepare if sys.argv[1] == "--prepare" else main)(Path(sys.argv[-1]))
