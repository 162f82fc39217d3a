"""`verify` lets a wholly untranslated exercise pass as an instructor's own. Ours are not."""

import pytest

from autograder.authoring.bench import Bench
from autograder.authoring.catalogues import translation_faults
from autograder.authoring.texts import assignment_texts
from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, load_course


@pytest.mark.parametrize("name", load_course(BUNDLED).assignments)
def test_every_text_is_translated(course, name):
    assignment = course.assignment(name)
    bench = Bench(build_bundle(assignment))
    texts = assignment_texts(assignment, bench.bundle, bench.tests)
    assert translation_faults(assignment.solutions_dir / "ko.po", texts, set()) == []
