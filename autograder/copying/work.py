"""What each student wrote themselves, and how rare a thing is in their class.

Files are read line by line and never parsed, so one with a syntax error is compared like any other.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from autograder.course.bundle import read_solutions
from autograder.course.model import Assignment
from autograder.course.stubs import STUB, stub_of
from autograder.gradebook.model import StudentResult
from autograder.kit.recording.statements import source_text

Trait = TypeVar("Trait", bound=Hashable)
# By student, then by the file's name.
ClassFiles = Mapping[str, Mapping[str, bytes]]

MOST_BYTES = 100_000
LONGEST_LINE = 300
MOST_HOLDERS = 100
# In UTF-8, where a Korean syllable counts as three letters.
SHORTEST_COMMENT = 10
_COMMENT_OR_DOCSTRING = re.compile(r"""(#[^\n]*)|[rR]?("{3}|'{3}).*?\2""", re.DOTALL)
_DEFINITION = re.compile(r"(\s*)(def|class) +(\w+)")
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*'|"[^"]*")*#(.*)""")


class FilePart(NamedTuple):
    file: str
    # Empty for what lies outside the exercises, such as the student's own helpers.
    exercise: str


@dataclass(frozen=True)
class OwnWork:
    """One student's or one team's lines by number, without docstrings and given definitions."""

    result: StudentResult
    parts: dict[FilePart, dict[int, str]]
    # The words of each comment of their own, and where it stands.
    comments: dict[str, FilePart]


def stubs_of(assignment: Assignment) -> dict[str, str]:
    solutions = read_solutions(assignment)
    return {file: stub_of(solutions[file], file) for file in assignment.released_files}


def read_work(
    results: Sequence[StudentResult], files: ClassFiles, stubs: Mapping[str, str]
) -> list[OwnWork]:
    """The work of everyone who has started. A team's first member stands for it."""
    given = {file: _given_definitions(stub) for file, stub in stubs.items()}
    is_given = _given_comments("\n".join(stubs.values()))
    found: dict[tuple[str, str], OwnWork] = {}
    for result in results:
        owner = (result.team, "") if result.team else ("", result.student)
        if owner not in found and (parts := _parts(result, files.get(result.student, {}), given)):
            said = {comment_in(line): part for part in parts for line in parts[part].values()}
            own = {text: part for text, part in said.items() if not is_given(text)}
            found[owner] = OwnWork(result, parts, own)
    return list(found.values())


def rare(traits: Sequence[Iterable[Trait]]) -> dict[Trait, tuple[int, ...]]:
    """Who has each trait that some share, but no more than a third of the class. Two always may."""
    holders = defaultdict(list)
    for student, own in enumerate(traits):
        for trait in dict.fromkeys(own):
            holders[trait].append(student)
    most = min(max(2, len(traits) // 3), MOST_HOLDERS)
    return {trait: tuple(who) for trait, who in holders.items() if 2 <= len(who) <= most}


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def comment_in(line: str) -> str:
    """The words of the line's comment, if it is long enough to tell anything."""
    found = _COMMENT.match(line) if "#" in line else None
    said = _words(found[1]) if found else ""
    return said if len(said.encode()) >= SHORTEST_COMMENT else ""


def _parts(
    result: StudentResult, files: Mapping[str, bytes], given: Mapping[str, set[tuple[str, str]]]
) -> dict[FilePart, dict[int, str]]:
    exercises = {FilePart(e.file, e.name) for e in result.exercises}
    unstarted = {FilePart(e.file, e.name) for e in result.exercises if e.status.is_unfinished}
    parts: dict[FilePart, dict[int, str]] = defaultdict(dict)
    for file in sorted({part.file for part in exercises - unstarted} & files.keys() & given.keys()):
        for place, number, line in lines_of(source_text(files[file][:MOST_BYTES])):
            part = FilePart(file, place[0])
            if place not in given[file] and part not in unstarted:
                parts[part if part in exercises else FilePart(file, "")][number] = line
    return dict(parts)


def _given_comments(stubs: str) -> Callable[[str], bool]:
    """Tells a quotation of the stubs, and one of their comments as another release worded it."""
    text, comments = _words(stubs), {comment_in(line) for line in stubs.split("\n")}
    vocabularies = [set(comment.split()) for comment in comments]

    def is_given(comment: str) -> bool:
        own = set(comment.split())
        return comment in text or any(len(own & other) > len(own) / 2 for other in vocabularies)

    return is_given


def _given_definitions(stub: str) -> set[tuple[str, str]]:
    """Left out by name, since an older release may have had other code in them."""
    lines = list(lines_of(stub))
    to_fill_in = {place for place, _number, line in lines if STUB in line}
    return {place for place, _number, _line in lines if place[0]} - to_fill_in


def lines_of(text: str) -> Iterator[tuple[tuple[str, str], int, str]]:
    """Each line of code or comment, after the definition and the method that hold it."""
    text = _COMMENT_OR_DOCSTRING.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    place, is_in_class = ("", ""), False
    for number, whole in enumerate(text.split("\n"), 1):
        if not (line := whole[:LONGEST_LINE].rstrip()):
            continue
        definition = _DEFINITION.match(line)
        if definition and not definition[1]:
            place, is_in_class = (definition[3], ""), definition[2] == "class"
        elif definition and is_in_class:
            place = (place[0], definition[3])
        elif line[0] not in " \t#)]}":
            place, is_in_class = ("", ""), False
        yield ("", "") if line[0] == "#" else place, number, line
