"""What comes before any import of NumPy or torch: the language, and what is left to install.

It runs on Python 3.7, so that a Python that is too old is refused in the student's language.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import platform
import re
import signal
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from typing import Any

from .i18n import _, use

# The words are kept apart from the values, which are large and seldom change.
RECORDS_PATH, RECORDS_FORMAT = "tests/expected.npz", 2
SPEC_PATH, SPEC_FORMAT = "tests/expected.spec.json", 1
# Only a workspace has this file: the whole course in one folder, for someone with no instructor.
WORKSPACE_PATH, WORKSPACE_FORMAT = "_kit/workspace.json", 1
OLDEST_PYTHON = (3, 10)
# With the assignment's libraries, the one source of a release's requirements.txt.
OLDEST_PACKAGES = {"numpy": "1.24", "torch": "2.3", "pytest": "8.0", "pytest-timeout": "2.3"}
# Before this, torch for Windows cannot use NumPy 2.
OLDEST_TORCH_ON_WINDOWS = "2.4.1"


def start(folder: Path) -> dict[str, Any]:
    """Switch to the release's language and return its AssignmentSpec as plain data, or exit."""
    prefer_standard_modules()
    spec = read_spec(folder / read_workspace(folder).get("first_folder", ""))
    speak(spec["catalogue"])
    if sys.version_info < OLDEST_PYTHON:
        text = _("This is Python {found}. Install Python {oldest} or newer from python.org.")
        sys.exit(text.format(found=sys.version.split()[0], oldest="{}.{}".format(*OLDEST_PYTHON)))
    return spec


def prefer_standard_modules() -> None:
    """Keeps a student's queue.py from hiding the module of that name from pytest and the kit."""
    standard = sysconfig.get_path("stdlib")
    sys.path.sort(key=lambda entry: not entry.startswith(standard) or "-packages" in entry)


def read_spec(folder: Path) -> dict[str, Any]:
    """An AssignmentSpec as plain data. It exits if the files are damaged."""
    try:
        return dict(read_description(folder)["spec"])
    except Exception:  # A damaged zip raises errors of half a dozen kinds.
        sys.exit(damaged(folder))


