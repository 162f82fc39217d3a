"""The parts of a handout that the program writes: how to start, points, handing in, what next."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from autograder.course.files import HANDOUT
from autograder.course.handouts import EXAMPLE, handout_of, split_at_headings
from autograder.course.model import Assignment, Course
from autograder.kit.commands import usage
from autograder.kit.home.asking import Usage
from autograder.kit.home.overview import version_line
from autograder.kit.i18n import _
from autograder.kit.spec import AssignmentSpec, ExerciseSpec
from autograder.kit.startup import OLDEST_PYTHON, use_the_notebook
from autograder.kit.text import due_text

LABS_GUIDE = "labs/README.md"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def guided(
    course: Course, assignment: Assignment, spec: AssignmentSpec, files: Mapping[str, bytes]
) -> str:
    """An assignment's handout, as a class gets it."""
    start = section(_("How to start"), _setting_up(spec.has_torch), _working(assignment, spec))
    ending = [points(spec), _handing_in(spec), what_comes_next(course, assignment, files)]
    return around(files, start, ending)


def around(files: Mapping[str, bytes], start: str, ending: Sequence[str]) -> str:
    """The handout, with `start` right after its opening."""
    parts = split_at_headings(files.get(HANDOUT, b"").decode(errors="replace"))
    return "\n\n".join(filter(None, [*parts[:1], start, *parts[1:], *ending])) + "\n"


def first_steps(assignment: Assignment) -> str:
    first = assignment.exercises[0]
    examples = _("To type the examples that start with `>>>`, run `python check.py try`.")
    steps = _(
        "Read one section below, and then the docstring of its exercise. Start with `{exercise}` "
        "in `{file}`: replace `raise NotImplementedError` with your code, and save. Keep the names "
        "of the files, functions and arguments; you may add helper functions."
    ).format(file=first.file, exercise=first.name)
    return f"{steps}\n\n{examples}" if EXAMPLE.search(handout_of(assignment)) else steps


def command_table(commands: Usage) -> str:
    rows = [f"| `{command}` | {purpose} |" for command, purpose in commands]
    return "\n".join([f"| {_('Command')} | {_('What it does')} |", "|---|---|", *rows])


def what_comes_next(
    course: Course, assignment: Assignment, files: Mapping[str, bytes], is_linked: bool = False
) -> str:
    """Names the labs and the next assignment. In a workspace, that one's handout can be linked."""
    paragraphs = []
    if LABS_GUIDE in files:
        scripts = (p for p, data in files.items() if p.startswith("labs/") and b"__main__" in data)
        text = _("When your tests pass, see your code at work in [the labs]({link}): {labs}.")
        labs = ", ".join(f"`{path}`" for path in scripts if path.endswith(".py"))
        paragraphs.append(text.format(link=LABS_GUIDE, labs=labs or "`labs/`"))
    steps = itertools.pairwise(course.in_learning_order())
    last = (assignment.name, assignment.exercises[-1].name)
    for following, exercise in (then for now, then in steps if (now[0].name, now[1].name) == last):
        name = f"`{following.name}`"
        link = f"[{name}](../{following.exercises_dir.name}/{HANDOUT})" if is_linked else name
        text = _("The course goes on in the assignment {assignment}, with `{exercise}`.")
        paragraphs.append(text.format(assignment=link, exercise=exercise.name))
    return section(_("What comes next"), *paragraphs) if paragraphs else ""


def points(spec: AssignmentSpec) -> str:
    rows = [f"| `{e.file}` | `{e.name}` | {worth(e)} |" for e in spec.exercises.values()]
    by_hand = _("{question}, marked by hand")
    for name, question in spec.questions.items():
        rows.append(
            f"| `{question['file']}` | {by_hand.format(question=name)} | {question['points']:g} |"
        )
    total = sum(e.out_of for e in spec.exercises.values())
    total += sum(question["points"] for question in spec.questions.values())
    rows.append(f"| {_('Total')} | | {total:g} |")
    heading = f"| {_('File')} | {_('Exercise')} | {_('Points')} |"
    table = "\n".join([heading, "|---|---|---:|", *rows])
    return section(_("Points"), table, *filter(None, [about_dropped(spec)]))


