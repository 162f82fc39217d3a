"""What a workspace says about itself: its front page, and the start and end of each handout."""

import itertools
from collections.abc import Mapping, Sequence

from autograder.course.files import HANDOUT, read_text
from autograder.course.model import Assignment, Course
from autograder.course.translations import LOCALE
from autograder.kit.alone.commands import usage
from autograder.kit.i18n import _
from autograder.kit.plan import Lesson
from autograder.releases.guide import around, command_table, first_steps, section, what_comes_next


def guided(course: Course, assignment: Assignment, files: Mapping[str, bytes]) -> str:
    """An assignment's handout, as a learner gets it."""
    start = section(
        _("How to start"),
        _(
            "Open a terminal in the folder above this one, run `python check.py watch`, and leave "
            "it running. It tests your code each time that you save, and names the next exercise."
        ),
        first_steps(assignment),
        _(
            "If you are stuck, run `python check.py hint` in a second terminal. "
            "[The front page]({link}) has the other commands."
        ).format(link=f"../{HANDOUT}"),
    )
    return around(files, start, [what_comes_next(course, assignment, files, is_linked=True)])


def front_page(
    lessons: Sequence[Lesson], titles: Mapping[str, str], settings: Mapping[str, str]
) -> str:
    glossary = LOCALE / f"{settings['language']}.glossary.md"
    parts = [
        f"# {_('Your workspace')}",
        _(
            "You learn by filling in functions. Each folder here is an assignment, with a handout "
            "to read and files to write in. Open a handout's `README.html` in a browser to see "
            "its formulas and figures. Nothing needs the internet or a GPU."
        ),
        section(
            _("How to start"),
            _("Open a terminal in this folder and run:"),
            "    python check.py watch",
            _(
                "It names your first exercise, with its file and its section of the handout. "
                "Write your code in any editor and save: the tests run by themselves. Ctrl-C "
                "stops. If `python` is not found, try `python3`, or `py` on Windows."
            ),
        ),
        section(_("The path"), _path_table(lessons, titles)),
        section(
            _("Commands"),
            command_table(usage(with_solutions=not settings["course"])),
            _(
                "`check.py` and the labs find the course's Python environment by themselves. For "
                "`pytest`, name that environment's Python:"
            ),
            f"    {_typed(settings['python'])} -m pytest",
        ),
        section(
            _("Updating"),
            _(
                "Run the command that made this folder again. It brings the handouts and the "
                "tests up to date, and leaves every file that you have written in as it is."
            ),
        ),
        *([f"#{read_text(glossary).strip()}"] if glossary.exists() else []),
    ]
    return "\n\n".join(parts) + "\n"


def _path_table(lessons: Sequence[Lesson], titles: Mapping[str, str]) -> str:
    rows = [f"| {_('Handout')} | {_('Exercises')} | {_('Minutes')} |", "|---|---|--:|"]
    for folder, group in itertools.groupby(lessons, lambda lesson: lesson.folder):
        stretch = list(group)
        names = " … ".join(dict.fromkeys(f"`{stretch[at].name}`" for at in (0, -1)))
        minutes = sum(lesson.minutes for lesson in stretch) or ""
        rows.append(f"| [{titles[folder]}]({folder}/{HANDOUT}) | {names} | {minutes} |")
    return "\n".join(rows)


def _typed(python: str) -> str:
    return f'"{python}"' if " " in python else python
