"""MUST files, with channel data simulated by PyMUST, and BRAIN files."""

import copy

import echoes as e
import must_scenes as scenes
import numpy as np
import pymust
import pytest
import scipy.io
from echoes import FC, FS, C

pytest_plugins = ["echoes"]

PARAM = {"fs": FS, "fc": FC, "c": C, "pitch": 0.3e-3, "Nelements": 32.0, "t0": 2e-6}


def save(path, **variables):
    scipy.io.savemat(path, variables, do_compression=True)
    return path


@pytest.mark.parametrize("name", scenes.SCENES)
def test_pymust_targets_are_in_place_and_the_image_is_pymusts(cli, capture, tmp_path, name):
    rf, param, targets = scenes.simulate(name)
    path = save(tmp_path / "simus.mat", RF=rf, param=scenes.fields(param))
    wavelength = 1e3 * param.c / param.fc
    for target in targets:
        x, z = scenes.patch(target, wavelength)
        peak = capture(path, *scenes.flags(x, z)).peak()
        assert np.hypot(peak[0] - target[0], peak[2] - target[1]) < wavelength / 4

    x, z = scenes.patch(targets[0], wavelength)
    plain = ["--f-number=0", "--transmit-apodization=false", "--decimation=1"]
    cli("capture", path, *scenes.flags(x, z), *plain, "-o", tmp_path / "image.npy")
    # Told no bandwidth, rf2iq keeps the whole band, as glbeam does.
    iq, param = pymust.rf2iq(rf, param.fs, param.fc), copy.deepcopy(param)
    grid = np.meshgrid(x * 1e-3, z * 1e-3)
    theirs = (pymust.dasmtx(iq, *grid, param) @ iq.flatten("F")).reshape(grid[0].shape, order="F")
    error = scenes.error_db(np.load(tmp_path / "image.npy")[0, :, 0], theirs)
    print(f"{name}: {error:.1f} dB from PyMUST")
    assert error < -55


def test_any_names_txangle_and_a_constant_offset(in_place, tmp_path):
    waves = [e.fired(e.plane(angle), e.line()) for angle in (-11, 7)]
    rf = np.uint16(32768 + 100 * e.analytic(waves, e.line(), e.clock(2e-6)).real.T + 0.5)
    fields = {name.upper(): value for name, value in PARAM.items()} | {"txangle": np.radians([-11, 7])}
    in_place(
        save(tmp_path / "messung ü 1.dat", model_echo=rf, probe=fields, note="text"), traces=100 * 2 * 32
    )


def test_iq_frames_with_elements_switched_off(in_place, tmp_path):
    wave = e.fired(e.curved((1, 0, -7)), e.line()[8:])
    times = e.clock(2e-6)
    iq = (e.analytic([wave], e.line(), times) * np.exp(-2j * np.pi * FC * times)).T * [0, 0, 1]
    delays = np.where(np.arange(32) < 8, np.nan, wave(e.line()))
    in_place(save(tmp_path / "iq.mat", IQ=iq, param=PARAM | {"TXdelay": delays}), traces=32, frame=2)


def test_delays_in_a_variable_of_their_own(cli, in_place, tmp_path):
    waves = [e.fired(e.plane(angle), e.line()) for angle in np.linspace(-8, 8, 16)]
    rf = e.analytic(waves, e.line(), e.clock(2e-6)).real.T
    path = save(tmp_path / "with.mat", RF=rf, param=PARAM, txdel=[wave(e.line()) for wave in waves])
    assert "acquisition" not in in_place(path, traces=16 * 32).stderr
    result = cli("info", save(tmp_path / "without.mat", RF=rf, param=PARAM), status=2)
    assert "520 x 32 x 16 float64" in result.stdout


def test_iq_with_a_start_time_for_each_event(in_place, tmp_path):
    waves, starts = [e.fired(e.plane(angle), e.line()) for angle in (-6, 0, 6)], [2.03e-6, 4.11e-6, 1.27e-6]
    times = e.clock() + np.c_[starts]
    iq = (e.analytic(waves, e.line(), times) * np.exp(-2j * np.pi * FC * times)[:, None]).T
    param = PARAM | {"TXangle": np.radians([-6, 0, 6]), "t0": starts}
    in_place(save(tmp_path / "starts.mat", IQ=iq, param=param), traces=3 * 32)


@pytest.mark.parametrize("field", ["RXangle", "fnumber", "TXfreqsweep", "f0"])
def test_unused_fields_are_named(cli, tmp_path, field):
    for value in (0, 1):
        path = save(tmp_path / "fields.mat", RF=np.ones((64, 32)), param=PARAM | {"TXangle": 0, field: value})
        assert (f"param/{field}" in e.told(cli, path)) == value


