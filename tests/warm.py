"""Runs `python ...` in forks of a process that has the slow imports behind it.

Importing torch takes seconds, which would be most of a test's time. Tests of how Python starts,
such as its encodings or a missing package, need `cold`.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

SECONDS = 600
# The kit sets all but the last before torch loads. One thread, since the tests run side by side.
BEFORE_IMPORTS = {
    "PYTORCH_JIT": "0",
    "TORCHDYNAMO_DISABLE": "1",
    "TORCH_DISABLE_NATIVE_JIT": "1",
    "OMP_NUM_THREADS": "1",
}


def cold(*arguments, cwd=None, env=None, typed="", merged=False, encoding="utf-8"):
    """`merged` puts what goes to stderr into stdout, as on a screen."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=env,
        input=typed,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merged else subprocess.PIPE,
        encoding=encoding,
        timeout=SECONDS,
    )


class Warm:
    """Called like `cold`. Its process starts on first use, and ends with this one."""

    def __init__(self, *modules):
        self._modules = modules

    @functools.cached_property
    def _server(self):
        return subprocess.Popen(
            [sys.executable, __file__, *self._modules],
            env=os.environ | BEFORE_IMPORTS | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(self, *arguments, cwd=None, env=None, typed="", merged=False):
        with tempfile.TemporaryDirectory() as name:
            stdin, out, err = (Path(name, stream) for stream in ("in", "out", "err"))
            stdin.write_text(typed, "utf-8")
            streams = [stdin, out, out if merged else err]
            request = [arguments, cwd or Path.cwd(), dict(env or os.environ), streams]
            print(json.dumps(request, default=str), file=self._server.stdin, flush=True)
            code = int(self._server.stdout.readline())
            printed = (path.read_text("utf-8") if path.exists() else None for path in (out, err))
            return subprocess.CompletedProcess(arguments, code, *printed)


with_torch = Warm("torch", "pytest")
with_nbgrader = Warm("torch", "pytest", "nbgrader.apps.nbgraderapp")


def _serve(modules):
    del sys.path[0]
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    gc.disable()
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    for line in requests:
        if (pid := os.fork()) == 0:
            requests.close()
            replies.close()
            _be_python(*json.loads(line))
        print(os.waitstatus_to_exitcode(_wait(pid)), file=replies, flush=True)
    os._exit(0)


def _wait(pid):
    timer = threading.Timer(SECONDS, os.kill, [pid, signal.SIGKILL])
    timer.start()
    status = os.waitpid(pid, 0)[1]
    timer.cancel()
    timer.join()
    return status


def _be_python(arguments, cwd, env, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND), number)
    code = 1
    try:
        _run(*map(str, arguments))
        code = 0
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        else:
            code = int(end.code or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        # Without the half second that it takes to unload torch.
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


def _run(first, *rest):
    if first == "-m":
        sys.argv, sys.path[:0] = list(rest), [str(Path.cwd())]
        runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
    elif first == "-c":
        sys.argv, sys.path[:0] = [first, *rest[1:]], [""]
        exec(rest[0], {"__name__": "__main__"})
    else:
        sys.argv, sys.path[:0] = [first, *rest], [str(Path(first).resolve().parent)]
        runpy.run_path(first, run_name="__main__")


if __name__ == "__main__":
    _serve(sys.argv[1:])
