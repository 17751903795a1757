"""With --per-transmit, files have an axis for the transmits."""

import json

import numpy as np
import pytest
import pyuff_ustb
import scipy.io

SOURCE = ["--demo=plane-wave", "--transmits=3", "--frames=0:2", "--x=-5:4:7", "--z=12:26:11"]


def test_each_format_holds_the_transmits_on_an_axis_of_their_own(cli, tmp_path):
    cli("capture", *SOURCE, "--per-transmit", "-o", "a.npy", "-o", "a.mat", "-o", "a.uff", cwd=tmp_path)
    values = np.load(tmp_path / "a.npy")
    described = json.loads(cli("info", *SOURCE, "--per-transmit", "--json").stdout)
    assert list(values.shape) == described["images"]["shape"] == [2, 3, 11, 1, 7]
    for transmit in range(3):
        cli("capture", *SOURCE, f"--transmit-list={transmit}", "-o", tmp_path / "one.npy")
        one = np.load(tmp_path / "one.npy")
        assert np.linalg.norm(values[:, transmit] - one) < 1e-4 * np.linalg.norm(one)

    assert np.array_equal(scipy.io.loadmat(tmp_path / "a.mat")["data"], values.transpose(2, 4, 3, 1, 0))
    uff = pyuff_ustb.Uff(str(tmp_path / "a.uff")).read("beamformed_data")
    assert np.array_equal(uff.data, values.transpose(0, 1, 3, 4, 2).reshape(2, 3, 1, 77))

    assert "exactly" in cli("capture", *SOURCE, "--per-transmit", "--compare=a.npy", cwd=tmp_path).stdout
    values[1, 2] *= 2
    np.save(tmp_path / "b.npy", values)
    differing = cli("capture", *SOURCE, "--per-transmit", "--compare=b.npy", cwd=tmp_path, status=3)
    assert "in frame 1," in differing.stdout


@pytest.mark.parametrize("output", ["--output=a.nrrd", "--targets=a.csv"])
def test_outputs_with_no_such_axis_are_refused(refusal, tmp_path, output):
    assert "per_transmit" in refusal("capture", *SOURCE, "--per-transmit", output, cwd=tmp_path)
