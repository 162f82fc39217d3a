"""One implementation of an assignment, loaded from source: a student's, or the reference."""

import builtins
import linecache
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

from ..records import Stop
from ..statuses import StopKind
from .compiling import compile_file

LIBRARIES = sys.stdlib_module_names | {"numpy", "torch", "typing_extensions"}
TEXT_LIMIT = 600


class Unavailable(BaseException):
    """Raised on using what could not be loaded. `except Exception` must not hide it."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.kind, stop.text)
        self.stop = stop


class Program:
    def __init__(
        self,
        sources: Mapping[str, bytes],
        files: Sequence[str],
        homes: Mapping[str, str],
        attributes: Mapping[str, Sequence[str]],
        folder: Path = Path(),
    ) -> None:
        """`files` are the assignment's, present or not. The mappings are AssignmentSpec's."""
        self.homes, self.attributes = homes, attributes
        self.used: set[str] = set()
        self.forbidden_use: Stop | None = None
        self._sources, self._files, self._folder = sources, files, folder
        self._modules: dict[str, ModuleType] = {}

    def get(self, exercise: str) -> Any:
        return getattr(self.load(self.homes[exercise]), exercise)

    def load(self, file: str) -> ModuleType:
        """Imports a file. What cannot be loaded raises Unavailable later, when it is called."""
        if file in self._modules:
            return self._modules[file]
        module = self._modules[file] = sys.modules[file[:-3]] = ModuleType(file[:-3])
        exercises = [name for name, home in self.homes.items() if home == file]
        stop = Stop(StopKind.MISSING_FILE, file=file)
        if file in self._sources:
            try:
                self._run(file, vars(module), exercises)
                return module
            except BaseException as error:
                stop = self.stop_for(error)
                stop.file, stop.inside = stop.file or file, ""
                if stop.kind in (StopKind.ERROR, StopKind.ASSERTION, StopKind.UNUSABLE):
                    stop.kind = StopKind.IMPORT
                    # The line to move is the one at the top level, not one in what it called.
                    for frame, line in traceback.walk_tb(error.__traceback__):
                        if is_student(frame) and frame.f_code.co_name == "<module>":
                            _point_at(stop, frame, line)
        placeholder = self._placeholder(stop)
        vars(module).update(dict.fromkeys(exercises, placeholder))
        vars(module)["__getattr__"] = lambda name: _unless_special(name, placeholder)
        return module

    def _run(self, file: str, names: dict[str, Any], exercises: list[str]) -> None:
        path = str(self._folder / file)
        compiled = compile_file(self._sources[file], path, frozenset(exercises))
        linecache.cache[path] = (0, None, compiled.lines, path)
        names.update(
            __file__=path,
            __builtins__={**vars(builtins), "__import__": self._import},
            __used__=self.used,
            __exercises__=self.homes,
            __unfinished__=(NotImplementedError, Unavailable),
        )
        for name in exercises:
            names[name] = self._placeholder(Stop(StopKind.MISSING, inside=name, file=file))
        for name, error in compiled.broken.items():
            line = error.lineno or 0
            source = "".join(compiled.lines[line - 1 : line]).strip()
            stop = Stop(StopKind.SYNTAX, type(error).__name__, error.msg, name, file, line, source)
            names[name] = self._placeholder(stop)
        exec(compiled.code, names)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if f"{name}.py" in self._files:
            return self.load(f"{name}.py")
        if level and not name:
            package = ModuleType("")
            vars(package).update({n: self._import(n) for n in fromlist})
            return package
        if name.partition(".")[0] in LIBRARIES:
            return builtins.__import__(name, globals, locals, fromlist, level)
        # Importing a plotting library does no harm; running it would depend on the machine.
        return self._placeholder(Stop(StopKind.NOT_ALLOWED, "import", name))

    def _placeholder(self, stop: Stop) -> type:
        """Stands for what could not be loaded. A class can be a function, a base or a module."""
        program = self

        class Absent(type):
            def __getattr__(cls, name: str) -> Any:
                return [] if name == "__all__" else _unless_special(name, cls)

            def __getitem__(cls, key: object) -> type:
                return cls

            def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
                if stop.kind == StopKind.NOT_ALLOWED:
                    program.forbidden_use = locate(sys._getframe(), "import", stop.text)
                    program.forbidden_use.inside = ""  # It stops the callers too.
                raise Unavailable(stop)

        return Absent("Absent", (), {})

    def stop_for(self, error: BaseException) -> Stop:
        """Describe an exception by the last line of the student's code that it passed through."""
        if isinstance(error, Unavailable):
            return error.stop
        stop = Stop(StopKind.ASSERTION if isinstance(error, AssertionError) else StopKind.UNUSABLE)
        stop.error = type(error).__name__
        try:
            stop.text = str(error).strip()[:TEXT_LIMIT]
        except Exception:
            stop.text = "?"
        if isinstance(error, SyntaxError) and Path(error.filename or "").name in self._files:
            file, source = Path(error.filename or "").name, (error.text or "").strip()
            return Stop(StopKind.SYNTAX, stop.error, error.msg, "", file, error.lineno or 0, source)
        for frame, line in traceback.walk_tb(error.__traceback__):
            if is_student(frame):
                stop.kind = StopKind.ERROR
                _point_at(stop, frame, line)
                stop.inside = _exercise_of(frame) or stop.inside
        if isinstance(error, NotImplementedError) and "NotImplementedError" in stop.source:
            stop.kind = StopKind.NOT_STARTED
        return stop


def _exercise_of(frame: FrameType) -> str:
    names = (frame.f_code.co_name, type(frame.f_locals.get("self")).__name__)
    return next((name for name in names if name in frame.f_globals["__exercises__"]), "")


def is_student(frame: FrameType) -> bool:
    return "__used__" in frame.f_globals


def can_break_off(frame: FrameType | None) -> bool:
    """Whether `frame` runs inside the code under test, and not halfway through an import."""
    stack = [each for each, _line in traceback.walk_stack(frame)] if frame else []
    is_importing = any("importlib._bootstrap" in each.f_code.co_filename for each in stack)
    return any(map(is_student, stack)) and not is_importing


def locate(start: FrameType, error: str, text: str) -> Stop:
    """A broken ban, at the nearest line of the student's code that is running."""
    stop = Stop(StopKind.NOT_ALLOWED, error, text)
    for frame, line in traceback.walk_stack(start):
        if is_student(frame):
            if not stop.file:
                _point_at(stop, frame, line)
            stop.inside = stop.inside or _exercise_of(frame)
    return stop


def _point_at(stop: Stop, frame: FrameType, line: int | None) -> None:
    path = frame.f_code.co_filename
    stop.file, stop.line = Path(path).name, line or 0
    stop.source = linecache.getline(path, stop.line).strip()[:TEXT_LIMIT]


def _unless_special(name: str, placeholder: type) -> type:
    if name.startswith("__"):
        raise AttributeError(name)
    return placeholder
