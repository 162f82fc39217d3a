"""A small generated course, and ways to pack submissions to it."""

import io
import json
import warnings
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder.course.model import load_course

COURSE = """\
format: 1
timezone: Asia/Seoul
assignments:
  attention:
    folder: 02_attention
    due: 2026-03-05 23:59
    files:
      attention.py:
        exercises: {softmax: {points: 1}, mask: {points: 1}, Heads: {points: 1}}
      positional.py:
        exercises: {rope: {points: 1}}
"""
STUB = b'''\
def softmax(x):
    """Normalise x."""
    raise NotImplementedError

def mask(n):
    raise NotImplementedError

class Heads:
    pass
'''
WORK = STUB.replace(b"raise NotImplementedError", b"return 1")
OTHER = STUB.replace(b"raise NotImplementedError", b"return 2")
ROPE = b"def rope(x):\n    return x\n"
BOTH = {"attention.py": WORK, "positional.py": ROPE}


def make_assignment(folder):
    released = {"attention.py": STUB, "labs/maps.py": b"", "tests/test_attention.py": b""}
    write(folder, {"course.yaml": COURSE.encode()})
    write(folder / "exercises/02_attention", released)
    return load_course(folder).assignment("attention")


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


class Unflagged(ZipInfo):
    """An entry whose name is these bytes, with no word on their encoding."""

    def __init__(self, raw):
        super().__init__(raw.decode("cp437"))

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp437"), self.flag_bits


def zipped(files, compression=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", compression) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(Unflagged(name) if isinstance(name, bytes) else name, content)
    return buffer.getvalue()


def notebook(*sources):
    cells = [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in sources]
    title = {"cell_type": "markdown", "source": "%%writefile attention.py\nprose"}
    return json.dumps({"cells": [title, *cells], "nbformat": 4}).encode()


def cell(name, source):
    return f"%%writefile {name}\n{source.decode()}"
