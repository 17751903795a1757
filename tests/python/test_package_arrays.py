"""`from_arrays` against the descriptions that the program reads, and what a recording tells of itself."""

import pickle
import tomllib

import echoes as e
import glbeam
import numpy as np
import pytest
import scipy.io
import scipy.linalg
import test_read_description as toml
import test_read_verasonics as verasonics
from described import ELEMENTS, FULL_MATRIX, SINGLY, difference_db, from_arrays, image
from pyuff_ustb import Uff

TIMING = {"sampling_frequency": 20e6, "start_time": 2e-6, "sound_speed": 1540, "center_frequency": 5e6}
LINEAR = {"type": "linear", "pitch": 0.3e-3}
TWO_PLANES = {"type": "plane", "angles": np.radians([-8, 5]), "time_zero": "origin"}
GRID = {"x": (-3e-3, 3e-3, 13), "y": (-1e-3, 1e-3, 3), "z": (7e-3, 15e-3, 41)}
GRID_FLAGS = ["--x=-3:3:13", "--y=-1:1:3", "--z=7:15:41"]


def in_si(text):
    """The entries of a description's table, as `from_arrays` takes them."""
    table = {}
    for key, value in tomllib.loads(text.replace("; ", "\n")).items():
        name, _, unit = key.rpartition("_")
        factor = {"mm": 1e-3, "deg": np.pi / 180}.get(unit)
        table |= {key: value} if factor is None else {name: np.multiply(value, factor)}
    return table


@pytest.fixture
def assert_described(cli, tmp_path):
    """assert_described(samples, keywords, **tables): `from_arrays` gives the program's image of those."""

    def check(samples, keywords, **tables):
        np.save(tmp_path / "rf.npy", samples)
        cli("capture", toml.describe(tmp_path, **tables), *GRID_FLAGS, "-o", tmp_path / "image.npy")
        recording = glbeam.from_arrays(
            samples, **TIMING | {"probe": LINEAR, "transmit": TWO_PLANES} | keywords
        )
        images = glbeam.Beamformer(recording, **GRID)(recording)
        assert difference_db(images, np.load(tmp_path / "image.npy")) < -100
        return recording

    return check


@pytest.mark.parametrize("name", toml.SCENES)
def test_probes_and_waves_give_their_images_elements_and_delays(assert_described, name):
    probe, transmit, elements, waves = toml.SCENES[name]
    samples = e.analytic(waves, elements, toml.TIMES).real
    tables = {"probe": in_si(probe), "transmit": in_si(transmit)}
    recording = assert_described(samples, tables, probe=probe, transmit=transmit)
    np.testing.assert_allclose(recording.elements, elements, atol=1e-12)
    delays = np.array([wave(elements) for wave in waves])
    off = {"convex": delays != 0, "sub-aperture": np.arange(32) < 12, "photoacoustic": True}.get(name, False)
    np.testing.assert_allclose(recording.delays, np.where(off, np.nan, delays), atol=1e-12)


@pytest.mark.parametrize("scheme", toml.SCHEMES)
def test_row_column_schemes(assert_described, scheme):
    transmit, samples, _ = toml.SCHEMES[scheme]
    transmit = f"type = '{scheme}'; {transmit}"
    tables = {"probe": in_si(toml.ROW_COLUMN), "transmit": in_si(transmit)}
    recording = assert_described(samples(), tables, probe=toml.ROW_COLUMN, transmit=transmit)
    assert recording.delays is None
    heard = recording.elements[recording.receive_elements[-1]]
    last_row = toml.ROWS[toml.SPARSE[-1] if scheme == "uhercules" else -1]
    expected = toml.ROWS if scheme in ("tpw", "vls") else toml.COLUMNS + ("her" in scheme) * last_row
    np.testing.assert_allclose(heard, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("keywords", "timing"),
    [
        ({"chirp": (4e-6, 4e6, 7e6)}, "chirp_duration_us = 4; chirp_start_mhz = 4; chirp_end_mhz = 7"),
        ({"bandwidth": 1.5e6}, "bandwidth_percent = 30"),
        ({"transmit_frequency": 2.5e6}, "transmit_frequency_mhz = 2.5"),
        (
            {"quadrature_pairs": True, "demodulation_frequency": 5e6},
            "quadrature_pairs = true; demodulation_frequency_mhz = 5",
        ),
    ],
)
def test_the_timing_is_used_and_shown(assert_described, keywords, timing):
    recording = assert_described(toml.RF, keywords, timing=f"{toml.TIMING}; {timing}")
    for name, value in (TIMING | keywords).items():
        assert getattr(recording, name) == pytest.approx(value, rel=1e-12)


def test_a_pulse_s_delay_is_used_and_is_part_of_the_delays(assert_described):
    timing = toml.TIMING + "; pulse_delay_us = [0.3, 0.5]"
    recording = assert_described(toml.RF, {"pulse_delay": [3e-7, 5e-7]}, timing=timing)
    expected = [e.plane(-8)(e.line()) + 3e-7, e.plane(5)(e.line()) + 5e-7]
    np.testing.assert_allclose(recording.delays, expected, atol=1e-12)