def read_workspace(top: Path) -> dict[str, str]:
    """A workspace's settings. A release has none."""
    try:
        return dict(json.loads((top / WORKSPACE_PATH).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def hand_over(top: Path) -> None:
    """Runs this script again in the workspace's environment, so that nobody has to activate it."""
    settings = read_workspace(top)
    python, prefix = (top / settings.get(key, "") for key in ("python", "prefix"))
    is_there = Path(sys.prefix).resolve() == prefix.resolve() or Path(sys.executable) == python
    if is_there or not python.is_file():
        return
    command = [str(python), *sys.argv]
    if sys.platform != "win32":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl-C is for the second process.
    sys.exit(subprocess.call(command))


def read_description(folder: Path) -> dict[str, Any]:
    """A release's seeds, spec, tests and stamp, as plain data."""
    with zipfile.ZipFile(folder / RECORDS_PATH) as archive:
        # A .npy file is one line of header, then the bytes.
        records: dict[str, Any] = json.loads(archive.read("manifest.npy").split(b"\n")[1])
    # In format 1 the records' file holds the words too, until they are first generated apart.
    has_words = records["format"] == 1 and not (folder / SPEC_PATH).exists()
    words = {"format": SPEC_FORMAT} if has_words else json.loads((folder / SPEC_PATH).read_bytes())
    if records["format"] > RECORDS_FORMAT or words["format"] > SPEC_FORMAT:
        raise ValueError("written by a later version")
    return {**records, **words, "records_format": records["format"]}


def damaged(folder: Path) -> str:
    """Says which of the two files that describe a release cannot be read."""
    try:
        records_are_whole = zipfile.ZipFile(folder / RECORDS_PATH).testzip() is None
    except Exception:
        records_are_whole = False
    return missing_or_damaged(folder / (SPEC_PATH if records_are_whole else RECORDS_PATH))


def missing_or_damaged(path: Path) -> str:
    if any(map(read_workspace, path.parents)):
        text = _("{path} is missing or damaged. Run the command that made the workspace again.")
        return text.format(path=path)
    text = _("{path} is missing or damaged. Copy it from a new download of the assignment.")
    return text.format(path=path)


def speak(catalogue: dict[str, str]) -> None:
    """Use the catalogue, unless the terminal lacks its script: English is better than ???."""
    letters = "".join(filter(str.isalpha, set("".join(catalogue.values()))))
    is_legible = showable(letters).count("?") <= len(letters) / 2
    use(catalogue if is_legible else {})


def legible_title(title: str, otherwise: str) -> str:
    return title if showable(title) == title else otherwise


def showable(text: str) -> str:
    encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def needed_packages(libraries: dict[str, list[str]]) -> dict[str, str]:
    """By package, a module of it: the kit's own, and an assignment's libraries."""
    own = {package: package.replace("-", "_") for package in OLDEST_PACKAGES if package != "torch"}
    return {**own, **{re.split(r"[^\w.-]", name)[0]: each[0] for name, each in libraries.items()}}


def package_problem(libraries: dict[str, list[str]]) -> str:
    """One line that says what to install, or nothing."""
    import importlib.metadata
    import importlib.util

    modules = needed_packages(libraries)
    install = "python -m pip install -r requirements.txt"
    missing = [name for name, module in modules.items() if not importlib.util.find_spec(module)]
    if "torch" in missing and _has_no_torch_build():
        return use_the_notebook()
    if missing:
        text = _("{packages}: not installed for {python}. Run: {command}")
        return text.format(packages=", ".join(missing), python=sys.executable, command=install)
    for package in modules:
        oldest = OLDEST_PACKAGES.get(package, "0")
        try:
            module = import_quickly(modules[package])
            found = str(getattr(module, "__version__", "") or importlib.metadata.version(package))
        except Exception as error:
            text = _("{package} cannot be imported ({error}). Run: {command}")
            reason = " ".join(str(error).split())[:200]
            command = f"python -m pip install --force-reinstall {package}"
            return text.format(package=package, error=reason, command=command)
        if _release_of(found) < _release_of(oldest):
            if package == "torch" and _has_no_torch_build():
                return use_the_notebook()
            text = _("{package} {found} is too old; {oldest} or newer is needed. Run: {command}")
            return text.format(package=package, found=found, oldest=oldest, command=install)
    return _mismatch() if "torch" in modules else ""


def _mismatch() -> str:
    """Without this, every `.numpy()` in the student's code would fail, and be blamed on them."""
    torch, numpy = sys.modules["torch"], sys.modules["numpy"]
    try:
        torch.zeros(1).numpy()
    except RuntimeError:
        text = _("torch {torch} cannot use NumPy {numpy}. Run: {command}")
        command = "python -m pip install --upgrade torch numpy"
        return text.format(torch=torch.__version__, numpy=numpy.__version__, command=command)
    return ""


def _has_no_torch_build() -> bool:
    """Whether PyPI lacks a new enough torch for this Python."""
    is_intel_mac = (platform.system(), platform.machine()) == ("Darwin", "x86_64")
    return is_intel_mac or sysconfig.get_platform() == "win-arm64"


def use_the_notebook() -> str:
    return _(
        "pip has no torch {oldest} or newer for an Intel Mac or for Windows on ARM. There, ask "
        "your instructor for this assignment as a notebook, and open it in Google Colab."
    ).format(oldest=OLDEST_PACKAGES["torch"])


def import_quickly(name: str) -> object:
    """Imports with the garbage collector paused, which spares torch a quarter of its time."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _release_of(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def before_pytest(folder: Path) -> None:
    problem = package_problem(start(folder)["libraries"])
    if problem:
        sys.exit(problem)
