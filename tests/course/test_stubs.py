import pytest

from autograder.course.stubs import stub_of
from autograder.errors import UserError

SOLUTION = """\
### BEGIN SOLUTION
def _helper(): ...
### END SOLUTION
def f(x):
    ### BEGIN SOLUTION
    return x + 1
    ### END SOLUTION
"""


def test_regions_become_raises_and_helpers_go():
    assert stub_of(SOLUTION, "f.py") == "def f(x):\n    raise NotImplementedError\n"


@pytest.mark.parametrize("marker", ["### BEGIN SOLUTION", "### END SOLUTION"])
@pytest.mark.parametrize("mistype", [str.lower, lambda m: m[1:], lambda m: "", lambda m: m + "S"])
def test_a_mistyped_marker_releases_nothing(marker, mistype):
    with pytest.raises(UserError, match="marker"):
        stub_of(SOLUTION.replace(marker, mistype(marker), 1), "f.py")
