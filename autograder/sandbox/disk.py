"""How much a student's process has written."""

import contextlib
import os
import stat
from pathlib import Path

# What an empty file or folder counts as, so that their number is limited too.
LEAST_BYTES = 4096


def exceeds(most_bytes: int, scratch: Path, pid: int) -> bool:
    """Counts the scratch folder, and the files that were deleted while the process holds them."""
    total, folders = 0, [str(scratch)]
    with contextlib.suppress(OSError):  # Only Linux has this list.
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                status = descriptor.stat()
                total += status.st_size * (stat.S_ISREG(status.st_mode) and not status.st_nlink)
    while folders and total <= most_bytes:
        try:
            for entry in list(os.scandir(folders.pop())):
                with contextlib.suppress(FileNotFoundError):
                    total += max(entry.stat(follow_symlinks=False).st_size, LEAST_BYTES)
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # It is locked, or nested too deeply to be counted.
            return True
    return total > most_bytes
