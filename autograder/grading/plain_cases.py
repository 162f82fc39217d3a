"""Finds an assignment's plain tests, by running them on the reference and on the stubs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pytest

from autograder.course.bundle import Bundle
from autograder.course.plain_tests import fits, owner_of
from autograder.errors import Problems
from autograder.grading.trusted import TrustedRun, program_of
from autograder.kit.plain.failures import cause_of
from autograder.kit.plain.running import PlainTests
from autograder.kit.plain.shelving import shelved
from autograder.kit.recording.cases import Case, purpose_in
from autograder.kit.recording.output import quietly
from autograder.kit.records import Record
from autograder.kit.spec import PLAIN, STARTED, TestSpec

SKIPS = ("Skipped", "XFailed", "SkipTest")


def plain_cases(bundle: Bundle) -> list[Case]:
    """Without those that the reference skips. The public ones come first."""
    plain, problems = PlainTests(bundle.room, bundle.spec.outline.modules), Problems()
    found = collected_tests(bundle, plain, problems)
    problems.stop_if_any()
    problems.add(*_pattern_problems(bundle, list(found)))
    problems.stop_if_any()
    owners = {name: owner_of(name, bundle.patterns) for name in found}
    tests = [replace(found[name], exercise=owner) for name, owner in owners.items() if owner]
    records = records_of(bundle, plain, tests, bundle.solutions)
    tests = [test for test in tests if not is_skipped(records[test.name])]
    on_stubs = records_of(bundle, plain, tests, bundle.stubs)
    tests = [replace(test, no_points=not on_stubs[test.name].stop) for test in tests]
    return [*map(plain.case, sorted([*tests, *_signs_of_life(bundle, tests)], key=_is_hidden))]


def collected_tests(bundle: Bundle, plain: PlainTests, problems: Problems) -> dict[str, TestSpec]:
    """By name, with no exercise yet."""
    hidden, public = shelved(bundle.hidden_test_files, {}), shelved(bundle.public_test_files, {})
    for path in sorted(hidden.keys() & public.keys()):
        problems.add(f"{PLAIN}/{path} is both in tests/ and beside the solutions. Rename one.")
    program = program_of(bundle, bundle.solutions)
    with quietly():
        sitting = plain.sitting(program)
    for node, error in sitting.uncollected.items():
        if (stop := program.stop_for(cause_of(error))).error not in SKIPS:
            cause = f"{stop.error}: {stop.text}" if stop.error else f"it uses {stop.text}"
            problems.add(f"pytest cannot collect {node} with the reference solution. {cause}")
    return {
        name: _spec_of(name, item, is_hidden=name.partition("::")[0] in hidden)
        for name, item in sitting.items.items()
        if not item.get_closest_marker("xfail")
    }


def records_of(
    bundle: Bundle, plain: PlainTests, tests: list[TestSpec], sources: Mapping[str, str]
) -> dict[str, Record]:
    trusted = TrustedRun(program_of(bundle, sources), "", bundle.limits.seconds)
    return {test.name: trusted.record(plain.case(test)) for test in tests}


def is_skipped(record: Record) -> bool:
    return record.stop is not None and record.stop.error in SKIPS


def _spec_of(name: str, item: pytest.Item, is_hidden: bool) -> TestSpec:
    function: Any = getattr(item, "function", None)
    cell, points = item.get_closest_marker("cell"), item.get_closest_marker("points")
    # gradescope-utils' @weight leaves an attribute.
    weight = points.args[0] if points else getattr(function, "__weight__", None)
    part = cell.args[1] if cell else ""
    if isinstance(item, pytest.DoctestItem):
        part = f"{name.partition('::')[2].replace('::', '.')} (doctest)"
    return TestSpec(
        name=name,
        record=name,
        exercise="",
        purpose="" if is_hidden or not function else purpose_in(function),
        example=False,
        no_points=False,
        gpu=False,
        hidden=is_hidden,
        is_plain=True,
        weight=None if weight is None else float(weight),
        part=part,
    )


def _pattern_problems(bundle: Bundle, names: list[str]) -> Iterator[str]:
    where = f"{bundle.course_folder / 'course.yaml'}: {bundle.spec.name}"
    for name in (n.partition("[")[0] for n in names if owner_of(n, bundle.patterns) is None):
        yield f"{where}: add '{name}' to the `tests` of an exercise, or to `left_out`."
    for owner, patterns in bundle.patterns.items():
        for pattern in (p for p in patterns if owner and not any(fits(n, p) for n in names)):
            yield f"{where}: {owner} lists '{pattern}', and no plain test has that name. Mend it."


def _signs_of_life(bundle: Bundle, tests: list[TestSpec]) -> Iterator[TestSpec]:
    """With only hidden tests, a student could not even see whether an exercise is started."""
    checked = {test.exercise for test in tests if not test.hidden and not test.no_points}
    for exercise in dict.fromkeys(test.exercise for test in tests if test.exercise not in checked):
        name = f"{bundle.spec.homes[exercise]}::{exercise}{STARTED}"
        yield TestSpec(name, name, exercise, "", False, True, False, False, is_plain=True, weight=0)


def _is_hidden(test: TestSpec) -> bool:
    return test.hidden
