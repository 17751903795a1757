"""Fixtures for the tests that use glbeam as its users do. GLBEAM_BUILD names another build folder."""

import json
import os
import subprocess
import sys
import uuid
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import scanner

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GLBEAM_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("GLBEAM_TEST_DATA", ROOT.parent / "shared" / "data")).resolve()

sys.path.insert(0, str(BUILD / "python"))


@dataclass
class Capture:
    """Images of shape (frame, z, y, x), with their axes in mm."""

    values: np.ndarray
    x: np.ndarray
    y: np.ndarray
    z: np.ndarray

    def peak(self, frame=0):
        """The (x, y, z) of the brightest voxel."""
        iz, iy, ix = np.unravel_index(np.abs(self.values[frame]).argmax(), self.values.shape[1:])
        return self.x[ix], self.y[iy], self.z[iz]


@pytest.fixture(scope="session", autouse=True)
def _private_desktop(tmp_path_factory):
    """Keeps the tests off the user's display, preferences and caches."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        patch.setenv("XDG_CACHE_HOME", str(BUILD / "test-cache"))
        patch.setenv("PYTHONPATH", str(BUILD / "python"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def build():
    """The build folder."""
    return BUILD


@pytest.fixture(scope="session")
def binary():
    """The path of the program."""
    assert (BUILD / "glbeam").is_file(), f"build {BUILD / 'glbeam'} first"
    return BUILD / "glbeam"


@pytest.fixture(scope="session")
def sample():
    """sample(name) is the path of a file of the sample data; the test is skipped without it."""

    def find(name):
        if not (DATA / name).exists():
            pytest.skip(f"no sample data at {DATA / name}")
        return DATA / name

    return find


@pytest.fixture(scope="session")
def cli(binary):
    """cli(*arguments, status=0) runs glbeam, checks its exit status and returns the CompletedProcess."""

    def run(*arguments, status=0, timeout=300, **options):
        command = [binary, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def refusal(cli):
    """refusal(*arguments) checks that glbeam exits 2 with one line, and returns that line."""

    def run(*arguments, **options):
        (line,) = cli(*arguments, status=2, **options).stderr.splitlines()
        return line

    return run


@pytest.fixture(scope="session")
def capture(cli, tmp_path_factory):
    """capture(*source_and_options) beamforms through `glbeam capture` and returns a Capture."""

    def run(*arguments):
        output = tmp_path_factory.mktemp("capture") / "image.npy"
        cli("capture", *arguments, "-o", output)
        settings = json.loads(cli("info", *arguments, "--json").stdout)["settings"]
        axes = (np.linspace(a["first"], a["last"], a["count"]) for a in map(settings.get, "xyz"))
        return Capture(np.load(output), *axes)

    return run


@pytest.fixture
def server_name(monkeypatch):
    """A GLBEAM_SERVER that no other program has."""
    name = f"test-{uuid.uuid4().hex[:10]}"
    monkeypatch.setenv("GLBEAM_SERVER", name)
    return name


@pytest.fixture
def serve(binary, server_name):
    """serve(*options) starts `glbeam serve --headless` under that name, until the test ends."""
    with ExitStack() as stack:

        def start(*options):
            server = stack.enter_context(scanner.start_server(binary, "--headless", *options))
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture
def client(build, server_name):
    """The client library, freshly loaded."""
    loaded = scanner.Client(build)
    yield loaded
    loaded.unload()
