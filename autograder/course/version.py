"""The version of a release: a short hash of what it is made from, so that nobody has to set it."""

import hashlib
from dataclasses import replace

from autograder.course.bundle import build_bundle
from autograder.course.files import files_beside_the_work
from autograder.course.model import Assignment
from autograder.course.syntax import bare_code
from autograder.course.translations import translations_in
from autograder.kit.home.folder import digest
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH


def release_version(assignment: Assignment) -> str:
    """The same in every language and format, and on every machine. It runs none of the course."""
    bundle = build_bundle(replace(assignment, language="en"), seed="")
    files = files_beside_the_work(assignment)
    words = [
        sorted(translations_in(p).items()) for p in sorted(assignment.solutions_dir.glob("*.po"))
    ]
    # What the recorded outputs follow from. Their own last digits depend on the machine.
    code = {file: bare_code(text) for file, text in bundle.solutions.items()}
    mistakes = {key: edit.replacements for key, edit in bundle.mistakes.items()}
    shipped = sorted((p, digest(d)) for p, d in files.items() if p not in (RECORDS_PATH, SPEC_PATH))
    made_from = (
        shipped,
        words,
        bundle.stubs,
        code,
        mistakes,
        bundle.spec,
        bundle.limits,
        bundle.patterns,
    )
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:8]
