"""What every lab needs: your files, optional packages, a picture and the release's language."""

import importlib
import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

LABS = Path(__file__).resolve().parent
RELEASE = LABS.parent
if not any((RELEASE / name).exists() for name in ("_kit", "_kit.py")):
    sys.exit("Labs run from a release. Make one with: autograder release ASSIGNMENT --out DIR")
sys.path.insert(0, str(RELEASE))

from _kit.i18n import _  # noqa: E402
from _kit.startup import hand_over, start  # noqa: E402

hand_over(RELEASE.parent)
start(RELEASE)
# The terminal's encoding may lack some of the letters that a lab prints. IDLE and notebooks put
# their own object in place of the stream, and take any letter.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")

# File names of the usual Korean fonts on Windows, macOS and Linux.
HANGUL_FONT = re.compile(
    r"malgun|Apple(SDGothicNeo|Gothic)|NanumGothic|NotoSans(CJK(kr)?|KR)(-Regular|-VF)?", re.I
)
_exercises_used: list[str] = []


def require(module: str, package: str | None = None) -> ModuleType:
    """Import an optional module, or stop with the command that installs its package."""
    try:
        return importlib.import_module(module)
    except ImportError:
        message = _("This lab needs {package}. Install it with: python -m pip install {package}")
        if (RELEASE / "_kit.py").exists():  # A workspace's environment is seldom activated.
            message = message.replace("python -m", "{python} -m")
        sys.exit(message.format(package=package or module.partition(".")[0], python=sys.executable))


def load(file: str, *exercises: str) -> ModuleType:
    """Import one of your files, which must define these exercises."""
    if not (RELEASE / file).is_file():
        message = _("This lab needs your {file}. Put it in {folder}.")
        sys.exit(message.format(file=file, folder=RELEASE))
    _exercises_used.extend(exercises)
    module = importlib.import_module(Path(file).stem)
    for exercise in exercises:
        if not hasattr(module, exercise):
            sys.exit(_finish_first(exercise, file))
    return module


def run(main: Callable[[], object]) -> None:
    """Run a lab. If it stops, say which exercise to turn to."""
    try:
        main()
    except Exception as error:
        frame, _line = list(traceback.walk_tb(error.__traceback__))[-1]
        file = Path(frame.f_code.co_filename)
        if isinstance(error, NotImplementedError) and file.parent == RELEASE:
            owner = frame.f_locals.get("self")
            exercise = frame.f_code.co_name if owner is None else type(owner).__name__
            sys.exit(_finish_first(exercise, file.name))
        if not _exercises_used:
            raise
        traceback.print_exc()
        message = _("This lab runs your {exercises}. Run pytest, and fix what it reports first.")
        sys.exit(message.format(exercises=", ".join(dict.fromkeys(_exercises_used))))


def pyplot() -> ModuleType:
    """Return matplotlib.pyplot, set up to draw into files and to show Hangul."""
    require("matplotlib").use("Agg")
    from matplotlib import font_manager
    from matplotlib import pyplot as plt

    families = ["DejaVu Sans"]
    # Matplotlib's own list of fonts is cached, so it misses one that was just installed.
    for path in sorted(font_manager.findSystemFonts()):
        if HANGUL_FONT.fullmatch(Path(path).stem):
            font_manager.fontManager.addfont(path)
            families.append(font_manager.get_font(path).family_name)
            break
    plt.rcParams.update(
        {
            "font.family": families,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "figure.constrained_layout.use": True,
            "legend.frameon": False,
        }
    )
    return plt


def save(figure: Any, name: str) -> Path:
    """Write a matplotlib figure to labs/NAME.png, and say so."""
    path = LABS / f"{name}.png"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(path, dpi=130)
    if any("missing from" in str(warning.message) for warning in caught):
        print(
            _(
                "The picture shows boxes in place of Hangul. Install the font Noto Sans KR "
                "(on Ubuntu: sudo apt install fonts-noto-cjk) and run the lab again."
            )
        )
    print(_("The picture is in {path}").format(path=path))
    return path


def _finish_first(exercise: str, file: str) -> str:
    message = _("Finish {exercise} in {file} first: this lab runs on your code.")
    return message.format(exercise=exercise, file=file)
