"""Reads and writes a results folder, so that a run may stop at any moment."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from autograder.errors import UserError
from autograder.gradebook.building import stored, submission_behind
from autograder.gradebook.model import Attempt, Gradebook, Received, StudentResult, digest
from autograder.submissions.model import Candidate, Submission

Model = TypeVar("Model", bound=BaseModel)
_ORDINARY = re.compile(r"\w([\w .,@+()'-]*[\w)-])?")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


class Store:
    """The files of one results folder. A student's attempts are the record; the rest follows."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.results: dict[str, StudentResult] = {}
        self.unreadable: list[Path] = []
        self._folders: dict[str, str] = {}
        for path in sorted(root.glob("students/*/result.json")):
            result = self._read(path, StudentResult)
            if result and self._claim(path.parent, result.student):
                self.results[result.student] = result
        self._taken = {_caseless(name) for name in self._folders.values()}

    def _read(self, path: Path, model: type[Model]) -> Model | None:
        try:
            return model.model_validate_json(path.read_bytes())
        except ValidationError as error:
            _refuse_other_format(path, error)
            self.unreadable.append(path)
            return None

    def _claim(self, folder: Path, student: str) -> bool:
        """Whether it is their folder. A copy of one must not take the place of the original."""
        name = as_text(folder.name)
        if is_theirs := _caseless(name) in map(_caseless, folder_names(student)):
            self._folders[student] = name
        return is_theirs

    def read_attempts(self) -> dict[str, list[Attempt]]:
        """By student, in the order of their arrival. It migrates, so call it under `locked`."""
        found: dict[str, dict[int, Attempt]] = defaultdict(dict)
        for path in sorted(self.root.glob("students/*/attempts/*/attempt.json")):
            attempt = self._read(path, Attempt)
            if attempt and self._claim(path.parents[2], attempt.result.student):
                found[attempt.result.student][attempt.number] = attempt
        self._taken = {_caseless(name) for name in self._folders.values()}
        for student, result in self.results.items():
            if result.attempt not in found[student]:
                found[student][result.attempt] = self._rebuild(result)
        return {student: [own[n] for n in sorted(own)] for student, own in found.items()}

    def _rebuild(self, result: StudentResult) -> Attempt:
        """The attempt behind a result, in a folder of format 1 or after its record was damaged."""
        sent = result.submission or Received(digest="")
        files = self.read_files(result.student)
        candidates = [Candidate(file, sent.taken.get(file, file), files[file]) for file in files]
        attempt = Attempt(
            number=result.attempt,
            received=sent.model_copy(update={"name": sent.name or result.name}),
            candidates=[*map(stored, candidates)],
            is_rebuilt=True,
            result=result,
        )
        self.write_attempt(attempt, candidates)
        return attempt

    def next_number(self, student: str) -> int:
        """A number that no attempt has, not even a damaged one."""
        paths = self.folder(student).glob("attempts/*/attempt.json")
        return 1 + max((int(p.parent.name) for p in paths if p.parent.name.isdecimal()), default=0)

    def folder(self, student: str) -> Path:
        if student not in self._folders:
            free = (name for name in folder_names(student) if _caseless(name) not in self._taken)
            self._folders[student] = next(free)
            self._taken.add(_caseless(self._folders[student]))
        return self.root / "students" / as_path(self._folders[student])

    def feedback_path(self, student: str) -> Path:
        return self.folder(student) / "feedback.html"

    def write_gradebook(self, gradebook: Gradebook) -> None:
        write(self.root / "gradebook.json", gradebook.model_dump_json().encode())

    def write_result(self, result: StudentResult) -> None:
        text = result.model_dump_json(indent=1) + "\n"
        self._write_record(self.folder(result.student) / "result.json", text)
        self.results[result.student] = result

    def write_files(self, student: str, files: Mapping[str, bytes]) -> None:
        for name, path in self._submitted(student).items():
            if name not in files:
                path.unlink()
        for name, content in files.items():
            write(self.folder(student) / "submitted" / as_path(name), content)

    def read_files(self, student: str) -> dict[str, bytes]:
        """The files of the attempt that counts."""
        return {name: path.read_bytes() for name, path in self._submitted(student).items()}

    def _submitted(self, student: str) -> dict[str, Path]:
        folder, result = self.folder(student) / "submitted", self.results.get(student)
        taken = result.submission.taken if result and result.submission else {}
        names = {*taken, *(path.name for path in folder.glob("*.py"))}
        paths = {name: folder / as_path(name) for name in sorted(names)}
        return {name: path for name, path in paths.items() if path.is_file()}

    def write_attempt(self, attempt: Attempt, candidates: Iterable[Candidate]) -> None:
        folder = self._attempt_folder(attempt)
        for candidate in candidates:
            write(folder / as_path(stored(candidate).name), candidate.data)
        self._write_record(folder / "attempt.json", attempt.model_dump_json())

    def _write_record(self, path: Path, text: str) -> None:
        write(path, text.encode())
        self.unreadable = [other for other in self.unreadable if other != path]

    def read_submission(self, attempt: Attempt) -> Submission | None:
        """What the student sent, or None if the copy has been changed or lost."""
        folder = self._attempt_folder(attempt)
        try:
            candidates = [
                Candidate(each.file, each.path, (folder / as_path(each.name)).read_bytes())
                for each in attempt.candidates
            ]
        except FileNotFoundError:
            return None
        sent = submission_behind(attempt, candidates)
        is_whole = [*map(stored, candidates)] == attempt.candidates
        return sent if is_whole and digest(sent.files) == attempt.received.digest else None

    def _attempt_folder(self, attempt: Attempt) -> Path:
        return self.folder(attempt.result.student) / "attempts" / str(attempt.number)


def read_gradebook(root: Path) -> Gradebook | None:
    path = root / "gradebook.json"
    try:
        return Gradebook.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError as error:
        _refuse_other_format(path, error)
        raise UserError(
            f"{path} is damaged. Delete it and run `autograder grade` again, with --roster "
            "and --policy if you used them. The students' results are kept."
        ) from None


def load_results(root: Path) -> list[StudentResult]:
    """Everyone in a finished results folder, in the order of grades.csv."""
    store, gradebook = Store(root), read_gradebook(root)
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
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # Or a power cut could leave the name with no content.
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


def folder_names(student: str) -> list[str]:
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
                f"{path} has format {problem['input']!r:.20}, which this autograder cannot read. "
                "Upgrade it, or choose another folder."
            )
