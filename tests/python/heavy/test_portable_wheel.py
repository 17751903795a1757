"""The Linux wheel of `./run wheel`, in a minimal Debian with no compiler. It needs root and debootstrap."""

import os
import shutil
import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np
import test_read_zea as zea
from test_outputs import relative_error_db

GRID = ["--x=-4:4:17", "--z=8:20:49", "--precision=full"]
BEAMFORM = """
import ctypes, glbeam.live, numpy as np, pathlib
recording = glbeam.load("zea.hdf5")
grid = {"x": (-4e-3, 4e-3, 17), "z": (8e-3, 20e-3, 49)}
np.save("package.npy", glbeam.Beamformer(recording, **grid)(recording))
with glbeam.live.start() as link:
    link.describe(recording)
    link.set(**grid)
    link.push(recording[0])
    np.save("live.npy", link.read())
ctypes.CDLL(str(pathlib.Path(glbeam.__file__).parent / "bin/ogl_beamformer_lib.so"))
"""


def debian_mirror():
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", "Identifier: Packages"]
    return subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()[0]


def test_it_needs_only_python_and_a_graphics_driver(root, capture, tmp_path):
    subprocess.run([root / "run", "wheel", "linux", "3.11"], check=True)
    (wheel,) = (root / "build/wheels").glob("glbeam-*-cp311-manylinux*.whl")
    system = tmp_path / "system"
    packages = "--include=python3-venv,libegl1,libegl-mesa0,libgl1-mesa-dri"
    subprocess.run(
        ["debootstrap", "--variant=minbase", packages, "bookworm", system, debian_mirror()], check=True
    )
    assert not [
        *system.glob("usr/bin/*cc"),
        *system.glob("usr/lib/*/libhdf5*"),
        *system.glob("usr/lib/*/libblosc*"),
    ]

    shutil.copy(wheel, system)
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "--quiet", "--dest", system, "numpy"], check=True
    )
    with h5py.File(system / "zea.hdf5", "w") as file:
        file.create_dataset("data/raw_data", data=np.int16(zea.raw_data(0)), **hdf5plugin.Blosc())
        zea.put(file, {"probe/probe_geometry": zea.e.line()})
        zea.put(file.create_group("scan"), zea.scan())

    def inside(*command):
        # The program finds its libraries through /proc/self/exe.
        enter = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", f"--root={system}"]
        subprocess.run([*enter, *command], env={"PATH": os.defpath, "HOME": "/root"}, check=True)

    inside("python3", "-m", "venv", "/venv")
    inside("/venv/bin/pip", "install", "--no-index", "--find-links=/", wheel.name)
    inside("/venv/bin/python", "-c", BEAMFORM)
    inside("/venv/bin/glbeam", "capture", "zea.hdf5", *GRID, "-o", "command.npy")
    expected = capture(system / "zea.hdf5", *GRID).values
    for name in ("package", "live", "command"):
        assert relative_error_db(np.load(system / f"{name}.npy"), expected) < -55

    (package,) = system.glob("venv/lib/*/site-packages/glbeam")
    notices = " ".join(os.listdir(package / "notices"))
    assert all(name in notices for name in ("hdf5", "blosc", "glfw", "imgui", "nanobind"))
    assert not list(package.parent.glob("glbeam.libs/lib*GL*"))
    shutil.rmtree(system)
