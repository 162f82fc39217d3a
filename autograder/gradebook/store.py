"""Reads and writes a results folder, so that a run may stop at any moment."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from autograder.errors import UserError
from autograder.gradebook.model import Gradebook, StudentResult, digest

_ORDINARY = re.compile(r"\w([\w .,@+()'-]*[\w)-])?")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


class Store:
    """The files of one results folder. A student's result.json is the record; the rest follows."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.results: dict[str, StudentResult] = {}
        self.unreadable: list[Path] = []
        self._folders: dict[str, str] = {}
        for path in sorted(root.glob("students/*/result.json")):
            try:
                result = StudentResult.model_validate_json(path.read_bytes())
            except ValidationError as error:
                _refuse_other_format(path, error)
                self.unreadable.append(path)
                continue
            # A copy of a student's folder must not take the place of the original.
            name = as_text(path.parent.name)
            if _caseless(name) in map(_caseless, _folder_names(result.student)):
                self.results[result.student] = result
                self._folders[result.student] = name
        self._taken = {_caseless(name) for name in self._folders.values()}

    def folder(self, student: str) -> Path:
        if student not in self._folders:
            free = (name for name in _folder_names(student) if _caseless(name) not in self._taken)
            self._folders[student] = next(free)
            self._taken.add(_caseless(self._folders[student]))
        return self.root / "students" / as_path(self._folders[student])

    def feedback_path(self, student: str) -> Path:
        return self.folder(student) / "feedback.html"

    def read_gradebook(self) -> Gradebook | None:
        path = self.root / "gradebook.json"
        try:
            return Gradebook.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError as error:
            _refuse_other_format(path, error)
            raise UserError(
                f"{path} is damaged. Delete it and run `autograder grade` again, with --roster "
                "and --policy if you used them. The students' results are kept."
            ) from None

    def write_gradebook(self, gradebook: Gradebook) -> None:
        write(self.root / "gradebook.json", gradebook.model_dump_json().encode())

    def write_result(self, result: StudentResult) -> None:
        text = result.model_dump_json(indent=1) + "\n"
        write(self.folder(result.student) / "result.json", text.encode())
        self.results[result.student] = result

    def write_files(self, student: str, files: Mapping[str, bytes]) -> None:
        folder = self.folder(student) / "submitted"
        for name, content in files.items():
            write(folder / name, content)
        for path in folder.glob("*.py"):
            if path.name not in files:
                path.unlink()

    def read_files(self, result: StudentResult) -> dict[str, bytes] | None:
        """The files that `result` is about, or None if the copy has been changed or lost."""
        paths = (self.folder(result.student) / "submitted").glob("*.py")
        files = {path.name: path.read_bytes() for path in paths}
        return files if result.submission and digest(files) == result.submission.digest else None


def load_results(root: Path) -> list[StudentResult]:
    """Everyone in a finished results folder, in the order of grades.csv."""
    store = Store(root)
    gradebook = store.read_gradebook()
    if gradebook is None:
        raise UserError(f"{root} holds no results. Name the --out folder of `autograder grade`.")
    if not gradebook.complete or store.unreadable:
        raise UserError(f"Grading into {root} has not finished. Run `autograder grade` again.")
    return sorted([*store.results.values(), *gradebook.absent], key=lambda result: result.student)


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Keep other runs out. The system drops the lock when its holder dies."""
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Another run is writing to {root}. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


def write(path: Path, content: bytes) -> None:
    """Replace `path` in one step, unless it already holds `content`. Call it under `locked`."""
    with suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    # One fixed name, so that the next run reuses what a killed run left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Finished results are kept; "
            "run the same command again to go on."
        ) from None


def as_text(path: Path | str) -> str:
    """A path's bytes read as UTF-8, so that runs under any locale find the same files."""
    return os.fsencode(path).decode(errors="replace")


def as_path(text: str) -> Path:
    return Path(os.fsdecode(text.encode()))


def _folder_names(student: str) -> list[str]:
    """The id itself where every system accepts it; then a name that no other id has."""
    raw = student.encode(errors="backslashreplace")
    readable = re.sub(r"\W+", "_", student)[:30]
    unique = f"{readable}~{hashlib.sha256(raw).hexdigest()[:12]}"
    if _ORDINARY.fullmatch(student) and not _RESERVED_ON_WINDOWS.fullmatch(student):
        return [student, unique] if len(raw) <= 200 else [unique]
    return [unique]


def _caseless(name: str) -> str:
    """A name without letter case and Unicode form, which some disks ignore."""
    return unicodedata.normalize("NFC", name).casefold()


def _refuse_other_format(path: Path, error: ValidationError) -> None:
    for problem in error.errors():
        if problem["loc"] == ("format",):
            raise UserError(
                f"{path} has format {problem['input']!r:.20}, and this autograder reads format 1. "
                "Upgrade it, or choose another folder."
            )
