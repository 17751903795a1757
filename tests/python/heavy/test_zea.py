"""zea simulates channel data and writes it with its own defaults; glbeam reads it."""

import importlib

import echoes as e
import h5py
import numpy as np
import pytest
import test_read_verasonics as verasonics
from echoes import FC, FS, C
from test_read_zea import PEAK, STARTS, WAVEFORM, raw_data, scan

pytest_plugins = ["echoes"]


@pytest.fixture(scope="module")
def zea():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KERAS_BACKEND", "jax")
        yield importlib.import_module("zea")


def write(zea, path, data):
    more = {
        "demodulation_frequency": FC,
        "waveforms_two_way": [WAVEFORM] * 3,
        "focus_distances": [np.inf, -np.hypot(1e-3, 9e-3), 4e-3],
        "polar_angles": [np.radians(-9), -np.arctan(1 / 9), 0],
        "transmit_origins": np.zeros((3, 3)),
        "time_to_next_transmit": np.full((len(data), 3), 1e-4),
    }
    zea.File.create(
        path,
        data={"raw_data": data},
        scan={name: np.float32(value) for name, value in (scan() | more).items()},
        probe={"name": "test", "probe_geometry": np.float32(e.line())},
        ignore_warnings=True,
    )
    return path


@pytest.mark.parametrize(("iq", "kind"), [(False, np.int16), (True, np.float32)])
def test_zea_writes_and_glbeam_reads(zea, cli, in_place, tmp_path, iq, kind):
    data = raw_data(PEAK, iq)
    path = write(zea, tmp_path / "zea.hdf5", kind(np.concatenate([0 * data, data])))
    in_place(path, traces=1000 * 3 * 32, frame=1)
    assert "3333.33 Hz" in cli("info", path).stdout


def test_zeas_own_simulation_is_in_place(zea, capture, tmp_path):
    values = {name: np.float32(value) for name, value in scan().items()}
    data = importlib.import_module("zea.simulator").simulate_rf(
        scatterer_positions=np.float32(e.TARGETS[:1]),
        scatterer_magnitudes=np.ones(1, np.float32),
        probe_geometry=np.float32(e.line()),
        apply_lens_correction=False,
        lens_thickness=0.0,
        lens_sound_speed=1000.0,
        sound_speed=C,
        n_ax=512,
        center_frequency=FC,
        sampling_frequency=FS,
        t0_delays=values["t0_delays"],
        initial_times=np.float32(STARTS),
        element_width=0.27e-3,
        attenuation_coef=0.0,
        tx_apodizations=values["tx_apodizations"],
        t_peak=np.full(3, PEAK, np.float32),
    )
    path = write(zea, tmp_path / "simulated.hdf5", np.float32(data)[None])
    assert capture(path, "--x=-3:3:121", "--z=7:11:161").peak() == pytest.approx(1e3 * e.TARGETS[0], abs=0.06)


@pytest.mark.parametrize("units", ["wavelengths", "mm"])
def test_a_workspace_and_its_conversion_give_one_depth(zea, capture, monkeypatch, tmp_path, units):
    # zea tells references by their fill value, which h5py does not set.
    fill = property(lambda dataset: h5py.Reference() if h5py.check_ref_dtype(dataset.dtype) else 0)
    monkeypatch.setattr(h5py.Dataset, "fillvalue", fill)
    every = verasonics.ALL
    saved = verasonics.workspace([(e.plane(a), every, every) for a in (-5, 5)], units=units, gains=(1, 1))
    pulse = e.pulse(np.arange(500) / 250e6 - verasonics.PEAK / verasonics.PROBE).real[:, None]
    saved["TW"][0] |= {"Wvfm1Wy": pulse, "Wvfm2Wy": pulse}
    saved["Trans"] |= {"name": "L11-5v", "elementWidth": 0.27}
    for transmit in saved["TX"]:
        transmit |= {"Steer": np.zeros(2), "focus": 0, "Origin": np.zeros(3)}
    for event in saved["Event"]:
        event["info"] = "event"
    saved |= {"TGC": {"Waveform": np.zeros(512)}, "save_raw_version": 1}
    workspace = verasonics.save_v73(tmp_path / "workspace.mat", saved)
    with importlib.import_module("zea.data.convert.verasonics").VerasonicsFile(workspace) as file:
        file.to_zea(tmp_path / "converted.hdf5")
    for path in (workspace, tmp_path / "converted.hdf5"):
        assert capture(path, "--x=-2:-1:11", "--z=7:11:401").peak() == pytest.approx(
            1e3 * e.TARGETS[0], abs=0.02
        )
