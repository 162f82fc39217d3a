"""A notebook's test sees the variables as they were at its place, though later cells change them.

A comment in the file marks that place.
"""

import contextlib
import copy
import re
from collections.abc import Mapping
from typing import Any

MARK = "# Tested here: "
MARK_LINE = re.compile(rf"^{MARK}(\S+)")


def marks_in(lines: list[str]) -> dict[str, int]:
    """The line of each mark, by the id of its test."""
    found = ((MARK_LINE.match(line), number) for number, line in enumerate(lines, 1))
    return {mark[1]: number for mark, number in found if mark}


def copied(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Functions, classes and modules stay themselves."""
    found = {name: value for name, value in variables.items() if not name.startswith("__")}
    memo: dict[int, Any] = {}
    for name, value in found.items():
        with contextlib.suppress(Exception):  # Such as a module, or an open file.
            found[name] = copy.deepcopy(value, memo)
    return found
