import pytest

from autograder.authoring.bench import Bench
from autograder.course.bundle import build_bundle
from autograder.course.stubs import without_markers


@pytest.fixture(scope="session")
def attention_bench(course):
    return Bench(build_bundle(course.assignment("attention")))


@pytest.fixture
def judged(attention_bench):
    """judged(code) gives the verdicts, by exercise, of the reference followed by `code`."""
    bundle = attention_bench.bundle

    def judge(code="", replacing=None):
        source = without_markers(bundle.solutions["attention.py"])
        for old, new in (replacing or {}).items():
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        sources = bundle.solutions | {"attention.py": f"{source}\n\n{code}\n"}
        return {v.exercise: v for v in attention_bench.verdicts(sources, bundle.seed)}

    return judge
