import pytest
from intake_samples import make_assignment


@pytest.fixture(scope="session")
def small_assignment(tmp_path_factory):
    return make_assignment(tmp_path_factory.mktemp("course"))
