"""Transmit codes, harmonics and pulse inversion, in each format that can state them."""

import json

import echoes as e
import h5py
import numpy as np
import pytest
import pyuff_ustb as uff
import scipy.linalg
import test_read_mfmc as mfmc
import test_read_must as must
import test_read_uff as ustb
import test_read_verasonics as verasonics
import test_read_zea as zea
from echoes import FC, FS, C

pytest_plugins = ["echoes"]

ELEMENTS = mfmc.ELEMENTS
TIMES = e.clock(mfmc.START)
SINGLY = e.analytic(map(e.single, ELEMENTS), ELEMENTS, TIMES).real
GRID = ["--x=-3:3:25", "--z=8:15:71"]

# Each writer takes traces (event, element, sample) and weights (event, element), with no delays. The pulse
# was sent at `sent`, and the receiver was set to FC.


def write_zea(path, traces, weights, sent=FC, **more):
    values = {
        "probe_geometry": ELEMENTS,
        "t0_delays": 0 * weights,
        "tx_apodizations": weights,
        "initial_times": np.full(len(weights), TIMES[0]),
        "center_frequency": sent,
        "demodulation_frequency": FC,
    }
    with h5py.File(path, "w") as file:
        file["data/raw_data"] = np.float32(traces.transpose(0, 2, 1)[None, ..., None])
        zea.put(file.create_group("scan"), zea.scan() | values | more)
    return path


def workspace(traces, weights, sent=FC, probe=4e6, receive=FC, rate=FS):
    rows, numbers = traces.shape[2], range(len(weights))
    fields = {
        "Apod": np.ones(16),
        "startDepth": TIMES[0] * probe / 2,
        "sampleMode": "NS200BW",
        "decimSampleRate": rate / 1e6,
        "demodFrequency": receive / 1e6,
        "mode": 0,
    }
    return {
        "Trans": {
            "frequency": probe / 1e6,
            "units": "mm",
            "ElementPos": np.hstack([ELEMENTS * 1e3, np.zeros((16, 2))]),
        },
        "Resource": {"Parameters": {"speedOfSound": C}},
        "TW": [
            {"type": "parametric", "Parameters": np.array([sent / 1e6, 0.67, 2, sign]), "peak": 0}
            for sign in (1, -1)
        ],
        "TX": [{"waveform": 1, "Apod": row, "Delay": 0 * row} for row in weights],
        "Receive": [fields | {"startSample": n * rows + 1, "endSample": (n + 1) * rows} for n in numbers],
        "Event": [{"tx": n + 1, "rcv": n + 1} for n in numbers],
        "RcvData": (np.float32(traces.transpose(0, 2, 1).reshape(-1, 16)),),
    }


def write_verasonics(path, traces, weights, sent=FC):
    return verasonics.save_v7(path, workspace(traces, weights, sent))


def write_must(path, traces, weights, sent=FC):
    fields = {"pitch": 0.6e-3, "Nelements": 16, "t0": TIMES[0], "fc": sent}
    param = must.PARAM | fields | {"TXdelay": np.zeros(16), "TXapodization": weights}
    return must.save(path, RF=traces.T, param=param)


def write_uff(path, traces, weights, sent=FC):
    sequence = [ustb.plane_wave(0) for _ in weights]
    for wave, row in zip(sequence, weights, strict=True):
        wave.apodization = uff.Apodization(apodization_vector=row)
    tuning = {"pulse": uff.Pulse(center_frequency=sent), "modulation_frequency": FC * (sent != FC)}
    return ustb.write(path, traces, sequence, uff.LinearArray(N=16, pitch=0.6e-3), TIMES[0], **tuning)


def write_mfmc(path, traces, weights):
    laws = mfmc.SINGLES + [{"ELEMENT": np.arange(1, 17), "WEIGHTING": row} for row in weights]
    pairs = [(16 + event, element) for event, element in np.ndindex(len(weights), 16)]
    return mfmc.write(path, traces.reshape(1, len(pairs), -1), pairs, laws)


WRITERS = [write_zea, write_verasonics, write_must, write_uff, write_mfmc]


def described(cli, *source):
    return json.loads(cli("info", *source, "--json").stdout)


@pytest.fixture(scope="module")
def single_elements_image(capture, tmp_path_factory):
    return capture(write_zea(tmp_path_factory.mktemp("singly") / "file", SINGLY, np.eye(16)), *GRID).values


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("code", ["hadamard", "matrix"])
def test_a_code_gives_the_image_of_single_elements(
    cli, capture, tmp_path, single_elements_image, write, code
):
    random = np.random.default_rng(2).uniform(-1, 1, (20, 16))
    weights = random if code == "matrix" else 1.0 * scipy.linalg.hadamard(16)
    path = write(tmp_path / "coded", np.tensordot(weights, SINGLY, 1), weights)
    assert described(cli, path)["acquisition"]["code"] == code
    error = abs(capture(path, *GRID).values - single_elements_image).max()
    assert error < 0.005 * abs(single_elements_image).max()


