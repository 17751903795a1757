"""What the tests under wine share."""

import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PATIENCE = 180


def only(items):
    (item,) = items
    return item


def on_drive(path):
    """As Windows programs name it."""
    return "Z:" + str(path).replace("/", "\\")


def difference_db(found, expected):
    assert found.shape == expected.shape
    assert np.abs(expected).max() > 0
    return 20 * np.log10(np.linalg.norm(found - expected) / np.linalg.norm(expected) + 1e-30)


@dataclass
class Python:
    program: Path
    packages: Path

    @contextmanager
    def start(self, *arguments, **options):
        """With pipes, since it cannot use Linux's files or terminal for its streams."""
        path = ";".join(map(on_drive, (self.packages, Path(__file__).parents[1])))
        environment = os.environ | {
            "PYTHONPATH": path,
            "PYTHONIOENCODING": "utf-8",
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            # NumPy needs functions that wine's own C runtime lacks.
            "WINEDLLOVERRIDES": os.environ["WINEDLLOVERRIDES"] + ";ucrtbase=n,b",
        }
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = ["wine", self.program, *map(str, arguments)]
        with subprocess.Popen(command, env=environment, text=True, **pipes, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            output, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, errors
        return output
