"""Small edits of the reference solution: finds where each goes, and applies them."""

import builtins
import contextlib
import functools
import re
import symtable
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograder.course.model import Assignment, Exercise
from autograder.course.patterns import Definition, Pattern, Place, Renaming, narrow
from autograder.course.syntax import Code, Splice, spliced
from autograder.course.yaml_files import suggest
from autograder.errors import UserError

# From old code to new. The key "in NAME" holds the replacements for another definition.
Replacements = dict[str, str | dict[str, str]]
parsed = functools.lru_cache(maxsize=32)(Code)


@dataclass(frozen=True)
class WrittenEdit:
    """An edit as its file gives it."""

    title: str
    exercise: Exercise
    replacements: Replacements
    format: int
    # A regular expression for the error that it is meant to raise.
    error: str = ""

    def parts(self) -> Iterator[tuple[str, str, str]]:
        """Each replacement as the name of a definition, the old code and the new."""
        for key, value in self.replacements.items():
            if isinstance(value, str):
                yield self.exercise.name, key, value
            else:
                name = key.removeprefix("in ").strip()
                yield from ((name, old, new) for old, new in value.items())


@dataclass(frozen=True)
class Edit:
    """An edit whose places in the reference have been found."""

    title: str
    exercise: str
    file: str
    replacements: Replacements
    splices: tuple[Splice, ...]


class Stale(Exception):
    """An edit does not fit the reference as it is now. The text says why."""


def edited(solutions: Mapping[str, str], edits: Iterable[Edit]) -> dict[str, str]:
    """The solutions with these edits made. Raises ValueError if two overlap."""
    by_file: dict[str, list[Splice]] = defaultdict(list)
    for edit in edits:
        by_file[edit.file] += edit.splices
    return {file: spliced(text, by_file[file]) for file, text in solutions.items()}


def place_edits(
    assignment: Assignment, written: Sequence[WrittenEdit], solutions: Mapping[str, str]
) -> list[Edit]:
    """Finds where each edit goes. Raises one UserError that lists every stale edit."""
    searches = {
        file: _Search(parsed(text), [edit for edit in written if edit.exercise.file == file])
        for file, text in solutions.items()
    }
    placed, stale = [], []
    for edit in written:
        name, file = edit.exercise.name, edit.exercise.file
        try:
            placed.append(
                Edit(edit.title, name, file, edit.replacements, searches[file].splices(edit))
            )
        except Stale as cause:
            place = f"{assignment.solutions_dir / edit.title} ({file})"
            stale.append(f"{place}: {cause} Update or remove this edit.")
    if stale:
        raise UserError(*stale)
    return placed


class _Search:
    """The edits of one file. They are searched for together, to learn which locals were renamed."""

    def __init__(self, code: Code, edits: Sequence[WrittenEdit]) -> None:
        self._code, self._edits = code, edits
        self._definition = functools.cache(lambda name: Definition(code, name))
        self._pattern = functools.cache(lambda name, old, new: Pattern(old, new))

    def splices(self, edit: WrittenEdit) -> tuple[Splice, ...]:
        if edit.format == 1:
            with contextlib.suppress(Stale):
                return self._checked(edit, [self._by_text(*part) for part in edit.parts()])
        return self._checked(edit, [self._by_tree(*part) for part in edit.parts()])

    def _by_text(self, name: str, old: str, new: str) -> Splice:
        """Format 1: the text stands once in the definition, or else once in code that it uses."""
        code, text = self._code, self._code.without_docstrings
        start, end = code.span(code.definitions[self._known(name)])
        own = (start, text.find("\n", end) + 1 or len(text))
        scope = own if old in text[slice(*own)] else (0, len(text))
        if text.count(old, *scope) != 1:
            raise Stale
        at = text.index(old, *scope)
        if scope != own:
            unused = set(code.definitions.values()) - set(code.used_by(name))
            if any(first <= at < last for first, last in map(code.span, unused)):
                raise Stale
        return Splice(at, at + len(old), new)

    def _by_tree(self, name: str, old: str, new: str) -> Splice:
        definition = self._definition(self._known(name))
        try:
            pattern = self._pattern(name, old, new)
        except SyntaxError:
            raise Stale(
                f"{old!r} cannot become {new!r} in {name}. Quote a whole expression or whole "
                "statements on both sides."
            ) from None
        places, renaming = self._narrowed
        if not places[pattern]:
            raise Stale(
                f"{name} has no {old!r}. For code elsewhere, write 'in NAME: {{old: new}}'."
            )
        if len(places[pattern]) > 1:
            raise Stale(f"{old!r} fits {len(places[pattern])} places in {name}. Quote more of it.")
        return definition.splice(pattern, places[pattern][0], renaming)

    @functools.cached_property
    def _narrowed(self) -> tuple[dict[Pattern, list[Place]], Renaming]:
        places = {}
        for name, old, new in {part: None for edit in self._edits for part in edit.parts()}:
            with contextlib.suppress(SyntaxError, Stale):
                pattern = self._pattern(name, old, new)
                places[pattern] = self._definition(self._known(name)).places(pattern)
        return narrow(places)

    def _known(self, name: str) -> str:
        if name not in self._code.definitions:
            raise Stale(f"the file defines no '{name}'. {suggest(name, self._code.definitions)}")
        return name

    def _checked(self, edit: WrittenEdit, splices: list[Splice]) -> tuple[Splice, ...]:
        """Refuses an edit whose code could only crash, unless its `error` says that it should."""
        try:
            unknown = _free_names(_changed_statements(self._code, splices)) - self._names
            errors = [f"NameError: name '{name}' is not defined" for name in sorted(unknown)]
        except ValueError as overlap:
            raise Stale(f"{overlap}.") from None
        except SyntaxError as error:
            errors = [f"{type(error).__name__}: {error.msg}"]
        if "*" in self._code.definitions:  # A star import can bring any name.
            errors = [error for error in errors if not error.startswith("NameError")]
        if errors and not (edit.error and re.search(edit.error, errors[0])):
            raise Stale(f"the edited code would raise {errors[0]}.")
        return tuple(splices)

    @functools.cached_property
    def _names(self) -> set[str]:
        return {*self._code.definitions, *vars(builtins), *_free_names(self._code.text)}


def _changed_statements(code: Code, splices: Sequence[Splice]) -> str:
    """The top-level statements that the splices touch, as they become."""
    spans = [code.span(statement) for statement in code.tree.body]
    first = min((splice.start for splice in splices), default=0)
    last = max((splice.end for splice in splices), default=0)
    start = max((start for start, _ in spans if start <= first), default=0)
    end = min((end for _, end in spans if end >= last), default=len(code.text))
    changed = spliced(code.text, splices)
    return changed[start : len(changed) - (len(code.text) - end)]


def _free_names(source: str) -> set[str]:
    """The global names that `source` reads and does not define."""
    top = symtable.symtable(source, "edit", "exec")
    read: set[str] = set()
    for table in (tables := [top]):
        read |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        tables += table.get_children()
    return read - {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
