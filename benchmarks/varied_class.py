"""Generates the varied class: many styles, faults in no catalogue, and no two submissions alike."""

import ast
import builtins
import random
from collections.abc import Iterator

from autograder.authoring.mutation import mutants_of
from autograder.authoring.sample_class import GeneratedStudent
from autograder.authoring.subject import placed_correct_edits
from autograder.course.bundle import build_bundle
from autograder.course.edits import edited
from autograder.course.model import Assignment
from autograder.course.solution_files import read_equivalents
from autograder.course.stubs import without_markers
from autograder.course.syntax import Code, Splice, bare_code, bound_by, spliced
from benchmarks.answers import BATCHES, answered, right_answer, wrong_answers

Files = dict[str, str]
# The files, and the exercises in them that are wrong.
Start = tuple[Files, set[str]]
# Of 36 students. The last three kinds are in no catalogue.
KINDS = {"right": 24, "known": 6, "two_known": 2, "unlisted": 2, "crash": 1, "hang": 1}
ENDLESS = "while True: pass\n"


def varied_class(assignment: Assignment) -> Iterator[tuple[str, GeneratedStudent]]:
    """Each with its kind. They differ in their code, whatever its comments and names."""
    writer, seen = _Writer(assignment), set()
    kinds = [kind for kind, count in KINDS.items() for _ in range(count)]
    for number, kind in enumerate(writer.dice.sample(kinds, len(kinds)), 1):
        while True:
            files = writer.restyled(*getattr(writer, kind)())
            if (code := tuple(map(bare_code, files.values()))) not in seen:
                break
        seen.add(code)
        files = {file: f"# Generated for s{number}\n{text}" for file, text in files.items()}
        yield kind, GeneratedStudent(f"s{number}", "right" if kind == "right" else "wrong", files)


class _Writer:
    def __init__(self, assignment: Assignment) -> None:
        self.dice, self._assignment = random.Random(0), assignment
        self._bundle = bundle = build_bundle(assignment, seed="")
        self._batches = [batch for batch in BATCHES if assignment.name in answered(batch)]
        self._whole = [bundle.solutions | files for files in ({}, *bundle.alternatives.values())]
        self._whole += [right_answer(batch, assignment.name) for batch in self._batches]
        self._styles = {
            e.name: [files[e.file] for files in self._whole] for e in assignment.exercises
        }
        for edit in placed_correct_edits(assignment):
            self._styles[edit.exercise].append(edited(bundle.solutions, [edit])[edit.file])

    def right(self) -> Start:
        return self.dice.choice(self._whole), set()

    def known(self, count: int = 1) -> Start:
        if not (mistakes := self._bundle.mistakes.values()):
            return self.unlisted()
        names = self.dice.sample(sorted({mistake.exercise for mistake in mistakes}), count)
        edits = [self.dice.choice([m for m in mistakes if m.exercise == name]) for name in names]
        return edited(self._bundle.solutions, edits), set(names)

    def two_known(self) -> Start:
        return self.known(2)

    def unlisted(self, kinds: tuple[str, ...] = ("slip", "idea")) -> Start:
        """An answer that was written blind, or a mutant where the assignment has none."""
        if self._batches:
            answers = wrong_answers(self.dice.choice(self._batches), self._assignment.name)
            answer = self.dice.choice([each for each in answers if each.kind in kinds])
            return answer.files, {answer.exercise}
        file, harmless = (
            self.dice.choice(self._assignment.student_files),
            read_equivalents(self._assignment),
        )
        mutants = mutants_of(file, self._bundle.solutions[file])
        mutant = self.dice.choice([m for m in mutants if (m.definition, m.change) not in harmless])
        return self._bundle.solutions | {file: mutant.source}, {mutant.definition}

    def crash(self) -> Start:
        return self.unlisted(("crash",))

    def hang(self) -> Start:
        exercise, files = self.dice.choice(self._assignment.exercises), self._bundle.solutions
        code = Code(files[exercise.file])
        node = code.definitions[exercise.name]
        last = (node.body[-1] if isinstance(node, ast.ClassDef) else node).body[-1]
        at = code.span(last)[0]
        text = spliced(code.text, [Splice(at, at, ENDLESS + " " * last.col_offset)])
        return files | {exercise.file: text}, {exercise.name}

    def restyled(self, files: Files, wrong: set[str]) -> Files:
        """Each right exercise comes from any of its styles that fits into the file."""
        files = {file: without_markers(files[file]) for file in self._assignment.student_files}
        for exercise in (each for each in self._assignment.exercises if each.name not in wrong):
            donor = without_markers(self.dice.choice(self._styles[exercise.name]))
            files[exercise.file] = _with_definition(files[exercise.file], exercise.name, donor)
        return files


def _with_definition(text: str, name: str, donor: str) -> str:
    """Unchanged, if it needs a helper or another import, or is tied to a class by inheritance."""
    own, other = Code(text), Code(donor)
    old, new = own.definitions[name], other.definitions[name]
    read = {node.id for node in ast.walk(new) if isinstance(node, ast.Name)}
    needed = read & bound_by(other.tree.body) - {name, *vars(builtins)}
    public = {each for each in needed if not each.startswith("_")} & bound_by(own.tree.body)
    bases = {ast.unparse(base) for node in own.tree.body for base in getattr(node, "bases", ())}
    parents = {ast.unparse(base) for base in getattr(new, "bases", ())}
    if needed - public or name in bases or parents & public or not hasattr(new, "name"):
        return text
    return spliced(text, [Splice(*own.span(old), donor[slice(*other.span(new))])])
