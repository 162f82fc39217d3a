"""The texts that the single notebook and nbgrader's driver notebook share."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from autograder.authoring.prose import translate_markdown
from autograder.course.handouts import EXAMPLE, handout_of, split_at_headings
from autograder.course.model import Assignment
from autograder.kit.home.interfaces import InNotebook
from autograder.kit.home.trying import usual_imports
from autograder.kit.i18n import _
from autograder.kit.text import due_text
from autograder.releases.guide import LABS_GUIDE

IMPORT_CHECK = "from _kit.notebook import check, hint"


def handout_sections(assignment: Assignment) -> list[str]:
    """The handout, split at its headings. A folder's guide to the terminal is left out."""
    return split_at_headings(translate_markdown(handout_of(assignment), _))


def how_to_try_examples(assignment: Assignment) -> str:
    text = _("To try the examples that start with `>>>`, first run these lines in a cell:")
    imports = usual_imports(assignment.libraries is None or "torch" in assignment.libraries)
    return "\n    ".join([f"{text}\n", *imports]) if EXAMPLE.search(handout_of(assignment)) else ""


def due_sentence(assignment: Assignment) -> str:
    if assignment.due is None:
        return ""
    return _("Due: **{due}**").format(due=due_text(assignment.due.isoformat()))


def how_to_get_a_hint(assignment: Assignment) -> str:
    command = InNotebook().hint(assignment.exercises[0].name)
    return _("For a hint, run a cell like `{command}`.").format(command=command)


def where_the_labs_are(released: Mapping[str, bytes], folder: str) -> str:
    text = _("When your tests pass, see your code at work in the ungraded labs: {link}")
    path = PurePosixPath(folder, LABS_GUIDE)
    return text.format(link=f"[{path}]({path})") if LABS_GUIDE in released else ""
