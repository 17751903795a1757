"""The package as users install it. Each case compiles the engine again."""

import subprocess
import sys

import pytest

BEAMFORM = """
import ctypes, glbeam, importlib.resources, sys
assert glbeam.__file__.startswith(sys.prefix)
assert (importlib.resources.files("glbeam") / "py.typed").is_file()
recording = glbeam.demo("plane-wave", transmits=1)
assert abs(glbeam.Beamformer(recording)(recording[0])).max() > 0
glbeam.view(recording)
ctypes.CDLL(str(importlib.resources.files("glbeam") / "bin/ogl_beamformer_lib.so"))
"""


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_package_installs_and_beamforms_in_a_clean_environment(root, tmp_path, monkeypatch, way):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    monkeypatch.delenv("PYTHONPATH")
    run(sys.executable, "-m", "venv", "venv")
    pip = tmp_path / "venv/bin/pip"
    if way == "wheel":
        run(pip, "wheel", "--no-deps", root)
        run(pip, "install", *tmp_path.glob("glbeam-*.whl"))
    else:
        run(pip, "install", f"git+{root.as_uri()}")
    run(tmp_path / "venv/bin/python", "-c", BEAMFORM)
    run(tmp_path / "venv/bin/glbeam", "capture", "--demo=plane-wave", "--transmits=1", "-o", "command.png")
    assert (tmp_path / "command.png").read_bytes() == (tmp_path / "glbeam.png").read_bytes()
