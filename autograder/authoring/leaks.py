"""Looks for a solution, in any form, among the files of a release."""

import ast
import importlib.util
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping

from autograder.course.bundle import Bundle
from autograder.course.edits import parsed
from autograder.course.schema import TAKEN_FILE_NAMES
from autograder.course.stubs import hidden_code, stub_of
from autograder.kit.spec import is_plain
from autograder.kit.startup import RECORDS_PATH

# A longer solution counts as leaked when this many of its lines stand together.
RUN_OF_LINES = 3
# Shorter code than this, such as `return x`, turns up by chance.
SHORTEST = 14
VALUES = (".numbers.npy", ".exact.npy")
UNREADABLE = (".pyc", ".pyo", ".pyd", ".so", ".pkl", ".pickle", ".gz", ".tgz", ".bz2", ".xz", ".7z")


def find_leaks(bundle: Bundle, files: Mapping[str, bytes]) -> list[str]:
    passages = _passages_by_file(bundle.solutions, bundle.spec.has_plain_tests)
    given = _squeezed("".join(bundle.stubs[bundle.spec.dropped[n]] for n in bundle.spec.given_code))
    passages = {passage: file for passage, file in passages.items() if passage not in given}
    redefinition = re.compile("|".join(_openings(bundle)) or "(?!)", re.MULTILINE)
    leaks = []
    # The kit is the same for every course, so what it shares with a solution is a coincidence.
    own = {path: data for path, data in files.items() if not _is_the_checker(path)}
    for path, data in _unpacked(own):
        text = _text(path, data)
        squeezed = _squeezed(text)
        is_packed = path.endswith(UNREADABLE) and path not in bundle.data
        if is_packed or data.startswith(importlib.util.MAGIC_NUMBER):
            leaks.append(f"{path} is compiled or packed, so it could hide a solution")
        elif source := next((file for p, file in passages.items() if p in squeezed), None):
            leaks.append(f"{path} holds code from the solution in {source}")
        elif (
            path not in bundle.solutions
            and not is_plain(path)
            and (found := redefinition.search(text))
        ):
            leaks.append(f"{path} defines the exercise {found[found.lastindex or 0]}")
    return leaks


def holds_solution_code(text: str, solutions: Mapping[str, str]) -> str | None:
    """The file of a solution of which this plain test holds a passage."""
    squeezed = _squeezed(text)
    return next((f for p, f in _passages_by_file(solutions, True).items() if p in squeezed), None)


def _passages_by_file(solutions: Mapping[str, str], is_imported: bool) -> dict[str, str]:
    """An imported solution has short regions, such as a constant, that a test may well repeat."""
    given = "".join(_squeezed(stub_of(text, file)) for file, text in solutions.items())
    return {
        passage: file
        for file, solution in solutions.items()
        for code in hidden_code(solution)
        if not is_imported or re.search(r"\b(return|yield)\b", code) or code[:1].isspace()
        for passage in _passages(code)
        if not is_imported or passage not in given
    }


def _is_the_checker(path: str) -> bool:
    return path in TAKEN_FILE_NAMES or path.startswith("_kit/") and path.endswith(".py")


def _openings(bundle: Bundle) -> Iterator[str]:
    """A pattern for each exercise's first line. Any script may have a `main` of its own."""
    for name, file in bundle.spec.homes.items():
        node = parsed(bundle.solutions[file]).definitions[name]
        if isinstance(node, ast.ClassDef):
            yield rf"^class ({name})\b"
        elif isinstance(node, ast.FunctionDef) and name != "main":
            yield rf"^def ({name})\b"


def _passages(code: str) -> Iterator[str]:
    lines = [squeezed for line in code.splitlines() if (squeezed := _squeezed(line))]
    for start in range(max(1, len(lines) - RUN_OF_LINES + 1)):
        if len(passage := "".join(lines[start : start + RUN_OF_LINES])) >= SHORTEST:
            yield passage


def _squeezed(text: str) -> str:
    """The text without layout and trailing comments. Code that is commented out still counts."""
    return re.sub(r"(?<=\S)  # .*|[\s#]", "", text)


def _text(path: str, data: bytes) -> str:
    text = data.decode(errors="replace")
    if path.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text.replace("\\n", "\n")


def _unpacked(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    for path, data in files.items():
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                # The recorded values are megabytes of floats, and slow to search.
                names = [
                    n for n in archive.namelist() if path != RECORDS_PATH or not n.endswith(VALUES)
                ]
                yield from _unpacked({f"{path}/{name}": archive.read(name) for name in names})
        else:
            yield path, data
