"""Finds the files that a person marks: written answers, PDFs and plots."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from autograder.submissions import limits
from autograder.submissions.collect import Found
from autograder.submissions.model import Candidate, Submission
from autograder.submissions.names import listed
from autograder.submissions.notebook import read_cells
from autograder.submissions.scripts import ANSWERS, file_for, script_of, written_answers
from autograder.submissions.taking import Taking, distinct, take_only, with_file
from autograder.submissions.tree import Unreadable
from autograder.submissions.wanted import Wanted, WantedDocument

# What a student may have meant a person to read.
KINDS = set(".md .pdf .doc .docx .hwp .hwpx .odt .rtf .png .jpg .jpeg .gif .svg .heic".split())


def with_documents(sent: Submission, found: Sequence[Found], wanted: Wanted) -> Submission:
    """Adds the files that the assignment's questions name, and tells of any that none names."""
    own = [each for each in found if not wanted.is_released(each.node.name, each.parents[1:])]
    spare = [
        each
        for each in own
        if each.node.suffix in KINDS
        and not any(d.is_named(each.node.name) for d in wanted.documents)
    ]
    for document in wanted.documents:
        try:
            candidates, likeliest = _candidates(document, found, spare, wanted)
            missing = Taking(None, notes=(f"{document.name} was not found.",))
            taking = take_only(document, likeliest) if likeliest else missing
        except Unreadable as error:
            candidates, taking = [], Taking(None, problems=(str(error),))
        sent = with_file(sent, document.name, taking)
        sent = replace(
            sent,
            candidates=(*sent.candidates, *candidates),
            remarks_by_file=sent.remarks_by_file
            | {document.name: [*taking.problems, *taking.notes]},
        )
    kept = {candidate.path for candidate in sent.candidates}
    if names := sorted({each.node.name for each in spare if each.path not in kept}):
        note = f"Not kept, because no question in course.yaml asks for it: {listed(names)}."
        sent = replace(sent, notes=(*sent.notes, note))
    return sent


def _candidates(
    document: WantedDocument, found: Sequence[Found], spare: Sequence[Found], wanted: Wanted
) -> tuple[list[Candidate], list[Candidate]]:
    """All that could be the document, and the likeliest of them."""
    read = partial(_read, document)
    named = read([each for each in found if document.is_named(each.node.name)])
    named += _from_notebooks(document, found, wanted)
    if written := [each for each in named if not document.is_untouched(each.data)]:
        return named, distinct(written)
    others = [each for each in spare if document.stem in each.node.name.casefold()]
    others = others or [each for each in spare if each.node.suffix == document.suffix]
    # With one document to find, report.docx can only be that one.
    candidates = read(others or spare if len(wanted.documents) == 1 else others)
    return named + candidates, distinct(candidates or named[:1])


def _read(document: WantedDocument, files: Sequence[Found]) -> list[Candidate]:
    paths = listed([file.path for file in files])
    if sum(file.node.size for file in files) > limits.DOCUMENT_BYTES:
        raise Unreadable(f"Over {limits.DOCUMENT_BYTES // limits.MB} MB, and not kept: {paths}.")
    try:
        return [Candidate(document.name, file.path, file.node.read()) for file in files]
    except Unreadable as error:
        raise Unreadable(f"{paths} {error}.") from None


def _from_notebooks(
    document: WantedDocument, found: Sequence[Found], wanted: Wanted
) -> Iterator[Candidate]:
    for notebook in (each for each in found if each.node.suffix == ".ipynb"):
        if wanted.is_released("", notebook.parents[1:]):
            continue
        with contextlib.suppress(Unreadable):  # The search for the code has told of it.
            data = notebook.node.read()
            cells = [cell for cell in read_cells(data) if document.is_named(cell.file or "")]
            for cell in cells:
                place = f"{notebook.path}, cell {cell.number}"
                yield Candidate(document.name, place, bytes(cell.source))
            if not cells and document.name == ANSWERS and (answers := written_answers(data)):
                yield Candidate(document.name, notebook.path, answers)
            elif not cells and document.is_named(file_for(notebook.node.name)):
                yield Candidate(document.name, notebook.path, script_of(data))
