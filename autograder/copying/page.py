"""Compares a results folder's students, and writes the page that shows pairs side by side."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from copydetect import compare_files

from autograder.copying.pairs import Evidence, Pair, fingerprint, given_fragments, similar_pairs
from autograder.copying.work import MOST_BYTES, FilePart, OwnWork, comment_in, read_work, stubs_of
from autograder.course.model import Assignment
from autograder.gradebook.model import State, StudentResult
from autograder.gradebook.store import Store, locked, write
from autograder.reports.pages import render
from autograder.reports.wording import called
from autograder.submissions.names import listed, printable

PAGE = "similar.html"
MOST_PRINTED, MOST_SIDE_BY_SIDE, MOST_LINES = 10, 100, 200
# So that one large group cannot crowd out the others.
MOST_PAIRS_EACH = 3
SMALL_CLASS = 10

# A line's number, its text, and how it is marked.
Row = tuple[int, str, str]


def write_similar(
    root: Path, results: Sequence[StudentResult], assignment: Assignment, given: Mapping[str, str]
) -> list[str]:
    """Gives the lines to print. `given` are further texts that everyone was free to use."""
    stubs, store = {**given, **stubs_of(assignment)}, Store(root)
    files = {
        student: {
            file: path.read_bytes()[: MOST_BYTES + 1]
            for file in assignment.student_files
            if (path := store.folder(student) / "submitted" / file).is_file()
        }
        for student in store.results
    }
    works = read_work(results, files, stubs)
    found = similar_pairs(works, stubs)
    pairs, fragments = [*_thinned(found)], given_fragments(stubs)
    heading = f"{len(works)} compared; {len(found)} pair{'s' * (len(found) != 1)} worth a look"
    notes = [*_notes(results, files, works)]
    if repeats := len(found) - len(pairs):
        notes.append(f"{repeats} pairs are left out, as both are in {MOST_PAIRS_EACH} higher ones.")
    rows = [(f"{_who(a)} and {_who(b)}", e.score, [*_reasons(e)]) for a, b, e in pairs]
    sides = [_side_by_side(pair, fragments) for pair in pairs[:MOST_SIDE_BY_SIDE]]
    values = {"heading": heading, "notes": notes, "rows": rows, "sides": sides}
    page = render(PAGE, assignment=assignment, most_lines=MOST_LINES, **values)
    with locked(root):
        write(root / PAGE, page.encode(errors="replace"))

    lines = [f"{assignment.name}: {heading}", ""]
    for who, score, reasons in rows[:MOST_PRINTED]:
        lines += [f"{score:5.0f}  {who}", *(f"       {reason}" for reason in reasons)]
    if len(rows) > MOST_PRINTED:
        lines.append(f"       and {len(rows) - MOST_PRINTED} more on the page")
    if rows:
        lines += ["", "Alike work is a reason to look, and proves nothing. No grade was changed."]
    return [printable(line) for line in (*lines, *notes, f"Page  {root / PAGE}")]


def _thinned(pairs: Sequence[Pair]) -> Iterator[Pair]:
    seen: Counter[str] = Counter()
    for pair in pairs:
        students = [work.result.student for work in pair[:2]]
        if any(seen[student] < MOST_PAIRS_EACH for student in students):
            seen.update(students)
            yield pair


def _notes(
    results: Sequence[StudentResult], files: Mapping[str, Mapping[str, bytes]], works: list[OwnWork]
) -> Iterator[str]:
    if len(works) < SMALL_CLASS:
        yield "In so small a class, the usual way to write an answer can look rare."
    compared = {work.result.team or work.result.student for work in works}
    sent = (result for result in results if result.submission and result.state != State.ABSENT)
    if left := [r.student for r in sent if (r.team or r.student) not in compared]:
        yield f"Not compared, as their work is not started or not tested: {listed(left)}."
    if long := [s for s in files if any(len(data) > MOST_BYTES for data in files[s].values())]:
        yield f"Only the first {MOST_BYTES:,} bytes of a file were compared for: {listed(long)}."


def _who(work: OwnWork) -> str:
    result = work.result
    name = called(result.student, {result.student: result.name or result.student})
    return printable(f"team {result.team}" if result.team else name)


def _reasons(shared: Evidence) -> Iterator[str]:
    if shared.identical:
        yield f"The same, line for line: {', '.join(shared.identical)}"
    if alike := [_title(part) for part in shared.alike if part.file not in shared.identical]:
        yield f"Alike where few others are: {listed(alike)}"
    if shared.comments:
        longest, more = max(shared.comments, key=len), len(shared.comments) - 1
        yield f'The same rare comment: "{longest[:70]}"' + f" and {more} more" * bool(more)
    if shared.wrong:
        yield f"Wrong in the same rare way: {listed([part.exercise for part in shared.wrong])}"


def _title(part: FilePart) -> str:
    return part.exercise or f"the rest of {part.file}"


def _side_by_side(pair: Pair, given: set[int]) -> list[tuple[str, list[tuple[str, list[Row]]]]]:
    """For each part that gave evidence, its title and each one's name and rows."""
    works, shared = pair[:2], pair[2]
    telling = {*shared.alike, *shared.wrong}
    telling |= {work.comments[comment] for work in works for comment in shared.comments}
    shown = []
    for part in sorted(works[0].parts | works[1].parts, key=lambda part: not part.exercise):
        if part in telling or part.file in shared.identical:
            lines = [work.parts.get(part, {}) for work in works]
            codes = [fingerprint(own.values()) for own in lines]
            codes[0].hashes -= given
            slices = compare_files(*codes)[2]
            sides = [
                (f"{_who(work)} · {part.file}", [*_rows(own, [*zip(*at, strict=True)], shared)])
                for work, own, at in zip(works, lines, slices, strict=True)
            ]
            shown.append((_title(part), sides))
    return shown


def _rows(lines: dict[int, str], spans: list[tuple[int, int]], shared: Evidence) -> Iterator[Row]:
    start = 0
    for number, line in [*lines.items()][: MOST_LINES + 1]:
        code = line.partition("#")[0].rstrip()
        end = start + len(code)
        middle = end - len(code.lstrip()) // 2
        is_alike = bool(code) and any(first <= middle and end <= last for first, last in spans)
        mark = "comment" if comment_in(line) in shared.comments else "alike" if is_alike else ""
        yield number, printable(line.expandtabs(4)), mark
        start += len(line) + 1
