"""Model-written answers, right and wrong. Their writers saw the handouts and stubs alone."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent
BATCHES = ("first", "second", "third", "fourth")


@dataclass(frozen=True)
class WrongAnswer:
    title: str
    exercise: str
    kind: str
    files: dict[str, str]
    file: str
    # For each bug, the lines that count as pointing at it.
    bugs: list[set[int]]


def answered(batch: str) -> list[str]:
    """The assignments that a batch has answers for."""
    return sorted(path.stem for path in (FOLDER / batch).glob("*.yaml"))


def right_answer(batch: str, assignment: str) -> dict[str, str]:
    return _read(batch, assignment)["right"]


def wrong_answers(batch: str, assignment: str) -> Iterator[WrongAnswer]:
    written = _read(batch, assignment)
    for number, entry in enumerate(written["wrong"]):
        file, right = entry["file"], written["right"][entry["file"]]
        edits = [(at := right.index(b["old"]), at + len(b["old"]), b["new"]) for b in entry["bugs"]]
        text, bugs = with_bugs(right, edits)
        title = f"{assignment} {number}: {entry['what']}"
        files = written["right"] | {file: text}
        yield WrongAnswer(title, entry["exercise"], entry["kind"], files, file, bugs)


def with_bugs(right: str, edits: list[tuple[int, int, str]]) -> tuple[str, list[set[int]]]:
    """Makes the edits. Each is at the statements that it changes, or beside one that it removes."""
    text, places = right, []
    for start, end, new in sorted(edits):
        growth = len(text) - len(right)
        text = text[: start + growth] + new + text[end + growth :]
        old_lines = set(right[right.rfind("\n", 0, start) + 1 : right.find("\n", end)].split("\n"))
        places.append((start + growth, start + growth + len(new), old_lines))
    heads = sorted(_heads(text))
    bugs = []
    for start, end, old_lines in places:
        first, last = (text.count("\n", 0, at) + 1 for at in (start, end))
        lines = enumerate(text.split("\n")[first - 1 : last], first)
        changed = {n for n, line in lines if line not in old_lines and line.strip(" ") != "pass"}
        own = [head for head in heads if changed & set(range(head[0], head[1] + 1))]
        if not own:
            own = [head for head in heads if head[1] < first][-1:]
            own += [head for head in heads if first <= head[1] and head[0] <= last]
            own += [head for head in heads if head[0] > last][:1]
        bugs.append({line for low, high in own for line in range(low, high + 1)})
    return text, bugs


def _heads(text: str) -> Iterator[tuple[int, int]]:
    """The first and last line of each statement, without the block below it."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            yield node.lineno, max(node.lineno, body[0].lineno - 1) if body else node.end_lineno


def _read(batch: str, assignment: str) -> dict:
    return yaml.load((FOLDER / batch / f"{assignment}.yaml").read_bytes(), yaml.CSafeLoader)
