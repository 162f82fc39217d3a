"""One self-contained notebook, for Colab and Jupyter."""

import base64
import hashlib
import io
import json
import mimetypes
import re
import textwrap
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.integrations.jupyter import check_call, code_cell, notebook_text, text_cell
from autograder.kit.i18n import _
from autograder.kit.startup import OLDEST_PACKAGES
from autograder.releases import notebook_texts as texts
from autograder.releases.contents import build_release

FORMAT = 1
# The files get a folder of their own, so that two notebooks can lie side by side and a stub never
# replaces work from a folder release. Running it again leaves the student's files alone.
SET_UP = '''\
# @title {title}
import base64, importlib.util, io, os, subprocess, sys, zipfile

needed = {packages}
if missing := [name for name in needed if not importlib.util.find_spec(name.replace("-", "_"))]:
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
if os.path.basename(os.getcwd()) != "{folder}":
    os.makedirs("{folder}", exist_ok=True)
    os.chdir("{folder}")
zipfile.ZipFile(io.BytesIO(base64.b64decode("""
{archive}
"""))).extractall()
sys.path.insert(0, os.getcwd())
{import_check}

print({ready!r})'''


def release(assignment: Assignment, out: Path) -> str:
    path = out if out.suffix == ".ipynb" else out / f"{assignment.name}.ipynb"
    _check_replaceable(path)
    content = list(_cells(assignment, build_release(assignment)))
    stamp = {"format": FORMAT, "sha256": _digest(cell.source for cell in content)}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook_text(content, autograder=stamp).encode())
    return f"Released {assignment.name} as {path}: the reference earns full marks and the stubs 0."


def _cells(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[NotebookNode]:
    folder = f"{assignment.name}_files"
    for section in texts.handout_sections(assignment):
        yield text_cell(_with_figures(section, files))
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
        ),
        texts.how_to_get_a_hint(assignment),
        texts.where_the_labs_are(files, folder),
    )
    set_up = SET_UP.format(
        title=_("Set-up: unpacks the tests. There is nothing to edit here."),
        packages=json.dumps(list(OLDEST_PACKAGES)),
        folder=folder,
        archive=_packed({p: d for p, d in files.items() if p not in assignment.student_files}),
        import_check=texts.IMPORT_CHECK,
        ready=_("Ready. Now run each cell that starts with %%writefile."),
    )
    yield code_cell(set_up, cellView="form", jupyter={"source_hidden": True})
    for file in assignment.student_files:
        own = [exercise for exercise in assignment.exercises if exercise.file == file]
        rows = [f"| `{exercise.name}` | {exercise.points:g} |" for exercise in own]
        table = "\n".join([f"| {_('Exercise')} | {_('Points')} |", "|---|---:|", *rows])
        yield text_cell(f"## `{file}`", table)
        yield code_cell(f"%%writefile {file}\n{files[file].decode().rstrip()}")
        yield code_cell(check_call(*(exercise.name for exercise in own)))
    yield text_cell(
        f"## {_('Handing in')}",
        _(
            "Run all the tests once more below. Then save this notebook and hand in the `.ipynb` "
            "file (in Colab: File > Download > Download .ipynb). Only the text of the "
            "`%%writefile` cells is graded."
        ),
        texts.due_sentence(assignment),
    )
    yield code_cell(check_call())


def _with_figures(markdown: str, files: Mapping[str, bytes]) -> str:
    def embedded(image: re.Match[str]) -> str:
        if image["path"] not in files:
            return image[0]
        kind, data = mimetypes.guess_type(image["path"])[0], base64.b64encode(files[image["path"]])
        return f"{image['label']}(data:{kind};base64,{data.decode()})"

    return re.sub(r"(?P<label>!\[[^\]]*\])\((?P<path>[^)\s]+)\)", embedded, markdown)


def _packed(files: Mapping[str, bytes]) -> str:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    # Editors are slow on one huge line, and on very many short ones.
    return "\n".join(textwrap.wrap(base64.b64encode(file.getvalue()).decode(), 4000))


def _check_replaceable(path: Path) -> None:
    if path.parent.is_file():
        raise UserError(f"{path.parent} is a file. Give --out a folder, or a name like hw.ipynb.")
    if not path.exists():
        return
    try:
        old = json.loads(path.read_bytes())
        sources = ("".join(cell["source"]) for cell in old["cells"])
        untouched = old["metadata"]["autograder"]["sha256"] == _digest(sources)
    except (ValueError, KeyError, TypeError):
        untouched = False
    if not untouched:
        raise UserError(f"{path} is not an untouched earlier release. Move it, or change --out.")


def _digest(sources: Iterable[str]) -> str:
    return hashlib.sha256(json.dumps(list(sources)).encode()).hexdigest()
