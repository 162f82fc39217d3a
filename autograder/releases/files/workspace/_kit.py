"""Lets code in this folder import the course's checker, one folder up. There is nothing to edit."""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
del sys.modules["_kit"]
importlib.import_module("_kit")