def test_a_missing_centre_frequency_is_estimated_and_noted():
    recording = from_arrays(FULL_MATRIX, SINGLY, center_frequency=None)
    assert recording.center_frequency == pytest.approx(e.FC, rel=0.03)
    (note,) = recording.notes
    assert note.startswith("center_frequency is missing")
    assert note.endswith("give center_frequency=)")


def test_frequencies_keep_their_last_bit():
    rate, frequency = 16.4e6, 4.1e6
    assert frequency / 1e6 * 1e6 != frequency
    recording = from_arrays(FULL_MATRIX, SINGLY, sampling_frequency=rate, center_frequency=frequency)
    assert (recording.sampling_frequency, recording.center_frequency) == (rate, frequency)


def test_half_a_matrix_of_single_elements_is_completed():
    events, elements = np.triu_indices(len(ELEMENTS))
    listed = {"trace_events": events, "trace_elements": elements, "transmit": {"type": "elements"}}
    recording = from_arrays(FULL_MATRIX[events, elements], None, **listed)
    assert difference_db(image(recording), image(from_arrays(FULL_MATRIX, SINGLY))) < -80


def test_a_workspace_gives_the_parameters_of_a_buffer_in_memory(tmp_path):
    saved = verasonics.workspace(verasonics.SHOTS)
    expected = image(verasonics.save_v7(tmp_path / "whole.mat", saved))
    (buffer,) = saved.pop("RcvData")
    recording = glbeam.load(verasonics.save_v7(tmp_path / "setup.mat", saved), samples=buffer.T[:, None])
    assert difference_db(image(pickle.loads(pickle.dumps(recording))), expected) < -100


def test_a_code_s_delays_are_those_of_its_decoded_events():
    weights = scipy.linalg.hadamard(len(ELEMENTS))
    recording = from_arrays(FULL_MATRIX, 0 * weights + 1e-6, weights=weights)
    assert recording.code == "hadamard"
    np.testing.assert_allclose(recording.delays, SINGLY + 1e-6, atol=1e-12)


def test_listed_delays_come_back_with_their_gaps_and_on_one_clock():
    random = np.random.default_rng(3).uniform(0, 2e-6, len(ELEMENTS))
    rounded = e.plane(7)(ELEMENTS).round(8)
    delays = np.array([random, np.where(np.arange(len(ELEMENTS)) % 3, rounded, np.nan)])
    recording = from_arrays(FULL_MATRIX[:2], delays, start_time=[1e-6, 3e-6])
    assert recording.start_time == pytest.approx(1e-6)
    np.testing.assert_allclose(recording.delays, delays - [[0], [2e-6]], atol=1e-10)


def test_moving_receivers_keep_the_probe_s_numbers():
    heard = [[2, 0, -1], [5, 3, 2]]
    normals = np.tile([0.6, 0, 0.8], (len(ELEMENTS), 1))
    recording = from_arrays(FULL_MATRIX[:2, :3], SINGLY[2:4], receive_elements=heard, normals=5 * normals)
    np.testing.assert_array_equal(recording.receive_elements, heard)
    unheard = np.isin(np.arange(6), [1, 4])[:, None]
    np.testing.assert_allclose(recording.elements, np.where(unheard, np.nan, ELEMENTS[:6]), atol=1e-12)
    np.testing.assert_allclose(recording.normals, np.where(unheard, np.nan, normals[:6]), atol=1e-12)
    with pytest.raises(ValueError, match="read-only"):
        recording.elements[0] = 0


@pytest.mark.parametrize("demo", ["plane-wave", "convex", "diverging", "synthetic-aperture"])
def test_what_a_recording_shows_is_enough_to_describe_it_again(demo):
    recording = glbeam.demo(demo)
    names = ["elements", "normals", "delays", "code", "start_time", "sampling_frequency", "center_frequency"]
    shown = {name: getattr(recording, name) for name in [*names, "sound_speed", "bandwidth"]}
    again = glbeam.from_arrays(recording[0], demodulation_frequency=recording.demodulation_frequency, **shown)
    beamformer = glbeam.Beamformer(recording, x=(-3e-3, 3e-3, 13), z=(0.015, 0.025, 41))
    assert difference_db(beamformer(again)[0], beamformer(recording[0])) < -60


def test_a_uff_file_s_elements_and_timing_are_those_that_pyuff_reads(cli, tmp_path):
    cli("simulate", "--demo=convex", "-o", tmp_path / "a.uff")
    recording, data = glbeam.load(tmp_path / "a.uff"), Uff(str(tmp_path / "a.uff")).read("channel_data")
    np.testing.assert_allclose(recording.elements, np.transpose([data.probe.x, data.probe.y, data.probe.z]))
    np.testing.assert_allclose(np.arcsin(recording.normals[:, 0]), data.probe.theta, atol=1e-9)
    assert recording.start_time == pytest.approx(data.initial_time)


def test_a_must_file_s_delays_are_its_own(tmp_path):
    delays = e.fired(e.curved((1, 0, -6)), ELEMENTS)(ELEMENTS)
    param = {"fs": e.FS, "fc": e.FC, "c": e.C, "pitch": 0.3e-3, "TXdelay": delays}
    scipy.io.savemat(tmp_path / "a.mat", {"RF": FULL_MATRIX[0].T, "param": param})
    np.testing.assert_allclose(glbeam.load(tmp_path / "a.mat").delays, [delays], atol=1e-10)
