"""Runs scripts in Octave, with the MATLAB package on the path.

PYTEST_DONT_REWRITE, since it is imported before it is named as a plugin.
"""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from test_read_verasonics import plain

COMMAND = ["timeout", "-k", "5", "300", "octave-cli", "--quiet", "--norc", "--no-history"]
START = """
warning('off', 'Octave:shadowed-function'); warning('off', 'backtrace'); crash_dumps_octave_core(false);
addpath(getenv('PACKAGE'), getenv('HELPERS')); load('given.mat'); out.unused = 0;
"""


class Octave:
    """In a folder of its own. A script has the given variables, and its struct `out` is returned."""

    def __init__(self, folder, build, root, compiler):
        self.folder, self.compiler, self.warnings = folder, compiler, []
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        self.environment = os.environ | {
            "PACKAGE": str(build / "matlab"),
            "HELPERS": str(root / "tests" / "matlab"),
            "TMPDIR": str(self.temporary),
        }
        if not compiler:
            self.environment |= {"CC": "false", "XDG_CACHE_HOME": str(build / "test-cache" / "no-compiler")}

    def write(self, script, given):
        scipy.io.savemat(self.folder / "given.mat", plain(given | {"unused": 0}))
        (self.folder / "script.m").write_text(f"{START}{script}\nsave('-v6', 'out.mat', 'out');\n")

    def __call__(self, script, **given):
        self.write(script, given)
        result = subprocess.run(
            [*COMMAND, "script.m"], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        told = [line[9:] for line in result.stderr.splitlines() if line.startswith("warning: ")]
        self.warnings = [
            line for line in told if not line.startswith(("frames go through files", "mkoctfile"))
        ]
        self.fell_back = len(self.warnings) < len(told)
        assert not (self.compiler and self.fell_back), result.stderr
        assert not any(Path(self.environment["TMPDIR"]).iterdir())
        out = scipy.io.loadmat(self.folder / "out.mat")["out"][0, 0]
        return {name: out[name] for name in out.dtype.names[1:]}

    @contextmanager
    def session(self, script="", **given):
        """An Octave at its prompt, after the script."""
        self.write(script, given)
        with subprocess.Popen(
            [*COMMAND, "--interactive", "--no-line-editing"],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                prompt = Prompt(process)
                assert "error" not in (said := prompt.ask("PS1(''); source('script.m')")), said
                yield prompt
            finally:
                process.stdin.close()
                process.terminate()


class Prompt:
    def __init__(self, process):
        self.process = process
        self.pid = int(self.ask("disp(getpid())").split()[-1])

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line):
        """All that is printed until the line has run."""
        self.type(f"{line}\ndisp(' END'); fflush(stdout);")
        said = ""
        while not said.endswith("END\n"):
            more = self.process.stdout.readline()
            assert more, said
            said += more
        return said.removesuffix("END\n").rsplit("octave:", 1)[0].strip()


@pytest.fixture
def octave(tmp_path, build, root):
    return Octave(tmp_path, build, root, compiler=True)


@pytest.fixture(params=["memory", "files"])
def either(request, tmp_path, build, root):
    """Octave with a compiler, and without."""
    return Octave(tmp_path, build, root, compiler=request.param == "memory")


def assert_same(found, expected):
    """MATLAB's (z, x, y, [transmit,] frame) against the program's (frame, [transmit,] z, y, x)."""
    expected = np.moveaxis(expected.T, [0, 1, 2], [1, 2, 0])
    while expected.ndim > 2 and expected.shape[-1] == 1:
        expected = expected[..., 0]
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert np.abs(expected).max() > 0
    assert np.abs(found - expected).max() <= 1e-5 * np.abs(expected).max()
