"""Makes a stub from a solution: each marked region becomes `raise NotImplementedError`."""

import re

from autograder.errors import UserError
from autograder.kit.recording.statements import line_below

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
        return f"{region['indent']}raise NotImplementedError\n" if region["indent"] else ""

    stub = REGION.sub(replace, solution)
    if MARKER.search(stub):
        raise UserError(
            f"{file}: a solution marker is mistyped or has no partner. Each region is a line "
            "'### BEGIN SOLUTION', the code, and a line '### END SOLUTION'."
        )
    return re.sub(r"\n{4,}", "\n\n\n", stub).rstrip() + "\n"


def without_markers(solution: str) -> str:
    return REGION.sub(lambda region: region["code"], solution)


def given_below_raise(solution: str, file: str) -> list[str]:
    """The lines that follow a `raise` of the stub, in its block."""
    lines = stub_of(solution, file).split("\n")
    raises = (n for n, line in enumerate(lines, 1) if "raise NotImplementedError" in line)
    return [below for number in raises if (below := line_below(lines, number))]


def hidden_code(solution: str) -> list[str]:
    return [region["code"] for region in REGION.finditer(solution)]
