import pytest

from autograder.course.translations import use_language
from autograder.kit import i18n


@pytest.fixture
def built_once(release_files):
    """Does what build_release does, with files that all tests share."""

    def build(assignment):
        files = release_files(assignment.name, assignment.language)
        use_language(assignment)
        return files

    yield build
    i18n.use({})
