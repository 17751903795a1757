"""The program, which is installed inside the package."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

_ON_WINDOWS = os.name == "nt"
PROGRAM = Path(__file__).parent / "bin" / ("glbeam.exe" if _ON_WINDOWS else "glbeam")
LINK_LIBRARY = PROGRAM.with_name("glbeam.dll" if _ON_WINDOWS else "libglbeam.so")


def main() -> NoReturn:
    """The `glbeam` command."""
    if _ON_WINDOWS:
        # It has no exec. Ctrl-C reaches the program too, which is to clean up before the prompt returns.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))
    # Python ignores these, and the program would inherit that.
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
