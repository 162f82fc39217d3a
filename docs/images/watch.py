"""Photographs watch mode for the READMEs: `python docs/images/watch.py`. It needs Chromium."""

import io
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import DIMMED_MONOKAI
from rich.text import Text

COLUMNS = 92
CLEAR = "\x1b[H\x1b[2J"
ANSWERS = [
    "h, states = h0, []\n"
    "    for x in xs:\n"
    "        h = math.tanh(x * w_x + h * w_h)\n"
    "        states.append(h)\n"
    "    return states",
    "return decay * steps",
]
PAGE = """<pre style="display: inline-block; margin: 0; padding: 16px 20px; color: #e4e8f0;
background: #191919; font: 16px/1.35 'Noto Sans Mono CJK KR'">{code}</pre>"""


def last_screen(top: Path) -> str:
    """What the terminal shows after ANSWERS have been typed and saved."""
    screen, terminal = pty.openpty()
    environment = os.environ | {"COLUMNS": str(COLUMNS), "TERM": "xterm"}

    def read() -> str:
        shown = b""
        while not re.search(rb"Ctrl-C.*\n", shown):
            shown += os.read(screen, 65536)
        return shown.decode().rpartition(CLEAR)[2].replace("\r", "")

    command = [sys.executable, "check.py", "watch"]
    with subprocess.Popen(command, cwd=top, env=environment, stdout=terminal) as watch:
        read()
        path = top / "01_rnn/rnn_cell.py"
        source = path.read_text(encoding="utf-8")
        for answer in ANSWERS:
            source = source.replace("raise NotImplementedError", answer, 1)
        path.write_text(source, encoding="utf-8")
        shown = read()
        watch.kill()
    return shown


def photograph(shown: str, path: Path) -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.from_ansi(shown.rstrip()), soft_wrap=True)
    page = console.export_html(theme=DIMMED_MONOKAI, code_format=PAGE, inline_styles=True)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_content(page)
        tab.locator("pre").screenshot(path=path)


if __name__ == "__main__":
    for language in ("en", "ko"):
        with tempfile.TemporaryDirectory() as folder:
            learn = [sys.executable, "-m", "autograder", "learn", folder, "--language", language]
            subprocess.run(learn, check=True)
            photograph(last_screen(Path(folder)), Path(__file__).with_name(f"watch-{language}.png"))
