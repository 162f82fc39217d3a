"""The part of a handout that is the same for every assignment: points, running, handing in."""

from autograder.kit.commands import usage
from autograder.kit.i18n import _
from autograder.kit.spec import AssignmentSpec
from autograder.kit.startup import OLDEST_PYTHON, use_the_notebook
from autograder.kit.text import due_text

LABS_GUIDE = "labs/README.md"


def guide(spec: AssignmentSpec, has_labs: bool = False) -> str:
    sections = [points(spec), _setting_up(), _working(spec), _handing_in(spec)]
    if has_labs:
        sections.append(_labs())
    return "\n\n".join(sections) + "\n"


def points(spec: AssignmentSpec) -> str:
    rows = [f"| `{e.file}` | `{e.name}` | {e.points:g} |" for e in spec.exercises.values()]
    rows.append(f"| {_('Total')} | | {sum(e.points for e in spec.exercises.values()):g} |")
    heading = f"| {_('File')} | {_('Exercise')} | {_('Points')} |"
    return _section(_("Points"), "\n".join([heading, "|---|---|---:|", *rows]))


def _setting_up() -> str:
    return _section(
        _("Setting up"),
        _(
            "You need Python {oldest} or newer, and no GPU. Unpack the whole download, open a "
            "terminal in this folder and run:"
        ).format(oldest="{}.{}".format(*OLDEST_PYTHON)),
        "    python -m venv .venv\n"
        "    source .venv/bin/activate\n"
        "    python -m pip install -r requirements.txt\n"
        "    pytest",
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
        use_the_notebook(),
    )


def _working(spec: AssignmentSpec) -> str:
    first = next(iter(spec.exercises.values()))
    rows = [f"| `{command}` | {purpose} |" for command, purpose in usage()]
    return _section(
        _("How to work"),
        _(
            "Open `{file}` and read the docstring of `{exercise}`. Replace "
            "`raise NotImplementedError` with your code, save, and run `pytest`. It shows your "
            "points and explains the first thing to fix. Keep the names of the files, functions "
            "and arguments; you may add helper functions."
        ).format(file=first.file, exercise=first.name),
        "\n".join([f"| {_('Command')} | {_('What it does')} |", "|---|---|", *rows]),
        _(
            "The tests are in `tests/`, for you to read. What your code prints is shown with the "
            "failure. `pytest -v` explains every failure, and `pytest -x --pdb` opens the debugger "
            "at the first. Tests marked `gpu` are skipped on a machine without CUDA."
        ),
    )


def _handing_in(spec: AssignmentSpec) -> str:
    files = ", ".join(f"`{file}`" for file in dict.fromkeys(spec.homes.values()))
    return _section(
        _("Handing in"),
        *([_("Due: **{due}**").format(due=due_text(spec.due))] if spec.due else []),
        _(
            "`python check.py submit` shows the score to expect and packs {files} into a zip. "
            "Upload that zip where your instructor asks. No other file is graded."
        ).format(files=files),
        _(
            "Grading runs the same tests on other inputs, and may add hidden ones. Your code may "
            "use NumPy, torch and the standard library, but no files, network or `input()`. One "
            "test may take {seconds} seconds. Unfinished work earns points for the parts that pass."
        ).format(seconds=f"{spec.seconds:g}"),
    )


def _labs() -> str:
    text = _("When your tests pass, see your code at work in the ungraded labs: {link}")
    return _section(_("Labs"), text.format(link=f"[{LABS_GUIDE}]({LABS_GUIDE})"))


def _section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"## {title}", *paragraphs])
