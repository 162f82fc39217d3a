"""The faulty line and the share of a slip at home: in pytest, in Korean and as the last hint."""

import json
import re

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
