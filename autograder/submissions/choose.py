"""Decides which file of a submission stands for each wanted file, or that a person must."""

import contextlib
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from autograder.submissions import limits
from autograder.submissions.collect import Collection, Found
from autograder.submissions.limits import MB, Allowance, Refused
from autograder.submissions.model import Candidate
from autograder.submissions.names import listed
from autograder.submissions.notebook import read_cells
from autograder.submissions.scripts import file_for, script_of
from autograder.submissions.taking import distinct, take_only
from autograder.submissions.tree import Unreadable
from autograder.submissions.wanted import Wanted, WantedFile

_SET_ASIDE = re.compile(r"(?<![a-z])(?:old|backup|bak|orig|original)(?![a-z])|백업|원본")
# What JupyterLab and file managers call a duplicate. A download's "(1)" may be the newer version.
_DUPLICATE = re.compile(r"(?<![a-z])copy(?![a-z])|복사본|사본")


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    # In lower case, and empty for a notebook cell that writes no file.
    name: str
    data: bytes
    named: WantedFile | None


class Choice:
    """The files taken from one submission, with what the instructor should know."""

    def __init__(self, collection: Collection, wanted: Wanted) -> None:
        self.files: dict[str, bytes] = {}
        self.taken: dict[str, str] = {}
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.candidates: list[Candidate] = []
        self.remarks_by_file: dict[str, list[str]] = {}
        self._wanted = wanted
        self._found = collection.files
        self._unopened = list(collection.unopened)
        self._sources: list[Source] = []
        self._unread: list[Found] = []
        # The cells of nbgrader's driver notebook, which tells students that it is not graded.
        self._scratch: set[str] = set()
        self._paths: Counter[str] = Counter()
        self._code = Allowance(
            limits.CODE_BYTES,
            f"Its Python files and notebooks are larger than {limits.CODE_BYTES // MB} MB in all.",
        )
        for found in self._found:
            self._read(found)
        for file in wanted.files:
            problems, notes = len(self.problems), len(self.notes)
            self._choose(file)
            if remarks := self.problems[problems:] + self.notes[notes:]:
                self.remarks_by_file[file.name] = remarks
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
        if not is_code:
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
        cells = read_cells(notebook)
        writes_files = any(cell.file and self._wanted.named(cell.file) for cell in cells)
        if self._wanted.takes_notebooks and not writes_files and b"_kit.notebook" not in notebook:
            if len(script := script_of(notebook)) > limits.SOURCE_BYTES:
                raise Refused(f"The code of {path} is over {limits.SOURCE_BYTES // MB} MB.")
            self._add(path, file_for(path.rpartition("/")[2]).casefold(), script)
            return
        is_driver = path.rpartition("/")[2] == f"{self._wanted.assignment.name}.ipynb"
        is_driver &= not writes_files
        for cell in cells:
            place = f"{path}, cell {cell.number}"
            self._scratch.update([place] * is_driver)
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
        unread = (s for s in self._other_files if file.defined_in(s.data))
        possible = [*named, *renamed, *(s for s in unread if self._is_renamed(s, file))]
        self.candidates += [Candidate(file.name, source.path, source.data) for source in possible]

        work = [source for source in distinct(named + others) if not file.is_untouched(source.data)]
        # A file that has the name but none of the exercises yields to one that has them.
        real = [
            source
            for source in work
            if source.named is file
            and (len(work) == 1 or file.defined_in(source.data) or file.why_unusable(source.data))
        ]
        if any(source.name == file.name.casefold() for source in real):
            real = [source for source in real if not _DUPLICATE.search(source.name)]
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
        taking = take_only(file, [Candidate(file.name, s.path, s.data) for s in candidates])
        self.problems += taking.problems
        self.notes += taking.notes
        if taking.taken:
            self.files[file.name], self.taken[file.name] = taking.taken.data, taking.taken.path
        return taking.taken is not None

    def _without_work(self, file: WantedFile, untouched: list[Source], partial: list[str]) -> None:
        """Settles a missing or untouched file. A zero stands if the work can be nowhere else."""
        has_work = any(s.named and not s.named.is_untouched(s.data) for s in self._sources)
        if untouched and has_work and (scratch := [p for p in partial if p in self._scratch]):
            self.notes.append(f"Took {untouched[0].path} as {file.name}, not {listed(scratch)}.")
            partial = [path for path in partial if path not in scratch]
        # Without its zero bytes, UTF-16 reads too.
        partial += [
            s.path for s in self._other_files if file.defined_in(s.data.replace(b"\0", b""))
        ]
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
    def _other_files(self) -> list[Source]:
        """Files not named as code, such as attn.txt."""
        files, left = [], limits.CANDIDATE_BYTES
        for found in sorted(self._unread, key=lambda found: found.node.size):
            if (left := left - found.node.size) >= 0:
                with contextlib.suppress(Unreadable):
                    name = found.node.name.casefold()
                    files.append(Source(found.path, name, found.node.read(), None))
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


def _sentences(sentences: list[str], most: int = 5) -> str:
    more = [f"There are {len(sentences) - most} more."] if len(sentences) > most else []
    return " ".join(sentences[:most] + more)