def test_matrix_probe(in_place, tmp_path):
    wave = e.fired(e.plane(4, 9), e.matrix())
    rf = e.analytic([wave], e.matrix(), e.clock(2e-6), e.VOLUME_TARGET).real[0].T
    param = PARAM | {"Nelements": 80, "elements": e.matrix().T[:2], "TXdelay": wave(e.matrix())}
    in_place(save(tmp_path / "3d.mat", RF=rf, param=param), traces=80, targets=e.VOLUME_TARGET)


def test_tiny_samples_in_a_series_with_an_estimated_frequency(refusal, in_place, tmp_path):
    """Field II's samples are about 1e-22."""
    rf = 1e-22 * e.analytic([e.plane(0)], e.line(), e.clock(2e-6)).real[0].T
    param = {name: value for name, value in PARAM.items() if name != "fc"} | {"TXdelay": np.zeros(32)}
    paths = [save(tmp_path / f"{gain}.mat", RF=gain * rf, param=param) for gain in (1, 2)]
    assert e.reported_frequency(in_place(*paths, traces=2e-22 * 32, frame=1)) == pytest.approx(5, rel=0.02)
    other = save(tmp_path / "other.mat", RF=rf, param=param | {"c": 1480})
    assert "other.mat: the sound speed is 1480 m/s, but 1540 in" in refusal("info", *paths, other)


def test_missing_and_inconsistent_fields_are_named(refusal, tmp_path):
    def message(rf_shape=(64, 32), **fields):
        param = {name: value for name, value in (PARAM | fields).items() if value is not None}
        return refusal("info", "--json", save(tmp_path / "bad.mat", RF=np.ones(rf_shape), param=param))

    assert "bad.mat: param/TXdelay is missing; expected it, or TXangle" in message()
    assert "param/fs is missing" in message(TXangle=0, fs=None)
    assert "param/fs is -1; expected a number above 0" in message(TXangle=0, fs=-1)
    assert "param/TXangle is 12; expected radians" in message(TXangle=12)
    assert "param/TXdelay is 1 x 31 float64" in message(TXdelay=np.zeros(31))
    assert "has 3 event(s); expected 2" in message((64, 32, 3), TXangle=[0, 0.1])
    assert "give --center-frequency" in message(TXangle=0, fc=None)


BRAIN_ELEMENTS = e.line(16, 0.6e-3)


def brain(waves, tx, rx, **more):
    times = e.clock(3e-6)
    array = dict(zip(["el_xc", "el_yc", "el_zc"], BRAIN_ELEMENTS.T, strict=True)) | {"centre_freq": FC}
    traces = e.analytic(waves, BRAIN_ELEMENTS, times).real[tx, rx].T
    return {
        "time_data": traces,
        "tx": tx + 1,
        "rx": rx + 1,
        "time": times,
        "array": array,
        "ph_velocity": C,
    } | more


@pytest.mark.parametrize("half", [False, True])
def test_brain_full_and_half_matrix(in_place, tmp_path, half):
    tx, rx = np.triu_indices(16) if half else np.random.default_rng(0).permutation(list(np.ndindex(16, 16))).T
    in_place(
        save(tmp_path / "fmc.mat", exp_data=brain(map(e.single, BRAIN_ELEMENTS), tx, rx)), traces=16 * 16
    )


def test_brain_common_source(in_place, tmp_path):
    data = brain([e.plane(0)], np.zeros(16, int), np.arange(16))
    assert (
        "all elements fire at once" in in_place(save(tmp_path / "csm.mat", exp_data=data), traces=16).stderr
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"location": {"standoff": 0.01}}, "location/standoff states a wedge or a water path"),
        ({"vel_elipse": [3000, 2500]}, "vel_elipse makes the speed depend on direction"),
        ({"material": {"vel_spherical_harmonic_coeffs": [6000, 0, 9j, 0]}}, "coeffs makes the speed depend"),
    ],
)
def test_brain_media_that_are_not_modelled_are_named(cli, tmp_path, fields, message):
    data = brain(map(e.single, BRAIN_ELEMENTS), *np.triu_indices(16), **fields)
    assert message in e.told(cli, save(tmp_path / "medium.mat", exp_data=data))


def test_disc_is_like_its_authors_picture(cli, sample, tmp_path):
    theirs = scipy.io.loadmat(sample("bmode_PWI_disk.mat"))["I"][:, :, 0]
    grid = [f"--x=-12.5:12.5:{theirs.shape[1]}", f"--z=10:35:{theirs.shape[0]}", "--frames=0:1"]
    cli(
        "capture",
        sample("PWI_disk.mat"),
        *grid,
        "--f-number=1.5",
        "--window=uniform",
        "-o",
        tmp_path / "disc.npy",
    )
    envelope = np.abs(np.load(tmp_path / "disc.npy")[0, :, 0])
    ours = np.maximum(20 * np.log10(envelope / envelope.max() + 1e-9), -30)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.85
