"""zea's layouts, written with h5py. heavy/test_zea.py has zea itself write them."""

import echoes as e
import h5py
import hdf5plugin
import numpy as np
import pytest
from echoes import FC, FS, C

pytest_plugins = ["echoes"]

PEAK = 0.9e-6
WAVEFORM = e.pulse(np.arange(500) / 250e6 - PEAK).real
WAVES = [e.fired(wave, e.line()) for wave in (e.plane(-9), e.curved((1, 0, -9)), e.curved((0, 0, 4)))]
STARTS = np.array([1.03e-6, 2.11e-6, 3.57e-6])


def raw_data(late, iq=False):
    times = e.clock() + STARTS[:, None]
    signal = e.analytic(WAVES, e.line(), times - late).transpose(0, 2, 1)[None]
    signal = 1000 * signal * np.exp(-2j * np.pi * FC * iq * e.clock())[:, None]
    return np.stack([signal.real, signal.imag][: 1 + iq], -1)


def scan():
    return {
        "sampling_frequency": FS,
        "center_frequency": FC,
        "sound_speed": C,
        "initial_times": STARTS,
        "t0_delays": [wave(e.line()) for wave in WAVES],
        "tx_apodizations": np.ones((3, 32)),
    }


def put(group, values):
    for name, value in values.items():
        group[name] = np.float32(value)


@pytest.mark.parametrize("iq", [False, True])
def test_current_with_blosc_pulse_peak_and_lens(in_place, tmp_path, iq):
    lens = 2 * 0.5e-3 * (1 / 1000 - 1 / C)
    blosc = hdf5plugin.Blosc(cname="zstd", clevel=7, shuffle=hdf5plugin.Blosc.BITSHUFFLE)
    with h5py.File(tmp_path / "zea.hdf5", "w", fs_strategy="page") as file:
        file.attrs["zea_version"] = "0.1.8"
        put(
            file.create_group("probe"),
            {"probe_geometry": e.line(), "lens_thickness": 0.5e-3, "lens_sound_speed": 1000},
        )
        for index in range(2):
            track = file.create_group(f"tracks/track_{index}")
            track.create_dataset("data/raw_data", data=np.int16(index * raw_data(PEAK + lens, iq)), **blosc)
            put(
                track.create_group("scan"),
                scan() | {"demodulation_frequency": FC, "waveforms_two_way": [WAVEFORM] * 3},
            )
    result = in_place(tmp_path / "zea.hdf5", "--acquisition=1", traces=1000 * 3 * 32)
    assert "0 is tracks/track_0" in result.stderr


def test_legacy_with_numbered_waveforms_and_lens_correction(in_place, tmp_path):
    with h5py.File(tmp_path / "legacy.hdf5", "w") as file:
        file.create_dataset(
            "data/raw_data", data=np.float32(raw_data(PEAK + 2 * 1.8 / FC)), compression="gzip"
        )
        waveforms = {
            "waveforms_two_way/waveform_000": WAVEFORM[100:],
            "waveforms_two_way/waveform_001": WAVEFORM,
        }
        more = {"probe_geometry": e.line(), "lens_correction": 1.8, "tx_waveform_indices": [1, 1, 1]}
        put(file.create_group("scan"), scan() | waveforms | more)
    in_place(tmp_path / "legacy.hdf5", traces=1000 * 3 * 32)


def test_missing_values_are_asked_for_or_reported(refusal, in_place, tmp_path):
    with h5py.File(tmp_path / "bare.hdf5", "w") as file:
        file["event_0/data/raw_data"] = raw_data(0)
        put(file.create_group("event_0/scan"), scan() | {"probe_geometry": e.line()})
        del file["event_0/scan/sound_speed"]
    assert "scan/sound_speed is missing" in refusal("info", tmp_path / "bare.hdf5")
    result = in_place(tmp_path / "bare.hdf5", "--sound-speed=1540", traces=1000 * 3 * 32)
    assert "waveforms_two_way is missing" in result.stderr


def write(path, data, more):
    with h5py.File(path, "w") as file:
        put(file, {"data/raw_data": data, "probe/probe_geometry": e.line()})
        put(file, {f"scan/{name}": value for name, value in scan().items()} | more)
    return path


@pytest.mark.parametrize("channels", [32, 20])
def test_receive_aperture_indices(refusal, in_place, tmp_path, channels):
    indices = np.stack([np.roll(np.arange(32), -5 * event - 1)[:channels] for event in range(3)])
    data = np.take_along_axis(raw_data(0), indices[None, :, None, :, None], 3)
    indices[1, :4], data[:, 1, :, :4] = -1, 9999
    path = write(tmp_path / "walking.hdf5", data, {"scan/rx_aperture_indices": indices})
    in_place(path, traces=1000 * (3 * channels - 4))
    indices[0, 0] = 32
    path = write(path, data, {"scan/rx_aperture_indices": indices})
    assert "rx_aperture_indices holds 32; expected an element from 0 to 31" in refusal("info", path)
    assert "no rx_aperture_indices" in refusal("info", write(path, data[..., :9, :], {}))


@pytest.mark.parametrize(
    ("value", "delay"), [(4.1, 4.1 / 5.4e6), (0.887, 0.887e-3 / C)], ids=["periods", "mm"]
)
def test_the_lens_of_a_converted_workspace(in_place, tmp_path, value, delay):
    converted = {
        "custom/lens_correction": value,
        "probe/probe_center_frequency": 5.4e6,
        "probe/lens_thickness": value * 1000 / 5.4e6,
        "probe/lens_sound_speed": 1000,
    }
    in_place(write(tmp_path / "converted.hdf5", raw_data(2 * delay), converted), traces=1000 * 3 * 32)


@pytest.mark.parametrize("demodulated", [False, True])
def test_complex_samples_with_a_demodulation_frequency_of_0(in_place, tmp_path, demodulated):
    signal = raw_data(0, iq=True) @ [1, 1j] * np.exp(2j * np.pi * FC * (not demodulated) * e.clock())[:, None]
    data = np.stack([signal.real, signal.imag], -1)
    result = in_place(
        write(tmp_path / "iq.hdf5", data, {"scan/demodulation_frequency": 0}), traces=1000 * 3 * 32
    )
    assert ("not demodulated" in result.stderr) != demodulated


@pytest.mark.parametrize("codec", ["blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"])
def test_every_codec_of_blosc(in_place, refusal, tmp_path, codec):
    with h5py.File(tmp_path / "zea.hdf5", "w") as file:
        samples = np.int16(raw_data(0))
        data = file.create_dataset(
            "data/raw_data", data=samples, chunks=samples.shape, **hdf5plugin.Blosc(codec)
        )
        put(file, {"probe/probe_geometry": e.line()})
        put(file.create_group("scan"), scan())
        mask, chunk = data.id.read_direct_chunk((0,) * samples.ndim)
    assert mask == 0
    assert len(chunk) < samples.nbytes
    in_place(tmp_path / "zea.hdf5", traces=1000 * 3 * 32)
    with h5py.File(tmp_path / "zea.hdf5", "r+") as file:
        file["data/raw_data"].id.write_direct_chunk((0,) * samples.ndim, chunk[: len(chunk) // 2])
    assert "cannot be read" in refusal("capture", tmp_path / "zea.hdf5", "-o", tmp_path / "cut.png")
