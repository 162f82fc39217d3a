"""Hints, watch mode and handing in. Run `python check.py` to see the commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 7):  # noqa: UP036 (too old even to load the translations)
        sys.exit("This Python is too old. Try python3, or install Python 3.10 or newer.")
    sys.path.append(sys.path.pop(0))  # A file here may have the name of a standard module.
    from pathlib import Path

    from _kit.startup import start

    folder = Path(__file__).resolve().parent
    spec = start(folder)
    from _kit.commands import main

    sys.exit(main(folder, spec, sys.argv[1:]))
