"""Your progress, watch mode, hints and solutions. Run `python check.py help` for the commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 7):  # noqa: UP036 (too old even to load the translations)
        sys.exit("This Python is too old. Try python3, or install Python 3.11 or newer.")
    from pathlib import Path

    from _kit.startup import hand_over, start

    top = Path(__file__).resolve().parent
    hand_over(top)
    start(top)
    from _kit.alone.commands import main

    sys.exit(main(top, sys.argv[1:]))