def worth(exercise: ExerciseSpec) -> str:
    points = f"{exercise.points:g}"
    return f"+{points} ({_('extra credit')})" if exercise.extra_credit else points


def about_dropped(spec: AssignmentSpec) -> str:
    text = _("Dropped, so there is nothing to write and no points to lose: {exercises}.")
    return text.format(exercises=", ".join(f"`{n}`" for n in spec.dropped)) if spec.dropped else ""


def _setting_up(has_torch: bool) -> str:
    small_torch = [
        _("On Linux with no NVIDIA GPU, run this before the third line, to save gigabytes:"),
        f"    python -m pip install torch --index-url {CPU_BUILDS}",
    ]
    return "#" + section(
        _("Setting up"),
        _(
            "You need Python {oldest} or newer, and no GPU. Unpack the whole download, open a "
            "terminal in this folder and run:"
        ).format(oldest="{}.{}".format(*OLDEST_PYTHON)),
        "    python -m venv .venv\n"
        "    source .venv/bin/activate\n"
        "    python -m pip install -r requirements.txt\n"
        "    python check.py watch",
        _("One environment serves every assignment, so activate the same one next time."),
        *small_torch * has_torch,
        _(
            "On Windows, type these two lines in PowerShell in place of the second. The first "
            "lets this one window run scripts. In the Command Prompt, leave it out."
        ),
        "    Set-ExecutionPolicy -Scope Process -ExecutionPolicy RemoteSigned -Force\n"
        "    .venv\\Scripts\\activate",
        _(
            "If `python` is not found, try `python3`, or `py` on Windows. In a new terminal, run "
            "the second line again. At first every exercise is shown as not started."
        ),
        *[use_the_notebook()] * has_torch,
    )


def _working(assignment: Assignment, spec: AssignmentSpec) -> str:
    on_gpus = _("Tests marked `gpu` are skipped on a machine without CUDA.")
    return "#" + section(
        _("How to work"),
        first_steps(assignment),
        command_table(
            [row for row in usage() if "--seed" not in row[0] or not spec.has_plain_tests]
        ),
        _(
            "The tests are in `tests/`, for you to read. What your code prints is shown with the "
            "failure. `pytest -v` explains every failure, and `pytest -x --pdb` opens the debugger "
            "at the first."
        )
        + f" {on_gpus}" * spec.has_torch,
    )


def _handing_in(spec: AssignmentSpec) -> str:
    own = [*spec.student_files, *(question["file"] for question in spec.questions.values())]
    files = ", ".join(f"`{file}`" for file in dict.fromkeys(own))
    return section(
        _("Handing in"),
        *([_("Due: **{due}**").format(due=due_text(spec.due))] if spec.due else []),
        _(
            "`python check.py submit` shows the score to expect and packs {files} into a zip. "
            "Upload that zip where your instructor asks. No other file is graded."
        ).format(files=files),
        " ".join(_rules_of_grading(spec)),
        version_line(spec.version)
        + " "
        + _(
            "If your instructor sends a new one, do not unpack it over this folder: that would "
            "erase your work. Run `python check.py update NEW.zip`."
        ),
    )


def _rules_of_grading(spec: AssignmentSpec) -> Iterator[str]:
    if spec.has_plain_tests:
        yield _("Grading runs the same tests, and may add hidden ones.")
    else:
        yield _("Grading runs the same tests on other inputs, and may add hidden ones.")
    text = _("Your code may use the standard library and {libraries}, but no network.")
    yield text.format(libraries=", ".join(["NumPy", *spec.libraries]))
    if spec.disk_mb:
        text = _("It runs in a folder of its own, with any data files, and may write {size} MB.")
        yield text.format(size=f"{spec.disk_mb:g}")
    else:
        yield _("It may not open files or call `input()`.")
    yield _(
        "One test may take {seconds} seconds. Unfinished work earns points for the parts that pass."
    ).format(seconds=f"{spec.seconds:g}")


def section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"## {title}", *paragraphs])
