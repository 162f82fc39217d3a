"""Runs nbgrader's command line in forks of one warm process: importing it takes seconds."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["nbgrader.apps.nbgraderapp"])


def run_nbgrader(arguments, cwd, env) -> tuple[int, str]:
    """The exit code, and all that it printed."""
    with tempfile.NamedTemporaryFile() as log:
        process = CONTEXT.Process(target=_main, args=(arguments, cwd, env, log.name))
        process.start()
        process.join()
        return process.exitcode, Path(log.name).read_text("utf-8")


def _main(arguments, cwd, env, log):
    from nbgrader.apps.nbgraderapp import main

    os.chdir(cwd)
    os.environ.update(env)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = ["nbgrader", *arguments]
    main()
