"""Another sound speed, the default region and the notes, for files whose targets are known."""

import json
import re
import shutil

import echoes as e
import numpy as np
import pytest
import scipy.io
from echoes import FC, FS, C

pytest_plugins = ["echoes"]

TIMING = f"sampling_frequency_mhz = {FS / 1e6}\nstart_time_us = 0\nsound_speed_m_per_s = {C}\n"


def describe(folder, traces, probe, transmit, timing="center_frequency_mhz = 5"):
    np.save(folder / "rf.npy", np.float32(traces.real))
    data = 'file = "rf.npy"\naxes = ["event", "channel", "sample"]'
    sections = f"[data]\n{data}\n[timing]\n{TIMING}{timing}\n[probe]\n{probe}\n[transmit]\n{transmit}\n"
    (folder / "setup.toml").write_text("version = 1\n" + sections)
    return folder / "setup.toml"


def points(elements):
    x, _, z = (elements.T * 1e3).tolist()
    return f'type = "points"\nx_mm = {x}\nz_mm = {z}'


def misstated(path, speed):
    text = path.read_text().replace(f"m_per_s = {C}", f"m_per_s = {speed}")
    path.write_text(text)
    return path


STEERED = [e.plane(-20), e.plane(3), e.plane(16)]
CURVED = [e.curved((2, 0, -6)), e.curved((-4, 0, -9)), e.curved((0, 0, 30))]


@pytest.mark.parametrize("elements", [e.line(), e.arc()], ids=["linear", "convex"])
@pytest.mark.parametrize("waves", [STEERED, CURVED], ids=["plane", "curved"])
def test_delays_stay_delays_at_another_sound_speed(in_place, tmp_path, elements, waves):
    waves = [e.fired(wave, elements) for wave in waves]
    delays = [(wave(elements) * 1e6).tolist() for wave in waves]
    traces = e.analytic(waves, elements, e.clock(-0.7e-6))
    timing = "center_frequency_mhz = 5\npulse_delay_us = 0.5"
    path = describe(tmp_path, traces, points(elements), f'type = "delays"\ndelays_us = {delays}', timing)
    in_place(misstated(path, 1400), "--sound-speed", C, "--time-offset=0.2", traces=3 * 32)


def test_autofocus_fits_the_delays_again_for_each_speed(cli, tmp_path):
    elements, target = e.line(64), np.array([[5e-3, 0, 14e-3]])
    waves = [e.fired(e.plane(angle), elements) for angle in (-16, -8, 0, 8, 16)]
    param = {"fs": FS, "fc": FC, "c": 1640.0, "pitch": 0.3e-3, "TXdelay": [wave(elements) for wave in waves]}
    rf = e.analytic(waves, elements, e.clock(samples=700), target).real.T
    scipy.io.savemat(tmp_path / "rf.mat", {"RF": rf, "param": param | {"Nelements": 64}})

    def image(speed):
        grid = ["--x=3:7:41", "--z=12:17:41"]
        result = cli("capture", tmp_path / "rf.mat", *grid, "--sound-speed", speed, "-o", tmp_path / "a.npy")
        return np.load(tmp_path / "a.npy"), result.stdout + result.stderr

    focused, said = image("auto")
    found = re.search(r"sound speed: ([0-9.]+)", said)[1]
    assert float(found) == pytest.approx(C, abs=8)
    assert np.array_equal(focused, image(found)[0])


@pytest.mark.parametrize(("first", "last"), [(0, 354), (-110, 110), (20, 290)])
def test_a_ring_of_bare_points_faces_inwards(capture, tmp_path, first, last):
    angles = np.radians(np.linspace(first, last, 60))
    ring = 8e-3 * np.stack([np.sin(angles), 0 * angles, np.cos(angles)], 1)
    traces = e.analytic([lambda at: 0 * at[:, 0]], ring, e.clock(), np.array([[1e-3, 0, -2e-3]]))
    image = capture(describe(tmp_path, traces, points(ring), 'type = "none"'))
    assert image.peak() == pytest.approx((1, 0, -2), abs=0.1)
    assert 6 < np.abs(image.x).max() < 8
    assert 6 < np.abs(image.z).max() < 8


@pytest.mark.parametrize(("pitch", "angle"), [(0.15, 40), (0.24, 40), (0.3, 12), (0.3, 0)])
def test_the_region_reaches_the_last_echo_from_a_steered_beam_s_side(cli, tmp_path, pitch, angle):
    probe = f'type = "phased"\npitch_mm = {pitch}'
    transmit = f'type = "plane"\nangles_deg = [-{angle}, {angle}]\ntime_zero = "origin"'
    path = describe(tmp_path, np.ones((2, 128, 1000)), probe, transmit)
    x = json.loads(cli("info", path, "--json").stdout)["settings"]["x"]
    depth = 1000 / FS * C / 2 * 1e3
    edge, sine = 63.5 * pitch, np.sin(np.radians(angle))
    assert x["last"] == pytest.approx(edge + (depth - edge * sine / 2) * sine, abs=0.01)


