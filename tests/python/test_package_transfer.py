"""Beamformers that travel by pickle, and arrays that arrive by DLPack."""

import multiprocessing
import operator
import pickle
from concurrent.futures import ProcessPoolExecutor

import glbeam
import numpy as np
import pytest
from described import ELEMENTS, FULL_MATRIX, GRID, SINGLY, from_arrays


class Foreign:
    """Another library's array, which offers nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class OnGpu(Foreign):
    def __dlpack__(self, *, dl_device=None, **options):
        if dl_device != (1, 0):
            raise BufferError("this array is not on the host")
        return super().__dlpack__(**options)

    def __dlpack_device__(self):
        return 2, 0


def copy_of(beamformer):
    return pickle.loads(pickle.dumps(beamformer))


def test_a_beamformer_works_in_another_process_without_its_settings_file(root, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1\nf_number = 1.7\ncolormap = 'ocean'")
    stage = {"stages": root / "assets/stages/speckle.meta", "speckle_radius": 3e-4}
    recording = from_arrays(FULL_MATRIX, SINGLY)
    beamformer = glbeam.Beamformer(
        recording, settings=tmp_path / "a.toml", time_offset=1e-7 / 3, **stage, **GRID
    )
    image = beamformer(FULL_MATRIX)
    (tmp_path / "a.toml").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        np.testing.assert_array_equal(pool.submit(operator.call, beamformer, FULL_MATRIX).result(), image)
    assert copy_of(beamformer).draw(image, width=32).settings["colormap"] == "ocean"


def test_a_copy_keeps_the_speed_that_was_found():
    recording = glbeam.demo("plane-wave", transmits=5)
    beamformer = glbeam.Beamformer(
        recording, sound_speed="auto", x=(-0.004, 0.004, 41), z=(0.015, 0.025, 101)
    )
    assert copy_of(beamformer).settings["sound_speed"] == "auto"
    beamformer(recording[0])
    assert copy_of(beamformer).settings["sound_speed"] == beamformer.settings["sound_speed"] != "auto"


def test_a_copy_does_not_take_its_ensemble_from_an_earlier_call():
    frames = FULL_MATRIX * np.arange(1, 7)[:, None, None, None]
    beamformer = glbeam.Beamformer(from_arrays(frames, SINGLY), mode="power", clutter_filter="none", **GRID)
    beamformer(frames[:3])
    np.testing.assert_array_equal(copy_of(beamformer)(frames), beamformer(frames))


@pytest.mark.parametrize("foreign", [Foreign, OnGpu])
def test_dlpack_arrays_are_taken_wherever_arrays_are(foreign):
    depths = np.linspace(*GRID["z"])
    plain = glbeam.Beamformer(from_arrays(FULL_MATRIX, SINGLY), x=GRID["x"], z=depths)
    image = plain(FULL_MATRIX)
    recording = from_arrays(foreign(FULL_MATRIX), foreign(SINGLY), elements=foreign(ELEMENTS))
    beamformer = glbeam.Beamformer(recording, x=GRID["x"], z=foreign(depths))
    np.testing.assert_array_equal(beamformer(foreign(FULL_MATRIX)), image)
    np.testing.assert_array_equal(beamformer(recording)[0], image)
    assert beamformer.targets(foreign(image))[0].position == plain.targets(image)[0].position


def test_an_array_that_cannot_be_exported_is_named():
    with pytest.raises(glbeam.InputError, match="samples cannot be read as an array"):
        from_arrays(Foreign(FULL_MATRIX.astype(">f8")), SINGLY)
