"""Makes a stub from a solution: each marked region becomes `raise NotImplementedError`."""

import re

from autograder.errors import UserError
from autograder.kit.recording.statements import line_below

STUB = "raise NotImplementedError"
REGION = re.compile(
    r"^(?P<indent>[ \t]*)### BEGIN SOLUTION[ \t]*\n(?P<code>.*?)^[ \t]*### END SOLUTION[ \t]*$\n?",
    re.MULTILINE | re.DOTALL,
)
# Any spelling that looks like a marker, so that a mistyped one cannot release a solution.
MARKER = re.compile(r"^[ \t]*#+\s*(BEGIN|END)[\s_-]*SOLUTION", re.MULTILINE | re.IGNORECASE)


def stub_of(solution: str, file: str) -> str:
    def replace(region: re.Match[str]) -> str:
        if MARKER.search(region["code"]):
            return region[0]
        return f"{region['indent']}{STUB}\n" if region["indent"] else ""

    stub = REGION.sub(replace, solution)
    if MARKER.search(stub):
        whole = [r for r in REGION.finditer(solution) if not MARKER.search(r["code"])]
        starts = (marker.start() for marker in MARKER.finditer(solution))
        first = next(at for at in starts if not any(r.start() <= at < r.end() for r in whole))
        line = solution.count("\n", 0, first) + 1
        raise UserError(
            f"{file}, line {line}: a solution marker is mistyped or has no partner. Each region is "
            "a line '### BEGIN SOLUTION', the code, and a line '### END SOLUTION'."
        )
    return re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"


def without_markers(solution: str) -> str:
    return REGION.sub(lambda region: region["code"], solution)


def given_below_raise(solution: str, file: str) -> list[str]:
    """The lines that follow a `raise` of the stub, in its block."""
    lines = stub_of(solution, file).split("\n")
    raises = (n for n, line in enumerate(lines, 1) if STUB in line)
    return [below for number in raises if (below := line_below(lines, number))]


def hidden_code(solution: str) -> list[str]:
    return [region["code"] for region in REGION.finditer(solution)]