def flash(folder, added=0, **options):
    traces = e.analytic([e.plane(0)], e.line(), e.clock()) + added
    return describe(folder, traces, points(e.line()), 'type = "plane"\nangles_deg = 0', **options)


@pytest.mark.parametrize("name", ["a.png", "a.npy"])
def test_an_image_of_zeros_gets_a_note(cli, tmp_path, name):
    command = ["capture", flash(tmp_path), "-o", tmp_path / name]
    assert "zero everywhere" in cli(*command, "--z=60:80:20").stderr
    assert "zero everywhere" not in cli(*command, "--z=9:80:20").stderr


def test_unfiltered_band_pass_samples_get_a_note(cli, tmp_path):
    command = ["info", flash(tmp_path), "--filter=none"]
    assert "band-pass" in cli(*command, "--center-frequency=15").stderr
    assert "band-pass" not in cli(*command).stderr


def test_a_ring_down_does_not_capture_the_estimated_frequency(cli, tmp_path):
    ring_down = 300 * np.exp(-e.clock() / 1e-6) * np.cos(2 * np.pi * 1e6 * e.clock())
    path = flash(tmp_path, ring_down, timing="")
    result = cli("capture", path, "--z=8:10:9", "-o", tmp_path / "a.npy")
    assert e.reported_frequency(result) == pytest.approx(5, rel=0.02)


def test_a_filtered_demo_gives_all_frames_of_one_ensemble(cli, tmp_path):
    options = ["--clutter-filter=svd", "--ensemble=6", "--x=-1:1:8", "--z=11:13:8"]
    cli("capture", "--demo=flow", *options, "-o", tmp_path / "a.npy")
    assert np.load(tmp_path / "a.npy").shape == (6, 8, 1, 8)


@pytest.mark.parametrize(("stray", "noted"), [(1e4, False), (1e8, True), (1e12, True)])
def test_a_stray_sample_that_spoils_fast_precision_gets_a_note(cli, tmp_path, stray, noted):
    path = flash(tmp_path, stray * (e.clock() == 0))
    command = ["capture", path, "--z=8:15:71", "-o", tmp_path / "a.npy"]
    assert "precision" not in cli(*command, "--precision=full").stderr
    full = np.load(tmp_path / "a.npy")
    assert ("full precision" in cli(*command, "--precision=fast").stderr) == noted
    assert (np.linalg.norm(np.load(tmp_path / "a.npy") - full) > 0.002 * np.linalg.norm(full)) == noted


@pytest.mark.parametrize(
    ("length_unit", "time_unit", "doubt"),
    [(1, 1, None), (1e-3, 1, "wavelengths apart"), (1e3, 1, "wavelengths apart"), (1, 1e-6, "delays differ")],
)
def test_a_slip_of_unit_gets_a_note(cli, tmp_path, length_unit, time_unit, doubt):
    probe = f'type = "linear"\npitch_mm = {0.3 * length_unit}'
    transmit = f'type = "delays"\ndelays_us = [{(np.arange(32) * 0.03 * time_unit).tolist()}]'
    path = describe(tmp_path, np.ones((1, 32, 500)), probe, transmit)
    notes = json.loads(cli("info", path, "--json").stdout)["acquisition"]["notes"]
    assert [doubt in note for note in notes] == ([True] if doubt else [])


def test_settings_that_were_saved_for_another_recording_get_a_note(cli, tmp_path):
    saved = tmp_path / "saved.toml"
    cli("info", flash(tmp_path), "--save-settings", saved)
    assert cli("info", flash(tmp_path), "--settings", saved).stderr == ""
    cli("simulate", "--demo=forces", "--transmits=4", "-o", tmp_path / "coded.bp")
    said = cli("info", tmp_path / "coded.bp", "--settings", saved, "--transmits=2").stderr
    assert "sets decode to none, where the recording has hadamard" in said
    assert "transmits" not in said


def test_files_in_a_shell_s_order_get_a_note(cli, tmp_path):
    setup = flash(tmp_path)
    files = [shutil.copy(tmp_path / "rf.npy", tmp_path / f"run_{number}.npy") for number in (1, 2, 10)]
    assert "not that of their numbers" not in cli("info", setup, *files).stderr
    assert "not that of their numbers" in cli("info", setup, *sorted(files)).stderr
