"""Finds each exercise's lesson in the handouts."""

from autograder.course.handouts import Section, examples_for, reference_calls, sections_of
from autograder.course.model import Assignment, Course
from autograder.kit.i18n import _
from autograder.kit.plan import Lesson

NO_SECTION = Section("", 0, [])


def lessons_of(course: Course, assignment: Assignment) -> list[Lesson]:
    """With headings in the language in use. Examples come only from sections already read."""
    sections = {each.name: sections_of(each) for each in course.one_or_all(None)}
    calls, earlier, lessons = reference_calls(assignment), list[str](), []
    for owner, exercise in course.in_learning_order():
        own = sections[owner.name].get(exercise.name, NO_SECTION)
        if owner.name == assignment.name:
            examples = examples_for(calls[exercise.name], own.examples, earlier)
            heading = _(own.heading).lstrip("# ").replace("`", "")
            lessons.append(Lesson(exercise.name, exercise.file, "", heading, own.minutes, examples))
        earlier += own.examples
    return lessons
