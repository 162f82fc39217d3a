"""Takes one candidate as a wanted file: the only one that there is, or the instructor's choice."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from autograder.kit.recording.statements import UNREADABLE_LETTER, source_text
from autograder.submissions.model import Candidate, Submission
from autograder.submissions.names import listed, printable
from autograder.submissions.wanted import Wanted, WantedDocument, WantedFile, normalised


class _HasData(Protocol):
    @property
    def data(self) -> bytes: ...


T = TypeVar("T", bound=_HasData)


@dataclass(frozen=True)
class Taking:
    taken: Candidate | None
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def take_only(file: WantedDocument, candidates: Sequence[Candidate]) -> Taking:
    if len(candidates) > 1:
        paths = listed([candidate.path for candidate in candidates])
        doubt = f"{len(candidates)} different files could be {file.name}, so none was graded"
        return Taking(None, problems=(f"{doubt}: {paths}.",))
    (only,) = candidates
    if not isinstance(file, WantedFile):
        is_renamed = not file.is_named(only.path.rpartition("/")[2]) and ".ipynb" not in only.path
        return Taking(only, notes=(f"Took {only.path} as {file.name}.",) * is_renamed)
    if reason := file.why_unusable(only.data):
        return Taking(only, problems=(f"{only.path} {reason}.",))
    if not only.data.strip():
        return Taking(only, notes=(f"{only.path} is empty.",))
    if not file.defined_in(only.data):
        return Taking(only, notes=(f"{only.path} defines none of the exercises of {file.name}.",))
    if UNREADABLE_LETTER in source_text(only.data):
        note = f"{only.path} is not UTF-8. Its comments and strings may be garbled."
        return Taking(only, notes=(note,))
    if file.stem not in only.path.casefold().rpartition("/")[2] and ", cell " not in only.path:
        note = f"Took {only.path} as {file.name}, whose exercises it defines."
        return Taking(only, notes=(note,))
    return Taking(only)


def with_choice(sent: Submission, paths: Collection[str], wanted: Wanted) -> Submission:
    """The submission with the files that `use` in the policy names."""
    for file in (*wanted.files, *wanted.documents):
        own = (candidate for candidate in sent.candidates if candidate.file == file.name)
        if picked := distinct([each for each in own if any(is_at(each, path) for path in paths)]):
            sent = with_file(sent, file.name, take_only(file, picked))
    unknown = (path for path in paths if not any(is_at(each, path) for each in sent.candidates))
    text = "{} was chosen, but the submission has no such file that could be graded."
    return replace(sent, problems=(*sent.problems, *(text.format(printable(p)) for p in unknown)))


def with_file(sent: Submission, file: str, taking: Taking) -> Submission:
    settled = sent.remarks_by_file.get(file, [])
    files = {name: data for name, data in sent.files.items() if name != file}
    taken = {name: path for name, path in sent.taken.items() if name != file}
    if taking.taken:
        files[file], taken[file] = taking.taken.data, taking.taken.path
    return replace(
        sent,
        files=files,
        taken=taken,
        problems=(*(text for text in sent.problems if text not in settled), *taking.problems),
        notes=(*(text for text in sent.notes if text not in settled), *taking.notes),
    )


def is_at(candidate: Candidate, path: str) -> bool:
    """Whether `path`, with or without the student's folder, is the file or what holds it."""
    path = printable(path).rstrip("/")
    return any(
        form == path or form.startswith((f"{path}/", f"{path}, cell "))
        for form in (candidate.path, candidate.path.partition("/")[2])
    )


def distinct(files: Sequence[T]) -> list[T]:
    """The first of each set of copies."""
    first: dict[bytes, T] = {}
    for file in files:
        first.setdefault(normalised(file.data), file)
    return list(first.values())
