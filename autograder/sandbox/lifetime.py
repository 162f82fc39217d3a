"""Keeps a spawned process from outliving the one that started it."""

import multiprocessing
import os
import threading


def end_with_parent() -> None:
    """Ends this process when its parent ends. A killed parent cannot stop its children."""
    parent = multiprocessing.parent_process()
    assert parent

    def wait() -> None:
        parent.join()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
