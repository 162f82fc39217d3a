import ast
from contextlib import ExitStack
from dataclasses import replace

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.schema import Limits
from autograder.course.stubs import without_markers
from autograder.grading.engine import Engine


class Marker:
    """Grades the reference with changes, confined, through one warm engine."""

    def __init__(self, bundle, engine):
        self.bundle, self._engine = bundle, engine
        self.right = {file: without_markers(text) for file, text in bundle.solutions.items()}

    def files(self, *definitions, edits=None):
        """The reference with these whole definitions, and then these texts, replaced."""
        files = dict(self.right)
        for code in definitions:
            name = ast.parse(code).body[0].name
            file = self.bundle.spec.homes[name]
            (old,) = (n for n in ast.parse(files[file]).body if getattr(n, "name", "") == name)
            files[file] = files[file].replace(ast.get_source_segment(files[file], old), code)
        for old, new in (edits or {}).items():
            assert sum(text.count(old) for text in files.values()) == 1, old
            files = {file: text.replace(old, new) for file, text in files.items()}
        return files

    def grade(self, files):
        encoded = {f: text.encode() if isinstance(text, str) else text for f, text in files.items()}
        return Marks((result.name, result) for result in self._engine.grade(encoded))

    def __call__(self, *definitions, edits=None):
        return self.grade(self.files(*definitions, edits=edits))


class Marks(dict):
    @property
    def lost(self):
        """For the exercises that lost points, the share that they kept."""
        return {n: r.score / r.max_score for n, r in self.items() if r.score != r.max_score}


@pytest.fixture(scope="module")
def marker(course):
    """marker("rnn") is the Marker of that assignment."""
    made = {}
    with ExitStack() as stack:

        def of(name):
            if name not in made:
                bundle = replace(build_bundle(course.assignment(name)), limits=Limits(seconds=1))
                made[name] = Marker(bundle, stack.enter_context(Engine(bundle)))
            return made[name]

        yield of


@pytest.fixture
def attention(marker):
    return marker("attention")
