"""Arrays large enough to be read on several threads, in the ways that people store them."""

import subprocess
import sys

import glbeam
import h5py
import hdf5plugin
import numpy as np
import pytest
import scipy.io
from described import describe

SAMPLES = np.random.default_rng(1).integers(-3000, 3000, (5, 3, 16, 3000)).astype(np.int16)
IQ = (SAMPLES + 1j * SAMPLES[::-1]).astype(np.complex64)
PLANES = {"type": "plane", "angles_deg": [-5, 0, 5], "time_zero": "origin"}
GRID = {"x": (-2e-3, 2e-3, 3), "z": (1e-3, 110e-3, 200)}
BLOSC = hdf5plugin.Blosc("zstd", shuffle=hdf5plugin.Blosc.BITSHUFFLE)


def described(folder, samples, **data):
    timing = {"demodulation_frequency_mhz": 5} if np.iscomplexobj(samples) else {}
    return describe(folder, samples, PLANES, data=data, timing=timing)


def assert_holds(description, samples):
    """Frame by frame, and through the beamformer, which reads many at once."""
    recording = glbeam.load(description)
    for index in (3, 0):
        np.testing.assert_array_equal(recording[index], samples[index])
    beamformer = glbeam.Beamformer(recording, **GRID)
    expected = beamformer(np.stack([recording[index] for index in range(len(samples))]))
    np.testing.assert_array_equal(beamformer(recording), expected)


@pytest.mark.parametrize(
    ("samples", "storage"),
    [
        (SAMPLES, {}),
        (SAMPLES.astype(">i2"), {}),
        (SAMPLES.astype(float), {}),
        (IQ, {}),
        (SAMPLES, {"chunks": (1, 3, 16, 3000), **BLOSC}),
        (SAMPLES, {"chunks": (1, 2, 7, 3000), **BLOSC}),
        (SAMPLES, {"chunks": (2, 2, 5, 700), "compression": "gzip"}),
        (SAMPLES.astype(np.int32), {"chunks": True, "compression": "gzip", "shuffle": True}),
        (IQ.astype(complex), {"chunks": (1, 1, 16, 3000), "compression": "gzip", "shuffle": True}),
        (SAMPLES, {"chunks": (1, 1, 8, 3000), "maxshape": (None, 3, 16, 3000)}),
        (SAMPLES, {"chunks": (1, 1, 8, 3000), "maxshape": (9, None, 16, 3000)}),
        (SAMPLES, {"chunks": (1, 1, 8, 3000), "maxshape": (9, 3, 16, 3000)}),
        (SAMPLES, {"chunks": (3, 1, 16, 1000)}),
        (SAMPLES, {"chunks": (1, 1, 16, 3000), "compression": "gzip", "fletcher32": True}),
    ],
)
@pytest.mark.parametrize("version", [{}, {"libver": ("v110", "v110")}, {"userblock_size": 512}])
def test_hdf5(tmp_path, samples, storage, version):
    with h5py.File(tmp_path / "rf.h5", "w", **version) as file:
        file.create_dataset("rf", data=samples, **storage)
    assert_holds(described(tmp_path, samples, file="rf.h5", array="rf"), samples)


def test_complex_numbers_with_the_imaginary_part_first(tmp_path):
    pairs = np.rec.fromarrays([IQ.imag, IQ.real], names=["imag", "real"])
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["rf"] = pairs
    assert_holds(described(tmp_path, IQ, file="rf.h5", array="rf"), IQ)


def test_a_dataset_in_a_linked_file(tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["rf"] = SAMPLES
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["padding"] = np.zeros_like(SAMPLES)
        file["rf"] = h5py.ExternalLink("other.h5", "rf")
    assert_holds(described(tmp_path, SAMPLES, file="rf.h5", array="rf"), SAMPLES)


def test_a_chunk_that_skipped_its_filter_and_one_that_is_damaged(tmp_path):
    description = described(tmp_path, SAMPLES, file="rf.h5", array="rf")
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        rf = file.create_dataset(
            "rf", data=SAMPLES, chunks=(1, 1, 16, 3000), compression="gzip", shuffle=True
        )
        rf.id.write_direct_chunk((3, 1, 0, 0), SAMPLES[3, 1].tobytes(), filter_mask=3)
        rf.id.write_direct_chunk((4, 2, 0, 0), rf.id.read_direct_chunk((4, 2, 0, 0))[1][:-9])
    recording = glbeam.load(description)
    np.testing.assert_array_equal(recording[3], SAMPLES[3])
    assert len(glbeam.Beamformer(recording, **GRID, frames=range(4))(recording)) == 4
    with pytest.raises(ValueError, match="rf cannot be read"):
        glbeam.Beamformer(recording, **GRID)(recording)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 2, 1), (1, 2, 0, 3), (3, 2, 1, 0)])
@pytest.mark.parametrize("number", ["<i2", ">f8"])
def test_npy_in_any_order(tmp_path, order, number):
    axes = [["frame", "event", "channel", "sample"][axis] for axis in order]
    stored = np.ascontiguousarray(SAMPLES.transpose(order)).astype(number)
    assert_holds(described(tmp_path, stored, axes=axes), SAMPLES)


def test_samples_that_are_filled_anew_are_read_anew(tmp_path):
    samples = np.concatenate([SAMPLES, SAMPLES[::-1]], axis=1)
    description = described(tmp_path, samples, contrast="a2")
    recording = glbeam.load(description, samples=samples)
    beamformer = glbeam.Beamformer(recording, **GRID)
    first = beamformer(recording)
    for _ in range(3):
        samples *= -1
        first *= -1
        np.testing.assert_array_equal(beamformer(recording), first)


@pytest.fixture
def mat_series(tmp_path):
    description = described(tmp_path, IQ, array="rf", axes=["sample", "channel", "event", "frame"])
    files = [tmp_path / f"run_{index}.mat" for index in range(4)]
    for index, file in enumerate(files):
        scipy.io.savemat(file, {"rf": IQ[index : index + 2].T}, do_compression=True)
    return description, *files


def test_a_series_of_compressed_mat_files(mat_series):
    recording = glbeam.load(*mat_series)
    beamformer = glbeam.Beamformer(recording, **GRID)
    np.testing.assert_array_equal(beamformer(recording), beamformer(IQ[[0, 1, 1, 2, 2, 3, 3, 4]]))


FORKING = """
import os, sys, glbeam
recording = glbeam.load(*sys.argv[1:])
frames = [recording[index] for index in range(3)]
if os.fork() == 0:
    os._exit(0 if (recording[3] == recording[4]).all() and (recording[1] == frames[2]).all() else 1)
sys.exit(os.wait()[1] != 0)
"""


def test_a_forked_process_reads_on_in_a_series_that_is_being_unpacked(mat_series):
    subprocess.run([sys.executable, "-c", FORKING, *mat_series], check=True, timeout=120)
