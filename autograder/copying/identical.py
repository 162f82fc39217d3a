"""Files that are the same, and hardly by chance. It is quick enough for every run of `grade`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from autograder.copying.work import ClassFiles, OwnWork, comment_in, rare, read_work
from autograder.gradebook.model import StudentResult

# Two people may well write the same three lines under "subtract the maximum".
MANY_LINES, MANY_LETTERS = 12, 25


def identical_work(
    results: Sequence[StudentResult], files: ClassFiles, stubs: Mapping[str, str]
) -> list[tuple[str, ...]]:
    """The groups of students who have the same file. A team's first member stands for it."""
    works = read_work(results, files, stubs)
    groups = [*dict.fromkeys(group for _file, group in identical_files(works, stubs))]
    largest = (g for g in groups if not any(set(g) < set(other) for other in groups))
    return [tuple(works[index].result.student for index in group) for group in largest]


def identical_files(
    works: Sequence[OwnWork], stubs: Mapping[str, str]
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each file that a few have line for line, if it holds a rare comment or many rare lines."""
    given = {line.strip() for stub in stubs.values() for line in stub.split("\n")}
    own = [_own_lines(work, given) for work in works]
    rare_lines = rare([[line for lines in files.values() for line in lines] for files in own])
    rare_comments = rare([work.comments for work in works])
    for (file, lines), group in rare([files.items() for files in own]).items():
        # Lines that many outside the group have too are just the usual way to write it.
        telling = {line for line in lines if 0 < len(rare_lines.get(line, ())) <= 2 * len(group)}
        said = "".join(rare_comments.keys() & map(comment_in, telling))
        is_long = len(lines) >= MANY_LINES or len(said.encode()) >= MANY_LETTERS
        if said and is_long or len(telling) >= MANY_LINES:
            yield file, group


def _own_lines(work: OwnWork, given: set[str]) -> dict[str, tuple[str, ...]]:
    by_file: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for part, lines in work.parts.items():
        stripped = map(str.strip, lines.values())
        by_file[part.file] += tuple(line for line in stripped if line not in given)
    return by_file