@pytest.mark.parametrize("write", WRITERS)
def test_an_ill_conditioned_code_is_refused(refusal, tmp_path, write):
    weights = 1.0 * scipy.linalg.hadamard(16)
    weights[3] = (weights[1] + weights[2]) / 2 + 1e-6 * weights[3]
    assert "ill-conditioned code" in refusal("info", write(tmp_path / "coded", SINGLY, weights))


def test_verasonics_polarity_for_each_element_is_a_code(capture, tmp_path, single_elements_image):
    signs = 1.0 * scipy.linalg.hadamard(16)
    saved = workspace(np.tensordot(signs, SINGLY, 1), abs(signs))
    table = np.tile([FC / 1e6, 0.67, 2], (16, 1))
    saved["TW"] = [saved["TW"][0] | {"Parameters": np.c_[table, row]} for row in signs]
    for number, transmit in enumerate(saved["TX"]):
        transmit["waveform"] = number + 1
    image = capture(verasonics.save_v7(tmp_path / "signs.mat", saved), *GRID).values
    assert abs(image - single_elements_image).max() < 0.005 * abs(single_elements_image).max()


def plane_echo(target, frequency, times=TIMES):
    def shape(times):
        return e.pulse(times * frequency / FC, cycles=2)

    return e.analytic([e.plane(0)], ELEMENTS, times, e.TARGETS[[target]], shape=shape).real


# A harmonic from the first target, and the fundamental from the second.
HARMONIC, FUNDAMENTAL = plane_echo(0, FC), plane_echo(1, FC / 2)


@pytest.fixture
def heights(cli, tmp_path):
    """heights(*source) gives the highest value near each target, over that of one event's echoes in phase."""

    def run(*source):
        result = cli("capture", *source, *GRID, "--f-number=0", "-o", tmp_path / "image.npy")
        image = abs(np.load(tmp_path / "image.npy"))[0] / 16
        return image[:30].max(), image[45:].max(), result.stderr

    return run


@pytest.mark.parametrize("write", [write_zea, write_verasonics, write_uff, write_must])
def test_the_fundamental_is_25_db_under_the_harmonic(heights, tmp_path, write):
    path = write(tmp_path / "harmonic", HARMONIC + FUNDAMENTAL, np.ones((1, 16)), sent=FC / 2)
    # MUST has no field for a receive frequency.
    harmonic, fundamental, said = heights(path, *["--center-frequency=5"] * (write is write_must))
    assert harmonic > 0.7
    assert fundamental < harmonic * 10 ** (-25 / 20)
    assert write is write_must or "give --center-frequency 2.5" in said
    assert heights(path, "--center-frequency=2.5")[1] > 0.8


def test_grid_and_velocity_follow_the_receive_frequency(cli, capture, tmp_path):
    speed, rate = 0.03, 1000
    frames = np.stack([plane_echo(0, FC, TIMES + 2 * speed * n / rate / C) + FUNDAMENTAL for n in range(4)])
    paths = []
    for sent in (FC / 2, FC):
        saved = workspace(frames[0], np.ones((1, 16)), sent) | {"RcvData": (np.float32(frames[:, 0].T),)}
        paths.append(verasonics.save_v7(tmp_path / f"{sent}.mat", saved))
    harmonic, plain = (described(cli, path)["settings"] for path in paths)
    assert [harmonic[axis] for axis in "xz"] == [plain[axis] for axis in "xz"]
    options = ["--mode=velocity", "--clutter-filter=none", "--ensemble=4", f"--frame-rate={rate}"]
    velocity = capture(paths[0], "--x=-1.6:-1.4:3", "--z=8.9:9.1:3", *options).values
    assert abs(velocity[0, 1, 0, 1]) == pytest.approx(speed, rel=0.05)


@pytest.mark.parametrize(
    ("probe", "sent", "band", "expected"),
    [(5, 5, None, 5), (6, 5, [4, 8], 5), (6, 5, [3, 9], 10), (6.5, 5, None, 10)],
)
def test_verasonics_oversampling_is_told_from_a_harmonic(cli, tmp_path, probe, sent, band, expected):
    saved = workspace(HARMONIC, np.ones((1, 16)), sent * 1e6, probe * 1e6, receive=10e6, rate=40e6)
    saved["Trans"] |= {"Bandwidth": np.array(band)} if band else {}
    acquisition = described(cli, verasonics.save_v7(tmp_path / "fast.mat", saved))["acquisition"]
    assert acquisition["center_frequency_hz"] == expected * 1e6
    assert f"give --center-frequency {15 - expected}" in " ".join(acquisition["notes"])


