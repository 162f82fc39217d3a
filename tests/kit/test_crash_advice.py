import pytest

from autograder.kit.explaining.crashes import crash_advice
from autograder.kit.explaining.stops import describe_stop
from autograder.kit.records import Stop
from autograder.kit.statuses import StopKind


@pytest.mark.parametrize(
    "line", ["'a' * 'b'", "(1, 2) + [3]", "[].push(1)", "list()['a']", "[] + 1"]
)
def test_ordinary_python_gets_no_advice_about_tensors(line):
    with pytest.raises((TypeError, AttributeError)) as raised:
        eval(line)
    stop = Stop(StopKind.ERROR, raised.typename, str(raised.value), source=line)
    assert "Check the type of each" in crash_advice(stop)


@pytest.mark.parametrize("line", ['raise IndexError("k")', "if k > n: raise IndexError"])
def test_an_exception_raised_on_purpose_is_not_explained_as_an_accident(line):
    assert "Your own code raises" in crash_advice(Stop(StopKind.ERROR, "IndexError", source=line))
    accident = Stop(StopKind.ERROR, "IndexError", source="return raised[k]")
    assert "past the end" in crash_advice(accident)


def test_an_accident_on_a_line_with_raise_keeps_its_own_advice():
    stop = Stop(StopKind.ERROR, "IndexError", source="if xs[k] < 0: raise ValueError")
    assert "past the end" in crash_advice(stop)


@pytest.mark.parametrize("line, times", [(3, 0), (9, 1)])
def test_the_caller_is_shown_only_if_it_is_another_line(line, times):
    place = {"kind": StopKind.ERROR, "error": "ZeroDivisionError", "file": "a.py", "source": "x"}
    stop = Stop(**place, line=3, caller=Stop(**place, line=line))
    assert "\n".join(describe_stop(stop, "f", "f()")).count("got there from") == times
