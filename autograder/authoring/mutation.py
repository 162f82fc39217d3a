"""Mutation testing: mutmut makes small changes to the solutions, and the tests must notice each."""

import multiprocessing
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

from autograder.authoring.bench import Bench
from autograder.course.bundle import build_bundle
from autograder.course.model import Assignment
from autograder.course.solution_files import read_equivalents
from autograder.course.stubs import REGION
from autograder.grading.trusted import program_of
from autograder.kit.judging.compare import first_difference
from autograder.kit.recording.cases import Case

SURVIVED = 86  # An exit code that neither Python nor a crash gives.


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    # The function or class that holds the change.
    definition: str
    # "old => new", as equivalent.yaml lists it.
    change: str
    source: str


@dataclass
class MutationReport:
    killed: int = 0
    equivalent: int = 0
    survivors: list[Mutant] = field(default_factory=list)
    # Listed as equivalent, but killed or no longer made.
    outdated: list[str] = field(default_factory=list)


def mutate(assignment: Assignment) -> MutationReport:
    bench, report = Bench(build_bundle(assignment)), MutationReport()
    dropped, confirmed = bench.spec.dropped, set()
    listed = {each for each in read_equivalents(assignment) if each[0] not in dropped}
    for file in assignment.student_files:
        for mutant in mutants_of(file, bench.bundle.solutions[file]):
            if mutant.definition in dropped:
                continue
            if not _survives(bench, mutant):
                report.killed += 1
            elif (mutant.definition, mutant.change) in listed:
                report.equivalent += 1
                confirmed.add((mutant.definition, mutant.change))
            else:
                report.survivors.append(mutant)
    report.outdated = [f"{name}: {change}" for name, change in sorted(listed - confirmed)]
    return report


def mutants_of(file: str, source: str) -> Iterator[Mutant]:
    """The mutants of the code that students write: what lies between the solution markers."""
    regions = [
        range(source.count("\n", 0, region.start()) + 1, source.count("\n", 0, region.end()) + 1)
        for region in REGION.finditer(source)
    ]
    wrapper = MetadataWrapper(libcst.parse_module(source))
    module, places = wrapper.module, wrapper.resolve(PositionProvider)

    def text(node: libcst.CSTNode) -> str:
        return " ".join(module.code_for_node(node).split())

    for statement in module.body:
        name = getattr(getattr(statement, "name", None), "value", file)
        for node, context in _nodes(statement, statement):
            if not any(places[node].start.line in region for region in regions):
                continue
            for kind, _title, operator in mutation_operators:
                for changed in operator(node) if isinstance(node, kind) else ():
                    after = changed if context is node else context.deep_replace(node, changed)
                    mutated = module.deep_replace(node, changed)
                    assert isinstance(mutated, libcst.Module)
                    change = f"{text(context)} => {text(after)}"
                    yield Mutant(file, places[node].start.line, name, change, mutated.code)


def _nodes(
    node: libcst.CSTNode, context: libcst.CSTNode
) -> Iterator[tuple[libcst.CSTNode, libcst.CSTNode]]:
    """Each node that runs, with an enclosing one that is long enough to say where it is."""
    if isinstance(node, libcst.Annotation):
        return
    if isinstance(node, libcst.Expr) and isinstance(node.value, libcst.BaseString):
        return
    long_enough = (libcst.Call, libcst.Subscript, libcst.BinaryOperation, libcst.Comparison)
    whole_block = isinstance(context, libcst.BaseCompoundStatement)
    if isinstance(
        node, (*long_enough, libcst.BaseSmallStatement, libcst.BaseCompoundStatement)
    ) or (whole_block and isinstance(node, libcst.BaseExpression)):
        context = node
    yield node, context
    for child in node.children:
        yield from _nodes(child, context)


def _survives(bench: Bench, mutant: Mutant) -> bool:
    """Whether the mutant passes. It runs in a fork, since it may never end or crash Python."""
    name, seed = mutant.definition, bench.bundle.seed
    # An exercise's own tests must notice a change in it; any test may notice one in a helper.
    cases = [case for case in bench.cases if case.spec.exercise == name] or bench.cases
    for exercise in {case.spec.exercise for case in cases}:
        bench.oracle(seed).records(exercise)
    process = multiprocessing.get_context("fork").Process(target=_try, args=(bench, mutant, cases))
    process.start()
    process.join()
    return process.exitcode == SURVIVED


def _try(bench: Bench, mutant: Mutant, cases: list[Case]) -> None:
    import resource

    import psutil

    limits, seed = bench.bundle.limits, bench.bundle.seed
    memory = psutil.Process().memory_info().vms + limits.memory_mb * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (int(limits.seconds) + 5,) * 2)
    program = program_of(bench.bundle, bench.bundle.solutions | {mutant.file: mutant.source})
    for case in cases:
        record = bench.run_cases(program, seed, [case])[case.spec.name]
        expected = bench.oracle(seed).records(case.spec.exercise)
        if first_difference(record, expected[case.spec.name]):
            os._exit(0)
    os._exit(SURVIVED)
