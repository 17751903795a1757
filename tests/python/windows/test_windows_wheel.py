"""The Python package in a Python for Windows."""

import h5py
import hdf5plugin
import numpy as np
import test_read_zea as zea
from under_wine import difference_db, on_drive

BEAMFORM = """
import glbeam, numpy as np, sys
recording = glbeam.load(sys.argv[1])
np.save("image.npy", glbeam.Beamformer(recording, x=(-4e-3, 4e-3, 17), z=(8e-3, 20e-3, 49))(recording))
try:
    glbeam.load(sys.argv[1] + ".missing")
except glbeam.InputError as error:
    print(error)
"""


def test_it_beamforms_a_file_whose_name_is_outside_ascii(python, on_linux, tmp_path):
    file = tmp_path / "Zoë's 超音波 🦇.hdf5"
    with h5py.File(file, "w") as opened:
        opened.create_dataset("data/raw_data", data=np.int16(zea.raw_data(0)), **hdf5plugin.Blosc())
        zea.put(opened, {"probe/probe_geometry": zea.e.line()})
        zea.put(opened.create_group("scan"), zea.scan())
    assert f"{file.name}.missing" in python.run("-c", BEAMFORM, on_drive(file), cwd=tmp_path)
    expected = on_linux(file, "--x=-4:4:17", "--z=8:20:49", "--precision=full")
    assert difference_db(np.load(tmp_path / "image.npy"), expected) < -55


def test_its_command_is_the_program(python, tmp_path):
    python.run(
        "-m",
        "glbeam",
        "capture",
        "--demo=plane-wave",
        "--transmits=1",
        "--frames=0:1",
        "-o",
        "a b&c.png",
        cwd=tmp_path,
    )
    assert (tmp_path / "a b&c.png").read_bytes().startswith(b"\x89PNG")
    python.run("-m", "glbeam", "capture", "--no-such-option", status=2)


def test_it_has_the_libraries_and_the_notices(python):
    files = {file.name for file in (python.packages / "glbeam").rglob("*")}
    assert {"glbeam.dll", "glbeam.h", "ogl_beamformer_lib.dll", "hdf5", "nanobind"} <= files
