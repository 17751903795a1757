"""What lies in HDF5 and .npz files besides plain arrays: attributes, references and archives."""

import zipfile

import echoes as e
import h5py
import numpy as np
import pytest
from test_read_description import RF, TIMING, describe

pytest_plugins = ["echoes"]

AXES = "axes = ['event', 'channel', 'sample']"


def survey(cli, file):
    return " ".join(cli("info", file, status=2).stdout.split())


def test_attributes_are_listed_and_usable_as_values(cli, in_place, tmp_path):
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["scan/rf"] = RF
        file["scan/rf"].attrs.update({"fs": 20e6, "unit": "volt", "story": "x" * 500, "gain": 1 + 2j})
        file["scan"].attrs["angles"] = np.array([-8, 5], ">i2")
        file.attrs.update({"c": np.float32(1540), "MATLAB_int_decode": 2, "nothing": h5py.Empty("f")})
    listing = survey(cli, tmp_path / "rf.h5")
    for line in [
        "scan/rf/@fs scalar float64 = 2e+07",
        'scan/rf/@unit text = "volt"',
        "scan/@angles 2 int16",
        "# @c scalar float32 = 1540",
        'array = "scan/rf"',
    ]:
        assert line in listing
    assert "MATLAB" not in listing
    assert "story" not in listing
    timing = TIMING.replace("= 20", "= { array = '/scan/rf/@fs', scale = 1e-6 }")
    description = describe(
        tmp_path,
        f"file = 'rf.h5'; array = 'scan.rf'; {AXES}",
        timing.replace("1540", "{ array = '@c' }"),
        transmit="type = 'plane'; angles_deg = { array = 'scan.@angles' }; time_zero = 'origin'",
    )
    in_place(description, traces=64)


def test_a_dataset_of_references_is_a_list_of_their_objects(cli, in_place, tmp_path):
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["shots/right"], file["shots/left"] = RF[1], RF[0]
        file["order"] = np.array([file["shots/left"].ref, file["shots/right"].ref], h5py.ref_dtype)
        file.create_dataset("unset", (2,), h5py.ref_dtype)
    listing = survey(cli, tmp_path / "rf.h5")
    assert "order/2 refers to /shots/right" in listing
    in_place(describe(tmp_path, f"file = 'rf.h5'; array = '/order/*'; {AXES}"), traces=64)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("zip64", [False, True])
def test_npz_holds_samples_and_values(cli, in_place, tmp_path, monkeypatch, save, zip64):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100)
    others = {"name": "phantom", "options": {"gain": 3}, "none": [], "setup/fs": e.FS}
    save(tmp_path / "rf.npz", **others, rf=np.asfortranarray(RF) if zip64 else RF)
    assert (b"PK\6\6" in (tmp_path / "rf.npz").read_bytes()) == zip64
    listing = survey(cli, tmp_path / "rf.npz")
    assert "rf 2 x 32 x 520 float64" in listing
    assert "setup/fs scalar float64 = 2e+07" in listing
    timing = TIMING.replace("= 20", "= { array = 'setup/fs', scale = 1e-6 }")
    in_place(describe(tmp_path, f"file = 'rf.npz'; array = 'rf'; {AXES}", timing), traces=64)


def test_an_npz_that_cannot_be_read_says_why(refusal, tmp_path):
    description = describe(tmp_path, f"file = 'rf.npz'; array = 'rf'; {AXES}")
    np.savez(tmp_path / "rf.npz", rf={"samples": RF})
    assert "rf holds no numbers" in refusal("info", description)
    (tmp_path / "rf.npz").write_bytes((tmp_path / "rf.npz").read_bytes()[:-100])
    assert "rf.npz: truncated" in refusal("info", description)
    with zipfile.ZipFile(tmp_path / "rf.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("rf.npy", "")
    assert "numpy.savez_compressed" in refusal("info", description)
