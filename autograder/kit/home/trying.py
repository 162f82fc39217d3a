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


def usual_imports(has_torch: bool) -> list[str]:
    of_torch = ["import torch", "import torch.nn.functional as F", "from torch import nn"]
    return ["import math", "import numpy as np", *of_torch * has_torch]


def try_things(progress: Progress) -> None:
    plan = progress.plan
    specs = list(map(plan.spec, plan.folders))
    if problem := package_problem({k: v for spec in specs for k, v in spec.libraries.items()}):
        raise Unable(problem)
    with contextlib.suppress(ImportError):  # It gives the arrow keys. Windows needs none.
        importlib.import_module("readline")
    imports = usual_imports(any(spec.has_torch for spec in specs))
    sys.path += [str(plan.top / folder) for folder in plan.folders]
    console = InteractiveConsole()
    for line in imports:
        console.push(line)
    text = _("You can import your own files too. To leave, enter exit().")
    show([*((f">>> {line}", "light") for line in imports), (text, "")])
    console.interact(banner="", exitmsg="")
