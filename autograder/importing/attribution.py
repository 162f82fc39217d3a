"""Runs a draft's tests on its solutions, to learn which exercise each test is about."""

import ast
import contextlib
import functools
import inspect
import re
import tempfile
import textwrap
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.course.bundle import build_bundle
from autograder.course.plain_tests import fits
from autograder.course.schema import Limits
from autograder.errors import Problems, UserError
from autograder.grading.plain_cases import collected_tests, is_skipped, records_of
from autograder.grading.trusted import program_of
from autograder.importing.draft import Draft
from autograder.importing.entries import add_to_course
from autograder.importing.mentions import examples_in
from autograder.importing.scaffolds import start_course
from autograder.importing.source import some
from autograder.kit.plain.running import PlainTests
from autograder.kit.spec import TestSpec

EXCEPTION_CLASS = re.compile(r"(?m)^class (\w+)\(.*(?:Error|Exception)")
# A slow test must still show what it runs. `verify` will say that it is slow.
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Seen:
    test: TestSpec
    # The exercises whose code ran, and the names in the test's own text.
    ran: set[str]
    named: list[str]
    named_in_file: set[str]


def attribute_tests(draft: Draft) -> None:
    """Gives each exercise its tests and its points, and drops those that get none."""
    if not draft.exercises:
        raise UserError("The tests use nothing of the solutions that students would have to write.")
    seen, skipped = _try_out(draft)
    order = list(draft.exercises)
    exceptions = EXCEPTION_CLASS.findall("".join(draft.solutions.values()))
    owners: dict[str, str] = {}
    latest: dict[str, str] = {}
    for name, each in seen.items():
        # It may check what setUpClass, or the top of its file, has computed.
        file = name.partition("::")[0]
        in_file = [other for other in order if other in each.named_in_file]
        owner = _owner(each, order, exceptions) or latest.get(file) or "".join(in_file[-1:])
        owners[name] = latest[file] = owner
    _have_each_file_handed_in(draft, owners, seen)
    for name, exercise in list(draft.exercises.items()):
        own = [test for test, owner in owners.items() if owner == name]
        exercise.points = sum(seen[test].test.weight or 1 for test in own if test not in skipped)
        exercise.tests = _patterns(own, owners)
        if not exercise.points:
            del draft.exercises[name]
    homeless = [test for test, owner in owners.items() if owner not in draft.exercises]
    draft.left_out = _patterns(homeless, {t: o * (t not in homeless) for t, o in owners.items()})
    draft.assumptions[:0] = ["A test is worth one point, and goes to the exercise that it runs."]
    for text, names in {
        "These tests run no exercise, and are left out": set(homeless) - skipped,
        "These tests are skipped with the reference, and do not count": skipped,
        "Students write these too, for no points of their own": set(order) - {*draft.exercises},
    }.items():
        titles = sorted(name.partition("[")[0] for name in names)
        draft.assumptions += [f"{text}: {some(titles)}."] * bool(names)
    if not draft.exercises:
        raise UserError("No test runs any function or class of the solutions.")


def _try_out(draft: Draft) -> tuple[dict[str, Seen], set[str]]:
    first = next(iter(draft.exercises))
    exercises = {name: replace(e, points=1, tests=["*"]) for name, e in draft.exercises.items()}
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        try:
            trial = add_to_course(replace(draft, exercises=exercises), start_course(Path(folder)))
            bundle = build_bundle(replace(trial, limits=Limits(seconds=PATIENCE_SECONDS)), seed="")
        except UserError as error:
            texts = (re.sub(r"\S*course\.yaml: ", "", text) for text in error.args)
            raise UserError(*texts) from None
    plain, problems = PlainTests(bundle.room, bundle.spec.outline.modules), Problems()
    tests = [replace(t, exercise=first) for t in collected_tests(bundle, plain, problems).values()]
    problems.stop_if_any()
    items = plain.sitting(program_of(bundle, bundle.solutions)).items
    named = {test.name: _names_in(items[test.name]) for test in tests}
    records, files = records_of(bundle, plain, tests, bundle.solutions), draft.public | draft.hidden

    @functools.cache
    def words_in(file: str) -> set[str]:
        return set(re.findall(r"\w+", files.get(file, b"").decode(errors="replace")))

    seen = {
        t.name: Seen(t, set(records[t.name].used), named[t.name], words_in(t.name.split("::")[0]))
        for t in tests
    }
    return seen, {name for name, record in records.items() if is_skipped(record)}


def _names_in(item: Any) -> list[str]:
    """Those in the test's own text. The last is the outermost in its last statement."""
    trees: list[ast.AST] = list(examples_in(item.dtest.docstring)) if hasattr(item, "dtest") else []
    with contextlib.suppress(AttributeError, OSError, SyntaxError, TypeError):
        trees = [ast.parse(textwrap.dedent(inspect.getsource(item.function)))]
    nodes = (n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Name | ast.Attribute))
    in_order = sorted(nodes, key=lambda node: (node.lineno, -node.col_offset))
    return [node.id if isinstance(node, ast.Name) else node.attr for node in in_order]


def _owner(seen: Seen, order: list[str], exceptions: Collection[str]) -> str:
    """Of the code that the test runs: what its name speaks of, or else what it calls last."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    file, *_, last = levels = seen.test.name.partition("[")[0].split("::")
    is_doctest = not re.search("test", file.rpartition("/")[2])
    if is_doctest and levels[1] in order:
        return levels[1]
    places = {name: place for place, name in enumerate(seen.named, 1) if name in order}

    def merit(name: str) -> tuple[Any, ...]:
        spoken = [len(name) * (plain(name) in plain(level)) for level in (last, levels[-2])]
        is_at_work = name in seen.ran and name not in exceptions
        return is_at_work, name in places, *spoken, places.get(name, 0), order.index(name)

    return max(seen.ran | places.keys(), key=merit, default="")


def _have_each_file_handed_in(
    draft: Draft, owners: dict[str, str], seen: Mapping[str, Seen]
) -> None:
    """A file is handed in only if it has an exercise. One that has none takes a test."""
    for file in dict.fromkeys(exercise.file for exercise in draft.exercises.values()):
        names = [name for name, exercise in draft.exercises.items() if exercise.file == file]
        counts = Counter(owners.values())
        if any(counts[name] for name in names):
            continue
        spare = (test for test in seen if counts[owners[test]] > 1)
        uses = [(t, n) for t in spare for n in names if n in (*seen[t].ran, *seen[t].named)]
        if not uses:
            raise UserError(
                f"The tests use {some(names)} of {file}, but none is about that file. If students "
                f"get it, import with --given {file}. If they write it, add a test of it."
            )
        owners.update(uses[:1])


def _patterns(own: list[str], owners: Mapping[str, str]) -> list[str]:
    """The shortest names that cover these tests and no other: files, classes or single tests."""

    @functools.cache
    def covers_no_other(pattern: str) -> bool:
        return not any(fits(other, pattern) for other in owners.keys() - set(own))

    def widest(test: str) -> str:
        ends = [found.start() for found in re.finditer(r"::|\[", test)]
        ends = ends if "test" in test[: ends[0]].rpartition("/")[2] else ends[1:]
        return next(
            pattern
            for pattern in (test[:end] for end in [*ends, len(test)])
            if pattern == test or covers_no_other(pattern)
        )

    return list(dict.fromkeys(map(widest, own)))
