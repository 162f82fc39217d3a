"""One self-contained notebook, for Colab and Jupyter."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.files import HANDOUT, files_under
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.integrations.jupyter import (
    check_call,
    code_cell,
    is_untouched,
    released_notebook,
    text_cell,
)
from autograder.integrations.nbgrader.notebooks import locked
from autograder.kit.home.folder import STUBS
from autograder.kit.home.overview import version_line
from autograder.kit.i18n import _
from autograder.kit.startup import needed_packages
from autograder.releases import notebook_texts as texts
from autograder.releases.contents import build_release, spec_in
from autograder.releases.embedding import packed, with_figures
from autograder.releases.guide import about_dropped, worth

# A notebook has little room, and no use for these.
FOR_A_TERMINAL = [
    "check.py",
    "_kit/commands.py",
    *(f"_kit/home/{name}.py" for name in ("asking", "overview", "progress", "submit", "watch")),
    *(f"_kit/home/{name}.py" for name in ("merging", "renewing", "updating")),
]
# The files get a folder of their own, so that two notebooks can lie side by side and a stub never
# replaces work from a folder release. Running it again leaves the student's files alone.
SET_UP = '''\
# @title {title}
import base64, importlib.util, io, lzma, os, subprocess, sys, zipfile

needed = {packages}
if missing := [name for name in needed if not importlib.util.find_spec(needed[name])]:
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
if os.path.basename(os.getcwd()) != "{folder}":
    os.makedirs("{folder}", exist_ok=True)
    os.chdir("{folder}")
archive = """{archive}"""
zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b85decode(archive)))).extractall()
sys.path.append(os.getcwd())
{import_check}, use_cells

use_cells(get_ipython())
print({ready!r})'''


def release(assignment: Assignment, out: Path) -> str:
    path = out if out.suffix == ".ipynb" else out / f"{assignment.name}.ipynb"
    _check_replaceable(path)
    content = list(_cells(assignment, build_release(assignment)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(released_notebook(content).encode())
    return f"Released {assignment.name} as {path}: the reference earns full marks and the stubs 0."


def _cells(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[NotebookNode]:
    folder = f"{assignment.name}_files"
    spec = spec_in(files)
    # The figures are drawn here, with fonts that have Latin letters only.
    figures = files_under(assignment.exercises_dir)
    sections = (with_figures(each, figures) for each in texts.handout_sections(assignment))
    opening, *lessons = map(text_cell, sections)
    yield opening
    yield text_cell(
        f"## {_('How to work in this notebook')}",
        _(
            "Run the set-up cell first, and again whenever the runtime restarts. Write your code "
            "in the cells that start with `%%writefile`, and keep that first line. **Run such a "
            "cell after each edit**: that saves the file, and `check` tests the saved files."
        ),
        _(
            "No GPU is needed. To run the tests on a real one too in Colab, choose "
            "Runtime > Change runtime type."
        )
        * spec.has_torch,
        texts.how_to_get_a_hint(assignment),
        texts.how_to_try_examples(assignment),
        texts.where_the_labs_are(files, folder),
    )
    yield from lessons
    shown = (HANDOUT, *assignment.student_files, *FOR_A_TERMINAL)
    shown += tuple(f"{STUBS}/{file}" for file in assignment.student_files)
    needed = {p: d for p, d in files.items() if p not in shown and not p.endswith(".html")}
    set_up = SET_UP.format(
        title=_("Set-up: unpacks the tests. There is nothing to edit here."),
        packages=json.dumps(needed_packages(spec.libraries)),
        folder=folder,
        archive=packed(needed),
        import_check=texts.IMPORT_CHECK,
        ready=_("Ready. Now run each cell that starts with %%writefile."),
    )
    yield code_cell(set_up, cellView="form", jupyter={"source_hidden": True})
    for file in assignment.student_files:
        own = [exercise for exercise in spec.exercises.values() if exercise.file == file]
        rows = [f"| `{exercise.name}` | {worth(exercise)} |" for exercise in own]
        table = "\n".join([f"| {_('Exercise')} | {_('Points')} |", "|---|---:|", *rows])
        yield text_cell(f"## `{file}`", table if own else about_dropped(spec))
        yield code_cell(f"%%writefile {file}\n{files[file].decode().rstrip()}")
        if not own:
            continue
        # As a grade cell, so that nbgrader's Validate looks at it.
        marks = locked(file.removesuffix(".py"), grade=True, points=sum(e.out_of for e in own))
        yield code_cell(check_call(*(exercise.name for exercise in own)), **marks)
    for file in dict.fromkeys(question.file for question in assignment.questions.values()):
        if file.endswith((".md", ".py")) and file in files.keys() - assignment.student_files:
            yield code_cell(f"%%writefile {file}\n{files[file].decode().rstrip()}")
    yield text_cell(
        f"## {_('Handing in')}",
        _(
            "Run all the tests once more below. Then save this notebook and hand in the `.ipynb` "
            "file (in Colab: File > Download > Download .ipynb). Only the text of the "
            "`%%writefile` cells is graded."
        ),
        texts.due_sentence(assignment),
        about_dropped(spec),
        version_line(spec.version),
    )
    yield code_cell(check_call())


def _check_replaceable(path: Path) -> None:
    if path.parent.is_file():
        raise UserError(f"{path.parent} is a file. Give --out a folder, or a name like hw.ipynb.")
    if path.exists() and not is_untouched(path.read_bytes()):
        raise UserError(f"{path} is not an untouched earlier release. Move it, or change --out.")
