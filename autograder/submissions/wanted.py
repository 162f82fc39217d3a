"""Recognises the files that an assignment asks for, by name and by content."""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from autograder.course.model import Assignment
from autograder.kit.recording.moments import MARK
from autograder.kit.recording.statements import is_readable, source_text
from autograder.submissions.scripts import tree_of

# What browsers, file managers and an LMS add to a name that is already in use.
_COPY_MARKS = (
    r"(?:-[0-9a-f]{8}-[0-9a-f-]{27}|[- ]\d+| ?\(\d+\)|[-_ 의]{1,3}(?:copy\d*|복사본|사본))*"
)
_DEFINITION = re.compile(rb"\n(?:def|class)[ \t]+(\w+)")
_ASSIGNMENT = re.compile(rb"(?m)(?:^|, ?)(\w+)(?=[\w, ]{0,200}=[^=])")
_DISGUISES = (
    (rb"[^\x00]*+\x00", "is not plain text, or was saved as UTF-16"),
    (rb"\{\\rtf|%PDF|<(?i:!doctype|html)", "is a document or a web page, not Python"),
    (rb'\{\s*"(?:cells|metadata|nbformat)"', "is a notebook under another name"),
    (
        rb"(?s).*\n# %%writefile [^\n]*\n#",
        "is a notebook saved as a script, its code commented out",
    ),
)


@lru_cache(maxsize=4)
def normalised(source: bytes) -> bytes:
    """The source without the differences that come from how an editor saved it."""
    lines = source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return lines.lstrip(b"\n").rstrip()


class WantedDocument:
    """A file to hand in, of any kind."""

    def __init__(self, assignment: Assignment, name: str) -> None:
        self.name, path = name, PurePosixPath(name.casefold())
        self.stem, self.suffix = path.stem, path.suffix
        self._stub_path = assignment.exercises_dir / name
        suffix = re.escape(self.suffix)
        self._names = re.compile(
            rf"(?:copy of )?{re.escape(self.stem)}{_COPY_MARKS}"
            rf"{suffix}(?:{_COPY_MARKS}(?:{suffix}|\.txt))?(?:의 사본)?"
        )

    def is_named(self, file_name: str) -> bool:
        return self._names.fullmatch(file_name.casefold().strip()) is not None

    def is_untouched(self, source: bytes) -> bool:
        return normalised(source) in (b"", self.stub)

    @cached_property
    def stub(self) -> bytes:
        return normalised(self._stub_path.read_bytes()) if self._stub_path.is_file() else b""


class WantedFile(WantedDocument):
    """One that holds exercises."""

    def __init__(self, assignment: Assignment, name: str) -> None:
        super().__init__(assignment, name)
        self.exercises = {item.name.encode() for item in assignment.exercises if item.file == name}

    def defined_in(self, source: bytes) -> int:
        """How many of this file's exercises `source` defines."""
        found = _definitions(source)
        if self._variables:
            found |= self._variables.intersection(_ASSIGNMENT.findall(normalised(source)))
        return len(self.exercises & found)

    @property
    def was_a_notebook(self) -> bool:
        return MARK.encode() in self.stub

    @cached_property
    def _variables(self) -> frozenset[bytes]:
        return frozenset(self.exercises.intersection(_ASSIGNMENT.findall(self.stub)))

    def is_untouched(self, source: bytes) -> bool:
        """Empty, or the stub, whatever the language of its docstrings and comments."""
        source, stub, mark = normalised(source), self.stub, b"NotImplementedError"
        if source in (b"", stub):
            return True
        # Parsing is slow, and only a file that looks like the stub is worth it.
        if not 0 < stub.count(mark) <= source.count(mark) or len(source) > 4 * len(stub):
            return False
        code = _code(source)
        return code is not None and code == self._stub_code

    def why_unusable(self, source: bytes) -> str | None:
        """Why `source` is not Python at all. A syntax error is an ordinary, graded mistake."""
        text = normalised(source)
        for signature, reason in _DISGUISES:
            if re.match(signature, text) and not (self.defined_in(text) and _parse(text)):
                return reason
        return None if is_readable(source) else "is not UTF-8, and Python cannot read it"

    @cached_property
    def _stub_code(self) -> str | None:
        return _code(self.stub)


class Wanted:
    """What to look for in each submission to one assignment."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.files = [WantedFile(assignment, name) for name in assignment.student_files]
        marked = dict.fromkeys(question.file for question in assignment.questions.values())
        names = (name for name in marked if name not in assignment.student_files)
        self.documents = [WantedDocument(assignment, name) for name in names]
        self.takes_notebooks = any(file.was_a_notebook for file in self.files)
        self.course_files = {name.casefold() for name in assignment.files}
        released = (assignment.exercises_dir, assignment.exercises_dir.parent / "shared")
        self.release_folders = {"tests"} | {
            path.name for folder in released for path in folder.glob("*") if path.is_dir()
        }
        self._release_files = {"README.md", *(p.name for each in released for p in each.glob("*"))}

    def is_released(self, file_name: str, folders: Iterable[str]) -> bool:
        """Whether a file in these folders came with the release."""
        return file_name in self._release_files or not self.release_folders.isdisjoint(folders)

    def named(self, file_name: str) -> WantedFile | None:
        if file_name.casefold() in self.course_files:
            matches = (file for file in self.files if file.name.casefold() == file_name.casefold())
        else:
            matches = (file for file in self.files if file.is_named(file_name))
        return next(matches, None)


@lru_cache(maxsize=4)
def _definitions(source: bytes) -> frozenset[bytes]:
    return frozenset(_DEFINITION.findall(b"\n" + normalised(source)))


def _parse(source: bytes) -> ast.Module | None:
    return tree_of(source_text(source))


def _code(source: bytes) -> str | None:
    """The program without its comments, docstrings and layout."""
    tree = _parse(source)
    if tree is None:
        return None
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):
        return None
