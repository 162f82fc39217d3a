"""Hints, watch mode, updates and handing in. Run `python check.py help` to see the commands."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 7):  # noqa: UP036 (too old even to load the translations)
        sys.exit("This Python is too old. Try python3, or install Python 3.10 or newer.")
    sys.path.append(sys.path.pop(0))  # A file here may have the name of a standard module.
    from pathlib import Path

    folder = Path(__file__).resolve().parent
    is_update = sys.argv[1:2] == ["update"] and sys.version_info >= (3, 10)
    if is_update and not (folder / "_kit/home/updating.py").exists():
        # This file was copied into a release from before `update`, so use the new one's _kit.
        import zipfile

        new = Path(" ".join(sys.argv[2:])).expanduser()
        names = zipfile.ZipFile(new).namelist() if zipfile.is_zipfile(new) else []
        tops = [name.rpartition("check.py")[0] for name in names if name.endswith("check.py")]
        sys.path.insert(0, str(new / min(tops, key=len, default="")))
    if is_update:
        try:
            from _kit.home.updating import main as update
        except ImportError:
            sys.exit("Unpack the new release elsewhere, and run here: python NEW/check.py update")
        sys.exit(update(folder, sys.argv[2:]))
    from _kit.startup import start

    spec = start(folder)
    from _kit.commands import main

    sys.exit(main(folder, spec, sys.argv[1:]))
