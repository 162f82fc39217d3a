"""Decides which file of a submission stands for each wanted file, or that a person must."""

import contextlib
import re
from collections import Counter
from collections.abc import Collection as Paths
from dataclasses import dataclass
from functools import cached_property

from autograder.kit.recording.statements import UNREADABLE_LETTER, source_text
from autograder.submissions import limits
from autograder.submissions.collect import Collection, Found
from autograder.submissions.limits import MB, Allowance, Refused
from autograder.submissions.names import listed
from autograder.submissions.notebook import read_cells
from autograder.submissions.tree import Unreadable
from autograder.submissions.wanted import Wanted, WantedFile, normalised

_SET_ASIDE = re.compile(r"(?<![a-z])(?:old|backup|bak|orig|original)(?![a-z])|백업|원본")


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    # In lower case, and empty for a notebook cell that writes no file.
    name: str
    data: bytes
    named: WantedFile | None


class Choice:
    """The files taken from one submission, with what the instructor should know."""

    def __init__(self, collection: Collection, wanted: Wanted, chosen: Paths[str] = ()) -> None:
        self.files: dict[str, bytes] = {}
        self.taken: dict[str, str] = {}
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._wanted, self._chosen = wanted, chosen
        self._found = collection.files
        self._unopened = list(collection.unopened)
        self._sources: list[Source] = []
        self._unread: list[Found] = []
        self._paths: Counter[str] = Counter()
        self._code = Allowance(
            limits.CODE_BYTES,
            f"Its Python files and notebooks are larger than {limits.CODE_BYTES // MB} MB in all.",
        )
        for found in self._found:
            self._read(found)
        for file in wanted.files:
            self._choose(file)
        for path in chosen:
            if not any(_is_path(source.path, path) for source in self._sources):
                self.problems.append(f"{path} was chosen, but the submission has no such file.")
        if self._found and not self.files and not self.problems:
            paths = listed([found.path for found in self._found])
            self.problems.append(f"None of the files to hand in was found. It holds {paths}.")
        if not self.problems and self._unopened:
            self.notes.append(f"Not opened: {_sentences(self._unopened)}")

    def _read(self, found: Found) -> None:
        node, name = found.node, found.node.name.casefold()
        named = self._wanted.named(name)
        is_notebook = node.suffix == ".ipynb" or name.endswith((".ipynb.json", ".ipynb.txt"))
        limit = limits.NOTEBOOK_BYTES if is_notebook else limits.SOURCE_BYTES
        if not named and not self._wanted.release_folders.isdisjoint(found.parents[1:]):
            return
        if node.size > limit and (named or is_notebook):
            raise Refused(f"{found.path} is larger than {limit // MB} MB.")
        is_text = node.suffix in (".txt", "") and any(f.stem in name for f in self._wanted.files)
        is_code = named or is_notebook or is_text or node.suffix == ".py"
        if node.size > limit:
            return
        if not is_code and not any(_is_path(found.path, path) for path in self._chosen):
            self._unread.append(found)
            return
        self._code.spend(node.size)
        try:
            if is_notebook:
                self._add_cells(found.path, node.read())
            else:
                self._add(found.path, name, node.read())
        except Unreadable as error:
            (self.problems if named else self._unopened).append(f"{found.path} {error}.")

    def _add_cells(self, path: str, notebook: bytes) -> None:
        for cell in read_cells(notebook):
            place = f"{path}, cell {cell.number}"
            if cell.file and len(cell.source) > limits.SOURCE_BYTES:
                if self._wanted.named(cell.file):
                    raise Refused(f"{place} is larger than {limits.SOURCE_BYTES // MB} MB.")
            else:
                self._add(place, (cell.file or "").casefold(), bytes(cell.source))

    def _add(self, path: str, name: str, data: bytes) -> None:
        self._paths[path] += 1
        if self._paths[path] > 1:  # A zip can hold one name twice.
            path += f" #{self._paths[path]}"
        self._sources.append(Source(path, name, data, self._wanted.named(name)))

    def _choose(self, file: WantedFile) -> None:
        named = [source for source in self._sources if source.named is file]
        # Of identical copies, show the one with the right name and the shortest path.
        named.sort(key=lambda source: (source.name != file.name.casefold(), len(source.path)))
        others = [s for s in self._sources if s.named is not file and file.defined_in(s.data)]
        if sum(len(source.data) for source in named + others) > limits.CANDIDATE_BYTES:
            size = limits.CANDIDATE_BYTES // MB
            raise Refused(f"The files that could be {file.name} are larger than {size} MB in all.")
        renamed = [source for source in others if self._is_renamed(source, file)]
        picked = [
            s for s in named + renamed if any(_is_path(s.path, path) for path in self._chosen)
        ]
        if picked:
            self._take_only(file, _distinct(picked))
            return

        work = [
            source for source in _distinct(named + others) if not file.is_untouched(source.data)
        ]
        # A file that has the name but none of the exercises yields to one that has them.
        real = [
            source
            for source in work
            if source.named is file
            and (len(work) == 1 or file.defined_in(source.data) or file.why_unusable(source.data))
        ]
        rivals = [source for source in work if source in renamed]
        if real:
            # attention_final.py may be the one that was meant; scratch.py is not.
            rivals = [s for s in rivals if file.stem in s.name and not _SET_ASIDE.search(s.name)]
        candidates = real + rivals or [source for source in work if source.named is file]
        passed_over = [source.path for source in work if source not in candidates]
        if not candidates:
            self._without_work(file, named + renamed, passed_over)
        elif self._take_only(file, candidates) and passed_over:
            # As when two files have each other's names.
            is_doubtful = not file.defined_in(self.files[file.name])
            remark = f"Took {self.taken[file.name]} as {file.name}, not {listed(passed_over)}."
            (self.problems if is_doubtful else self.notes).append(remark)

    def _is_renamed(self, source: Source, file: WantedFile) -> bool:
        if not source.name or source.named or source.name in self._wanted.course_files:
            return False
        return file.stem in source.name or 2 * file.defined_in(source.data) > len(file.exercises)

    def _take_only(self, file: WantedFile, candidates: list[Source]) -> bool:
        if len(candidates) > 1:
            paths = listed([source.path for source in candidates])
            self.problems.append(
                f"{len(candidates)} different files could be {file.name}, so none was graded: "
                f"{paths}. Name one under `use` in policy.yaml."
            )
            return False
        (source,) = candidates
        self.files[file.name], self.taken[file.name] = source.data, source.path
        if reason := file.why_unusable(source.data):
            self.problems.append(f"{source.path} {reason}.")
        elif not source.data.strip():
            self.notes.append(f"{source.path} is empty.")
        elif not file.defined_in(source.data):
            self.notes.append(f"{source.path} defines none of the exercises of {file.name}.")
        elif UNREADABLE_LETTER in source_text(source.data):
            self.notes.append(
                f"{source.path} is not UTF-8. Its comments and strings may be garbled."
            )
        elif file.stem not in source.name:
            self.notes.append(f"Took {source.path} as {file.name}, whose exercises it defines.")
        return True

    def _without_work(self, file: WantedFile, untouched: list[Source], partial: list[str]) -> None:
        """Settles a missing or untouched file. A zero stands if the work can be nowhere else."""
        partial += [path for path, data in self._other_files if file.defined_in(data)]
        doubts = [f"{path} defines some of its exercises." for path in partial] + self._unopened
        if untouched:
            self._take_only(file, untouched[:1])
        else:
            doubts += [
                f"{found.path} has a similar name."
                for found in self._found
                if self._is_lookalike(found, file) and found.path not in partial
            ]
        state = "is untouched" if untouched else "was not found"
        if doubts:
            self.problems.append(f"{file.name} {state}. {_sentences(doubts)}")
        elif not untouched:
            self.notes.append(f"{file.name} {state}.")

    @cached_property
    def _other_files(self) -> list[tuple[str, bytes]]:
        """Files not named as code, such as attn.txt. Without its zero bytes, UTF-16 reads too."""
        files, left = [], limits.CANDIDATE_BYTES
        for found in sorted(self._unread, key=lambda found: found.node.size):
            if (left := left - found.node.size) >= 0:
                with contextlib.suppress(Unreadable):
                    files.append((found.path, found.node.read().replace(b"\0", b"")))
        return files

    def _is_lookalike(self, found: Found, file: WantedFile) -> bool:
        was_used = any(path.startswith(found.path) for path in self.taken.values())
        return (
            file.stem in found.node.name.casefold()
            and self._wanted.release_folders.isdisjoint(found.parents[1:])
            and found.node.suffix != ".ipynb"
            and not self._wanted.named(found.node.name)
            and not was_used
        )


def _is_path(whole: str, path: str) -> bool:
    """Whether `path`, with or without the student's folder, is the file or what holds it."""
    path = path.rstrip("/")
    return any(
        form == path or form.startswith((f"{path}/", f"{path}, cell "))
        for form in (whole, whole.partition("/")[2])
    )


def _distinct(sources: list[Source]) -> list[Source]:
    first: dict[bytes, Source] = {}
    for source in sources:
        first.setdefault(normalised(source.data), source)
    return list(first.values())


def _sentences(sentences: list[str], most: int = 5) -> str:
    more = [f"There are {len(sentences) - most} more."] if len(sentences) > most else []
    return " ".join(sentences[:most] + more)
