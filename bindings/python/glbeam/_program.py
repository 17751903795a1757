"""The program, which is installed inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "bin" / "glbeam"
LINK_LIBRARY = PROGRAM.with_name("libglbeam.so")


def main() -> NoReturn:
    """The `glbeam` command."""
    # Python ignores these, and the program would inherit that.
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
