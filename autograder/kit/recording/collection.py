"""The pytest hooks that declare our marks and fixtures. They run at home and in grading alike."""

import pytest

from .ranges import CORNERS, DRAWN, Ranges

MARKS = (
    "exercise(name): the exercise that these tests check",
    "example: the docstring's worked example; earns no points by itself",
    "no_points: must pass, but earns no points by itself",
    "edge: a corner of the contract; such tests share a small part of the points",
    "ranges(name=(low, high), ...): a family of inputs; one test draws some, one runs the corners",
    "gpu: needs a real CUDA device",
)


def pytest_configure(config: pytest.Config) -> None:
    for mark in MARKS:
        config.addinivalue_line("markers", mark)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "device" in metafunc.fixturenames and metafunc.definition.get_closest_marker("exercise"):
        on_cuda = pytest.param("cuda", id="on_cuda", marks=pytest.mark.gpu)
        metafunc.parametrize("device", ["simulated", on_cuda])
    if mark := metafunc.definition.get_closest_marker("ranges"):
        try:
            names = list(Ranges.of_mark(*mark.args, **mark.kwargs).spans)
        except ValueError as error:
            pytest.fail(f"{metafunc.definition.nodeid}: in ranges, {error}.", pytrace=False)
        # run_case() supplies the values. These say which of the two tests it is.
        drawn = pytest.param(*[DRAWN] * len(names), id=DRAWN)
        corners = pytest.param(*[CORNERS] * len(names), id=CORNERS, marks=pytest.mark.edge)
        metafunc.parametrize(names, [drawn, corners])


# run_case() supplies the real ones, so that a test runs in the same way with or without pytest.
@pytest.fixture
def student() -> None:
    """Your code: student.name(...) calls the exercise of that name."""


@pytest.fixture
def rng() -> None:
    """Seeded random inputs."""


@pytest.fixture
def reference() -> None:
    """Compares results with the recorded outputs of the reference solution."""
