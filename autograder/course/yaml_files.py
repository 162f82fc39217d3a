"""Reads a YAML file into a model, and turns each typo into the key and the fix."""

import contextlib
import difflib
import functools
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from autograder.errors import Problems, UserError

T = TypeVar("T")
# Changes the data so that the value at this place is no problem.
Mend = Callable[[Any, Sequence[Any]], None]
MOST_MENDINGS = 200
ODD_SPACES = {"\t": "a tab", "\xa0": "a no-break space", "\u3000": "a full-width space"}
NAME_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9_-]*$"
Name = Annotated[str, Field(pattern=NAME_PATTERN)]


def _inside(path: str) -> str:
    inner = PurePosixPath(path.replace("\\", "/"))
    if inner.is_absolute() or ".." in inner.parts or not inner.parts:
        raise ValueError(f"'{path}' must lie inside the assignment's folder under exercises/.")
    return str(inner)


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError("this autograder reads format 1. Upgrade it, or write 1.")
    return version


InnerPath = Annotated[str, AfterValidator(_inside)]
# The `format` of a file that has had no other yet.
FormatOne = Annotated[int, AfterValidator(_known_format)]


class Strict(BaseModel):
    """A model that refuses keys it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def suggest(word: str, choices: Iterable[str]) -> str:
    """The sentence that follows "unknown ...": the nearest choice, or all of them."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    if near:
        return f"Did you mean '{by_lower_case[near[0]]}'?"
    return f"Choose from: {', '.join(by_lower_case.values()) or '(none defined)'}."


class _Loader(yaml.CBaseLoader):
    """Leaves every scalar as text for the model to read, so that the id 0012 stays as it is."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _value in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"duplicate key {key.value!r}", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path, shape: type[T]) -> T:
    return _validated(path, _load(path), shape)


def read_mending(path: Path, shape: type[T], problems: Problems, mend: Mend) -> T:
    """Notes the file's problems, and goes on with what is left when `mend` has dealt with them."""
    data = _without_blanks(_load(path) or {}, shape)
    with problems.noted():
        return _validated(path, data, shape)
    for _attempt in range(MOST_MENDINGS):
        try:
            return TypeAdapter(shape).validate_python(data)
        except ValidationError as error:
            with contextlib.suppress(LookupError, TypeError):
                mend(data, error.errors()[0]["loc"])
    raise UserError(*problems.texts)


def read_listing(path: Path, shape: type[T], newest: int) -> tuple[int, dict[str, T]]:
    """The format and the entries of an optional file of `name: entry` lines. The default is 1."""
    data = _load(path) if path.exists() else {}
    # An exercise may be called "format" too, but its entry is never one word.
    has_format = isinstance(data, dict) and isinstance(data.get("format"), str)
    version = (data.pop("format") if has_format else "") or "1"
    if version not in map(str, range(1, newest + 1)):
        raise UserError(
            f"{path} has format {version:.20}, and this autograder reads up to format {newest}. "
            "Upgrade it, or mend that line."
        )
    return int(version), _validated(path, data, dict[str, shape])  # type: ignore[valid-type]


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return yaml.load(file, _Loader)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise UserError(
            f"{path} is not valid YAML (saved as UTF-8):\n{error}{_odd_spaces(path)}"
        ) from None


def _validated(path: Path, data: Any, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_python(_without_blanks(data or {}, shape))
    except ValidationError as error:
        problems = (_explain(problem, shape) for problem in error.errors())
        raise UserError(*(f"{path}: {problem}" for problem in problems)) from None


def _odd_spaces(path: Path) -> str:
    """Names the first character that only looks like a space. The parser's message does not."""
    lines = path.read_text("utf-8", errors="replace").split("\n")
    for number, line in enumerate(lines, 1):
        for character, name in ODD_SPACES.items():
            if character in line:
                return f"\nLine {number} has {name}. Type plain spaces there."
    return ""


def _without_blanks(data: Any, shape: Any) -> Any:
    """Drops known keys that have no value, so that a bare `due:` means no due date."""
    if not isinstance(data, dict):
        return data
    kept = {}
    for key, value in data.items():
        inner = _shape_at(shape, key)
        if value not in ("", "null", "~") or inner is None:
            kept[key] = _without_blanks(value, inner)
    return kept


def _explain(problem: Mapping[str, Any], shape: Any) -> str:
    where = ".".join(map(str, problem["loc"])) or "top level"
    if problem["type"] == "extra_forbidden":
        *parents, key = problem["loc"]
        return f"{where}: unknown key. {suggest(str(key), _keys_at(shape, parents))}"
    if problem["type"] == "missing":
        return f"{where}: this key is required. Add it."
    if problem["type"] == "value_error":
        return f"{where}: {problem['ctx']['error']}"
    if problem["type"] in ("model_type", "dict_type"):
        return f"{where}: expected 'key: value' lines here, found {problem['input']!r:.60}."
    return f"{where}: {problem['msg']}; found {problem['input']!r:.60}."


def _keys_at(shape: Any, parents: list[Any]) -> list[str]:
    return list(_required(functools.reduce(_shape_at, parents, shape)).model_fields)


def _shape_at(shape: Any, key: Any) -> Any:
    """The type of a model's field or of a container's items; None for an unknown key."""
    shape = _required(shape)
    if fields := getattr(shape, "model_fields", None):
        return fields[key].annotation if key in fields else None
    return next(reversed(typing.get_args(shape)), None)


def _required(shape: Any) -> Any:
    return typing.get_args(shape)[0] if type(None) in typing.get_args(shape) else shape
