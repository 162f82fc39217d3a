import pytest

from autograder.kit.explaining.crashes import crash_advice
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
