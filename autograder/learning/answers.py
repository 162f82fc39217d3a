"""The bundled course's references and their walkthroughs, for a workspace's `check.py solution`."""

import re
from dataclasses import dataclass

from autograder.authoring.prose import translate_file
from autograder.course.files import read_text
from autograder.course.model import BUNDLED, load_course
from autograder.course.stubs import without_markers
from autograder.course.translations import catalogue_for
from autograder.course.yaml_files import read_listing
from autograder.kit.recording.definitions import Definitions


@dataclass(frozen=True)
class Answer:
    code: str
    walkthrough: str


def answer(assignment_name: str, exercise: str, language: str) -> Answer | None:
    """None if the installed course has no such exercise."""
    assignment = load_course(BUNDLED, language).assignments.get(assignment_name)
    files = {each.name: each.file for each in assignment.exercises} if assignment else {}
    if not assignment or exercise not in files:
        return None
    folder = assignment.solutions_dir
    file, catalogue = files[exercise], catalogue_for(assignment)
    english = without_markers(read_text(folder / file)).encode()
    source = translate_file(file, english, lambda text: catalogue.get(text, text))
    by_language = read_listing(folder / "walkthroughs.yaml", dict[str, str], 1)[1].get(exercise, {})
    text = by_language.get(language) or by_language.get("en", "")
    paragraphs = re.sub(r"(?<=\S)\n(?=\S)", " ", text.strip())
    return Answer(Definitions(source).code(exercise), paragraphs)