def test_zea_oversampling_is_told_from_a_harmonic(cli, tmp_path):
    path = write_zea(tmp_path / "fast.hdf5", FUNDAMENTAL, np.ones((1, 16)), FC / 2)
    with h5py.File(path, "a") as file:
        file["probe/probe_center_frequency"] = FC / 2
    assert described(cli, path)["acquisition"]["center_frequency_hz"] == FC / 2


INVERTED = np.concatenate([HARMONIC + 10 * FUNDAMENTAL, HARMONIC - 10 * FUNDAMENTAL])
SIGNS = np.outer([1, -1], np.ones(16))


@pytest.mark.parametrize("write", [write_zea, write_verasonics, write_uff])
def test_pulse_inversion_by_weights(heights, tmp_path, write):
    path = write(tmp_path / "inverted", INVERTED, SIGNS, FC / 2)
    assert heights(path)[:2] == pytest.approx((2, 0), abs=0.5)
    assert heights(path, "--center-frequency=2.5")[:2] == pytest.approx((0, 20), abs=2)


def test_zea_pulse_inversion_by_waveforms(heights, tmp_path):
    waveform = e.pulse((np.arange(1500) / 250e6 - 3e-6) / 2).real
    more = {"waveforms_two_way": [waveform, -waveform], "initial_times": [TIMES[0] + 3e-6] * 2}
    path = write_zea(tmp_path / "inverted.hdf5", INVERTED, abs(SIGNS), FC / 2, **more)
    assert heights(path)[:2] == pytest.approx((2, 0), abs=0.5)
    assert heights(path, "--center-frequency=2.5")[:2] == pytest.approx((0, 20), abs=2)


@pytest.mark.parametrize("accumulated", [False, True])
@pytest.mark.parametrize("receive", [FC, 0.75 * FC], ids=["tuned", "left at the probe's frequency"])
def test_verasonics_pulse_inversion_by_polarity(heights, tmp_path, accumulated, receive):
    saved = workspace(INVERTED, abs(SIGNS), FC / 2, receive=receive)
    saved["TX"][1]["waveform"] = 2
    if accumulated:
        saved["Receive"][1] = saved["Receive"][0] | {"mode": 1}
        saved["RcvData"] = (np.float32(INVERTED.sum(0).T),)
    path = verasonics.save_v7(tmp_path / "inverted.mat", saved)
    assert heights(path)[:2] == pytest.approx((2, 0), abs=0.5)


@pytest.mark.parametrize("receive_sign", [1, -1])
def test_verasonics_inverted_pulses_at_the_fundamental_do_not_cancel(heights, tmp_path, receive_sign):
    saved = workspace(np.concatenate([HARMONIC, -receive_sign * HARMONIC]), abs(SIGNS))
    saved["TX"][1]["waveform"] = 2
    saved["Receive"][1]["Apod"] = np.full(16, receive_sign)
    assert heights(verasonics.save_v7(tmp_path / "pairs.mat", saved))[0] == pytest.approx(2, rel=0.15)


def chirp(times):
    return np.cos(2 * np.pi * (3e6 * times + 2e11 * times**2))


@pytest.mark.parametrize(
    ("fields", "coded"),
    [
        ({"type": "envelope", "envFrequency": np.linspace(3, 7, 30)}, True),
        ({"type": "envelope", "envFrequency": np.full(30, 5)}, False),
        ({"type": "states", "Wvfm1Wy": chirp(np.arange(2500) / 250e6)}, True),
        ({"type": "states", "Wvfm1Wy": np.sin(np.arange(2500) * 2 * np.pi / 50)}, False),
        ({"type": "states", "Wvfm1Wy": zea.WAVEFORM}, False),
    ],
)
def test_a_coded_pulse_is_named(cli, tmp_path, fields, coded):
    saved = workspace(HARMONIC, np.ones((1, 16))) | {"TW": [fields | {"peak": 0}]}
    assert ("not compressed" in e.told(cli, verasonics.save_v7(tmp_path / "long.mat", saved))) == coded
    if "Wvfm1Wy" in fields:
        more = {"waveforms_two_way": [fields["Wvfm1Wy"]]}
        path = write_zea(tmp_path / "long.hdf5", HARMONIC, np.ones((1, 16)), **more)
        assert ("not compressed" in e.told(cli, path)) == coded
