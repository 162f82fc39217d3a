"""One implementation of an assignment, loaded from source: a student's, or the reference.

A top-level statement that fails is skipped. Only what needs its result fails, when it is called.
"""

import builtins
import functools
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ..records import Stop
from ..spec import Outline
from ..startup import import_quickly
from ..statuses import StopKind
from .compiling import Statement, compile_file
from .moments import copied, marks_in
from .places import TEST_CODE, Unavailable, locate, point_at, stop_for
from .poison import Allocations
from .room import Room
from .surroundings import as_a_script, same_every_time

# A file, and the first line of one of its statements. Line 0 stands for the whole file.
Place = tuple[str, int]
# The result of a call that raised an exception.
NO_RESULT: Any = object()
INDENTED_IMPORT = re.compile(rb"^[ \t]+(?:from|import)[ \t.]+(\w+)", re.MULTILINE)
ALWAYS_ALLOWED = sys.stdlib_module_names | {"numpy", "typing_extensions"}


class _LiveBuiltins(dict[str, Any]):
    """Slower than a copy, but it shows a test's patch of `input` or `open`."""

    __missing__ = vars(builtins).__getitem__


class Program:
    def __init__(
        self,
        sources: Mapping[str, bytes],
        outline: Outline,
        room: Room | None = None,
        folder: Path = Path(),
    ) -> None:
        """`folder` is where a debugger finds the sources."""
        if "torch" in outline.modules and "torch" not in sys.modules:
            import_quickly("torch")
        self.outline, self.homes, self.room = outline, outline.homes, room
        # The reference can have private files, which the outline does not list.
        self.files = list(dict.fromkeys([*outline.files, *sources]))
        self._libraries = ALWAYS_ALLOWED | {*outline.modules}
        self.used: set[str] = set()
        self.forbidden_use: Stop | None = None
        self.allocations = Allocations()
        # Why each was skipped. One that is here beforehand is not tried: it ended another process.
        self.skipped: dict[Place, Stop] = {}
        # Told of each statement before it runs, so that a hang can be traced to it.
        self.announce: Callable[[Place], None] = lambda place: None
        # Told of the arguments and the result of each call that a test makes.
        self.after_call: Callable[[list[Any], Any], None] = lambda arguments, result: None
        self.sources, self._folder = sources, folder
        # By file and mark: the variables there that later statements may have changed.
        self.moments: dict[tuple[str, str], dict[str, Any]] = {}
        self._modules: dict[str, ModuleType] = {}
        self._running: list[Place] = []
        self._stand_ins: dict[str, Any] = {}
        # By file and name: why a variable was never set.
        self._unset: dict[tuple[str, str], Stop] = {}

    def stand_in(self, exercises: Iterable[str], sources: Mapping[str, bytes]) -> None:
        """Has these exercises taken from `sources`. Call it before anything is loaded."""
        other = Program(sources, self.outline, folder=Path("stand-in"))
        with self.at_work():
            self._stand_ins = {name: other.get(name) for name in exercises}

    def at_work(self) -> AbstractContextManager[None]:
        """Where its code runs: in the scratch folder, if the assignment has one."""
        return self.room.entered(self, self.sources) if self.room else nullcontext()

    def path_of(self, file: str) -> str:
        return str(self._folder / file)

    def get(self, exercise: str) -> Any:
        file = self.homes.get(exercise) or self.outline.dropped[exercise]
        return getattr(self.load(file), exercise)

    def absence_of(self, exercise: str) -> Stop | None:
        """Why it is not there to be tested."""
        if (found := self.get(exercise)) is Ellipsis:
            return replace(_not_started(exercise), inside=exercise, file=self.homes[exercise])
        stop = getattr(type(found), "absence", None)
        return replace(stop) if isinstance(stop, Stop) else None

    def load(self, file: str) -> ModuleType:
        """Imports a file. What cannot be loaded raises Unavailable later, when it is called."""
        if file in self._modules:
            return self._modules[file]
        # queue.py must not replace the standard module for the rest of this process.
        title = f"your_{file[:-3]}" if file[:-3] in {*self._libraries, "pytest"} else file[:-3]
        module = self._modules[file] = sys.modules[title] = ModuleType(title)
        names = vars(module)
        if statements := self._compile(file):
            with self.at_work(), same_every_time(file), as_a_script(file):
                self._run(file, statements, names)
        if statements is None:
            lost = _for_want_of(self.skipped.get((file, 0), Stop(StopKind.MISSING_FILE, file=file)))
            names["__getattr__"] = lambda name: _unless_special(name, self._placeholder(lost))
        else:
            # A notebook's untouched cell raises at the top level, and so sets no variable.
            own = (stop for (where, _line), stop in self.skipped.items() if where == file)
            has_a_stub = any(s.kind == StopKind.NOT_STARTED and not s.inside for s in own)
            lost = Stop(StopKind.NOT_STARTED if has_a_stub else StopKind.MISSING, file=file)
        # A file of plain tests may import a dropped exercise along with the others.
        for name, home in (self.homes | self.outline.dropped).items():
            if home == file and name not in names:
                names[name] = self._placeholder(replace(lost, inside=name))
        names.update(self._stand_ins_for(file))
        if self._running:
            self.announce(self._running[-1])
        # Loaded now, or its statements would run inside a test, under that exercise's bans.
        for other in INDENTED_IMPORT.findall(self.sources.get(file, b"")):
            if f"{other.decode()}.py" in self.files:
                self.load(f"{other.decode()}.py")
        return module

    def stop_for(self, error: BaseException) -> Stop:
        """Describes an exception. For a variable that was never set, it gives the cause of that."""
        stop = stop_for(error)
        if self.room:  # Its path differs from run to run, and a message must not.
            stop.text = stop.text.replace(str(self.room.top), "...")
        variable = error.name if isinstance(error, NameError) else None
        if variable and (cause := self._unset.get((stop.file, variable))):
            return replace(_for_want_of(cause), inside=cause.inside or stop.inside)
        return stop

    def _exercises_in(self, file: str) -> list[str]:
        return [name for name, home in self.homes.items() if home == file]

    def _stand_ins_for(self, file: str) -> dict[str, Any]:
        return {name: code for name, code in self._stand_ins.items() if self.homes[name] == file}

    def _compile(self, file: str) -> list[Statement] | None:
        """The file's statements, or None if it is missing or lost as a whole."""
        self.announce((file, 0))
        if file not in self.sources or (file, 0) in self.skipped:
            return None
        path, exercises = self.path_of(file), frozenset(self._exercises_in(file))
        importable = self._libraries.union(self.outline.packages, (f[:-3] for f in self.files))
        try:
            compiled = compile_file(self.sources[file], path, exercises, importable)
        except Exception as error:
            self.skipped[file, 0] = replace(stop_for(error), kind=StopKind.ERROR, file=file)
            return None
        linecache.cache[path] = (0, None, compiled.lines, path)
        return compiled.statements

    def _run(self, file: str, statements: list[Statement], names: dict[str, Any]) -> None:
        # `display` is built in where a notebook's code was written.
        seen = _LiveBuiltins(display=print) if self.outline.has_plain_tests else {**vars(builtins)}
        seen["__import__"] = self._import
        names.update(
            __file__=str(self.room.scratch / file) if self.room else self.path_of(file),
            __builtins__=seen,
            __used__=self.used,
            __exercises__=self.homes,
            __allocate__=self.allocations.make,
        )
        exercises, stand_ins = self._exercises_in(file), self._stand_ins_for(file)
        definitions: dict[str, Any] = {}
        fatal = set(self.skipped)
        lines = linecache.getlines(self.path_of(file)) if self.outline.has_plain_tests else []
        marks = marks_in(lines)
        for statement in statements:
            names.update(stand_ins)
            for mark in [mark for mark, line in marks.items() if line < statement.line]:
                self.moments[file, mark] = copied(names)
                del marks[mark]
            place = file, statement.line
            if place in fatal:
                point_at(self.skipped[place], self.path_of(file), statement.line)
            stop = self.skipped[place] if place in fatal else self._try(place, statement, names)
            if stop:
                self._go_without(file, statement, stop, names)
            definitions |= {name: names[name] for name in exercises if callable(names.get(name))}
        # `causal_mask = causal_mask(3)` only tries the function out.
        names.update(definitions)
        for moment in (each for (own, _mark), each in self.moments.items() if own == file):
            for name in [n for n, value in moment.items() if value is names.get(n)]:
                del moment[name]  # A search must be able to put another version in its place.

    def _try(self, place: Place, statement: Statement, names: dict[str, Any]) -> Stop | None:
        """Runs a statement, and says why it failed if it did."""
        path, line = self.path_of(place[0]), statement.line
        if isinstance(code := statement.code, SyntaxError):
            stop = Stop(StopKind.SYNTAX, type(code).__name__, code.msg)
            line = min(max(code.lineno or 0, line), line + statement.text.rstrip().count("\n"))
        else:
            path = code.co_filename
            self.announce(place)
            self._running.append(place)
            try:
                exec(code, names)
                return None
            except BaseException as error:
                stop = replace(self.stop_for(error))
                # The line to look at is the one at the top level, not one in what it called.
                frames = traceback.walk_tb(error.__traceback__)
                line = next((at for frame, at in frames if frame.f_code is code), line)
            finally:
                self._running.pop()
            for variable in (name for name in code.co_names if names.get(name) is Ellipsis):
                return replace(_not_started(variable), file=place[0])
            if stop.kind in (StopKind.IMPORT, StopKind.SYNTAX):
                return stop  # It needs an earlier statement, which is reported.
        point_at(stop, path, line)
        stop.variables, stop.caller = {}, None
        # An exercise that cannot be defined says so itself.
        if not any(name in self.homes and names.get(name, ...) is ... for name in statement.names):
            self.skipped.setdefault(place, stop)
        return stop

    def _go_without(
        self, file: str, statement: Statement, stop: Stop, names: dict[str, Any]
    ) -> None:
        for name in statement.names:
            inside = name if name in self.homes else stop.inside
            if names.get(name, Ellipsis) is not Ellipsis:
                continue  # An earlier definition stands.
            if statement.defines or name in self.homes:
                names[name] = self._placeholder(replace(_for_want_of(stop), inside=inside))
            else:
                self._unset[file, name] = stop

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        parent, _, last = name.rpartition(".")
        # A package's __init__.py is the file of its name, and `package` holds its names too.
        is_own = (
            not parent
            and name not in self.outline.packages
            or fromlist
            and parent in self.outline.packages
        )
        if is_own and f"{last}.py" in self.files:
            return self.load(f"{last}.py")
        if level and not name or name.partition(".")[0] in self.outline.packages:
            return self.package
        is_for_a_test = sys._getframe(1).f_code.co_filename.startswith(TEST_CODE)
        if is_for_a_test or name.partition(".")[0] in self._libraries:
            return builtins.__import__(name, globals, locals, fromlist, level)
        # Importing a plotting library does no harm; running it would depend on the machine.
        return self._placeholder(Stop(StopKind.NOT_ALLOWED, "import", name))

    @functools.cached_property
    def package(self) -> ModuleType:
        """Stands for any package of the assignment's: it holds all its files, and their names."""

        def member(name: str) -> Any:
            if f"{name}.py" in self.files:
                return self.load(f"{name}.py")
            if any(name in each.split(".") for each in self.outline.packages):
                return package
            if name in self.homes:
                return self.get(name)
            everything = {k: v for file in self.files for k, v in vars(self.load(file)).items()}
            everything["__all__"] = [each for each in everything if not each.startswith("_")]
            if name not in everything:
                raise AttributeError(name)
            return everything[name]

        package = ModuleType("package")
        vars(package).update(__getattr__=member, __path__=[], __file__=None)
        return package

    def _placeholder(self, stop: Stop) -> type:
        """Stands for what could not be loaded. A class can be a function, a base or a module."""
        program = self

        class Absent(type):
            absence = stop

            def __getattr__(cls, name: str) -> Any:
                return [] if name == "__all__" else _unless_special(name, cls)

            def __getitem__(cls, key: object) -> type:
                return cls

            def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
                if stop.kind == StopKind.NOT_ALLOWED and not program._running:
                    use = locate(Stop(stop.kind, stop.error, stop.text), sys._getframe())
                    program.forbidden_use = replace(use, inside="")  # It stops the callers too.
                raise Unavailable(stop)

            __setitem__ = __iter__ = __call__

        return Absent("Absent", (), {})


def _not_started(variable: str) -> Stop:
    """A variable's stub is `...`."""
    return Stop(StopKind.NOT_STARTED, source=f"{variable} = ...")


def _for_want_of(skipped: Stop) -> Stop:
    """The stop of a test that needs what was skipped."""
    if skipped.kind.is_fatal:
        return replace(skipped, kind=StopKind.IMPORT, error="", text="")
    failed = skipped.kind in (StopKind.ERROR, StopKind.ASSERTION, StopKind.UNUSABLE)
    return replace(skipped, kind=StopKind.IMPORT) if failed else skipped


def _unless_special(name: str, placeholder: type) -> type:
    if name.startswith("__"):
        raise AttributeError(name)
    return placeholder
