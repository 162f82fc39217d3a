"""Runs a draft's tests on its solutions, to learn which exercise each test is about."""

import ast
import contextlib
import inspect
import re
import tempfile
import textwrap
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.course.bundle import build_bundle
from autograder.course.plain_tests import fits
from autograder.errors import Problems, UserError
from autograder.grading.plain_cases import collected_tests, is_skipped, records_of
from autograder.grading.trusted import program_of
from autograder.importing.draft import Draft, add_to_course
from autograder.importing.mentions import examples_in, mentions_in
from autograder.importing.scaffolds import start_course
from autograder.importing.source import some
from autograder.kit.plain.running import PlainTests
from autograder.kit.spec import TestSpec


@dataclass(frozen=True)
class Seen:
    test: TestSpec
    # The exercises whose code ran, and those that the test's own text names.
    ran: set[str]
    named: set[str]


def attribute_tests(draft: Draft) -> None:
    """Gives each exercise its tests and its points, and drops those that get none."""
    if not draft.exercises:
        raise UserError("The tests use nothing of the solutions that students would have to write.")
    seen, skipped = _try_out(draft)
    order = list(draft.exercises)
    owners = {name: _owner(each, order) for name, each in seen.items()}
    for name in order:
        _share_a_test(name, draft, owners, seen)
    for name, exercise in list(draft.exercises.items()):
        own = [test for test, owner in owners.items() if owner == name]
        exercise.points = sum(seen[test].test.weight or 1 for test in own if test not in skipped)
        exercise.tests = _patterns(own, owners)
        if not exercise.points:
            del draft.exercises[name]
    homeless = [test for test, owner in owners.items() if owner not in draft.exercises]
    draft.left_out = _patterns(homeless, {t: o * (t not in homeless) for t, o in owners.items()})
    draft.assumptions.insert(
        0, "A test is worth one point, and goes to the exercise that it is about."
    )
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
    trial = replace(
        draft, exercises={n: replace(e, points=1, tests=["*"]) for n, e in draft.exercises.items()}
    )
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        try:
            bundle = build_bundle(add_to_course(trial, start_course(Path(folder))), seed="")
        except UserError as error:
            raise UserError(
                *(re.sub(r"\S*course\.yaml: ", "", text) for text in error.args)
            ) from None
    plain, problems = PlainTests(bundle.room, bundle.spec.outline.modules), Problems()
    tests = [replace(t, exercise=first) for t in collected_tests(bundle, plain, problems).values()]
    problems.stop_if_any()
    items = plain.sitting(program_of(bundle, bundle.solutions)).items
    named = {test.name: _names_in(items[test.name]) & draft.exercises.keys() for test in tests}
    # One by one, so that a test which hangs takes no other with it.
    patient = replace(bundle, limits=bundle.limits.model_copy(update={"seconds": 60}))
    vars(patient)["room"] = bundle.room
    records = records_of(patient, plain, tests, bundle.solutions)
    seen = {t.name: Seen(t, set(records[t.name].used), named[t.name]) for t in tests}
    return seen, {name for name, record in records.items() if is_skipped(record)}


def _names_in(item: Any) -> set[str]:
    trees: list[ast.AST] = list(examples_in(item.dtest.docstring)) if hasattr(item, "dtest") else []
    with contextlib.suppress(AttributeError, OSError, SyntaxError, TypeError):
        trees = [ast.parse(textwrap.dedent(inspect.getsource(item.function)))]
    found = mentions_in(trees)
    return found.names | found.attributes


def _owner(seen: Seen, order: list[str]) -> str:
    """The exercise that the test's name speaks of, or else the last that its text calls."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    file, *_, last = levels = seen.test.name.partition("[")[0].split("::")
    is_doctest = not re.search("test", file.rpartition("/")[2])
    if is_doctest and levels[1] in order:
        return levels[1]

    def merit(name: str) -> tuple[Any, ...]:
        spoken = [len(name) * (plain(name) in plain(level)) for level in (last, levels[-2])]
        is_called = name in seen.ran and name in seen.named
        return name in seen.ran or any(spoken), *spoken, is_called, order.index(name)

    return max(seen.ran | seen.named, key=merit, default="")


def _share_a_test(
    name: str, draft: Draft, owners: dict[str, str], seen: Mapping[str, Seen]
) -> None:
    """Code that the tests only build on takes one of them, so that a fault in it costs once."""
    file, counts = draft.exercises[name].file, Counter(owners.values())
    is_handed_in = any(counts[other] for other, e in draft.exercises.items() if e.file == file)
    using = [
        t for t, each in seen.items() if name in each.ran | (set() if is_handed_in else each.named)
    ]
    for test in [test for test in using if counts[owners[test]] > 1 and not counts[name]][:1]:
        owners[test] = name


def _patterns(own: list[str], owners: Mapping[str, str]) -> list[str]:
    """The shortest names that cover these tests and no other: files, classes or single tests."""

    def widest(test: str) -> str:
        ends = [found.start() for found in re.finditer(r"::|\[", test)]
        ends = ends if "test" in test[: ends[0]].rpartition("/")[2] else ends[1:]
        return next(
            pattern
            for pattern in (test[:end] for end in [*ends, len(test)])
            if pattern == test or all(other in own for other in owners if fits(other, pattern))
        )

    return list(dict.fromkeys(map(widest, own)))
