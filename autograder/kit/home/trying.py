"""`check.py try`: Python's prompt, ready for the handouts' examples."""

import contextlib
import importlib
import sys
from code import InteractiveConsole

from ..i18n import _
from ..startup import package_problem
from .console import show
from .progress import Progress
from .protocol import Unable

IMPORTS = [
    "import math",
    "import numpy as np",
    "import torch",
    "import torch.nn.functional as F",
    "from torch import nn",
]


def try_things(progress: Progress) -> None:
    if problem := package_problem():
        raise Unable(problem)
    with contextlib.suppress(ImportError):  # It gives the arrow keys. Windows needs none.
        importlib.import_module("readline")
    plan = progress.plan
    sys.path += [str(plan.top / folder) for folder in plan.folders]
    console = InteractiveConsole()
    for line in IMPORTS:
        console.push(line)
    text = _("You can import your own files too. To leave, enter exit().")
    show([*((f">>> {line}", "light") for line in IMPORTS), (text, "")])
    console.interact(banner="", exitmsg="")
