"""The faulty line and the share of a slip at home: in pytest, in Korean and as the last hint."""

import json
import re

import pytest

WRONG_SIGN = {"powers / powers.sum": "powers - powers.sum"}


def test_pytest_shows_the_line_the_share_and_a_call_to_paste(desk):
    desk.solve("attention.py", WRONG_SIGN)
    screen = desk.pytest("softmax").stdout
    assert re.search(
        r"Look at line (\d+) of attention.py:\n    \1   return powers - powers", screen
    )
    assert desk.points(screen)["softmax"] == "3 / 5 failed"
    assert "powers / powers" not in screen
    call, expected = re.search(r"shows it:\n    (.*)\n.*\n    (.*)", screen).groups()
    paste = f"from attention import *; print({call}.tolist() == {expected})"
    assert desk.python("-c", paste).stdout == "False\n"


def test_a_crash_is_explained_in_korean(new_desk):
    desk = new_desk("ko")
    desk.solve("attention.py", {"D // n_heads": "D / n_heads"})
    screen = desk.pytest("split_heads").stdout
    assert "정수를 얻으려면 //" in screen and "행을 보세요" in screen


def test_the_repair_is_the_last_hint_only_where_the_course_allows_it(desk):
    desk.solve("attention.py", WRONG_SIGN)
    assert "powers / powers" not in desk.check("hint", "softmax", "9").stdout
    path = desk.folder / "tests/expected.spec.json"
    description = json.loads(path.read_bytes())
    description["spec"]["reveals_repairs"] = True
    path.write_text(json.dumps(description))
    assert "powers / powers" not in desk.check("hint", "softmax", "2").stdout
    assert "try this:\n    return powers / powers.sum" in desk.check("hint", "softmax", "9").stdout


MEASURED_PYTEST = """
import resource, psutil, pytest, torch
before = psutil.Process().memory_info()
resource.setrlimit(resource.RLIMIT_DATA, (before.data + 2**30,) * 2)  # In case it does run away.
pytest.main(["sinusoidal_encoding"])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**10 - before.rss // 2**20)
"""


@pytest.mark.parametrize(
    "loop",
    [
        pytest.param("for _ in range(3): rows.append(row)", id="a list in itself"),
        pytest.param("for _ in range(40): rows = rows + [row]", id="a list that doubles"),
    ],
)
def test_no_change_that_is_tried_fills_the_memory(desk, loop):
    (desk.folder / "positional.py").write_text(
        "import numpy as np, torch\n"
        "def sinusoidal_encoding(n_positions, d_model, device=None):\n"
        f"    rows, row = [], np.ones(d_model)\n    {loop}\n"
        "    return torch.tensor(np.stack(rows))\n"
    )
    *screen, megabytes = desk.python("-c", MEASURED_PYTEST).stdout.splitlines()
    assert "Looking for the faulty line..." in screen and int(megabytes) < 300
