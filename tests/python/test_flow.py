"""Doppler and autofocus from the command line and from Python."""

import json
import re

import glbeam
import glbeam.dask
import numpy as np
import pytest
from desktop import open_window, x_server
from PIL import Image

GRID = ["--x=-2:2:21", "--z=10:14:21"]
KEYWORDS = {"x": (-0.002, 0.002, 21), "z": (0.010, 0.014, 21)}


@pytest.fixture(scope="module")
def vessel(cli, tmp_path_factory):
    """Eighteen frames of the flow demo, with 11 angles. The file states the rate of its firings."""
    path = tmp_path_factory.mktemp("flow") / "vessel.uff"
    cli("simulate", "--demo", "flow", "--transmits", 11, "--frames", "0:18", "-o", path)
    return path


def test_velocity_uses_the_rate_of_compounded_frames(capture, vessel):
    options = [vessel, *GRID, "--mode", "velocity", "--clutter-filter", "polynomial", "--clutter-cutoff", 5]
    velocity = capture(*options).values
    assert (velocity.dtype, velocity.shape) == (np.float32, (1, 21, 1, 21))
    assert np.median(velocity[0, 8:13, 0, 8:13]) == pytest.approx(0.050, rel=0.1)
    np.testing.assert_allclose(capture(*options, "--frame-rate", 500).values, velocity / 2, rtol=1e-5)


def test_power_is_that_of_the_filtered_frames_and_left_over_frames_are_reported(cli, vessel, tmp_path):
    options = ["capture", vessel, *GRID, "--ensemble", 8, "--clutter-filter", "svd", "--clutter-cutoff", 2]
    result = cli(*options, "--mode", "power", "-o", tmp_path / "power.npy")
    assert "2 frames are left over" in result.stderr
    cli(*options, "-o", tmp_path / "filtered.npy")
    cli("capture", vessel, *GRID, "--precision", "full", "--frames", "8:16", "-o", tmp_path / "plain.npy")
    power, filtered, plain = (np.load(tmp_path / f"{name}.npy") for name in ("power", "filtered", "plain"))
    assert (filtered.dtype, len(filtered), len(power)) == (np.complex64, 16, 2)
    np.testing.assert_allclose(power[1], np.mean(abs(filtered[8:]) ** 2, axis=0), rtol=0.01)

    series = plain.reshape(8, -1).astype(complex)
    tissue = np.linalg.svd(series, full_matrices=False)[0][:, :2]
    expected = series - tissue @ (tissue.conj().T @ series)
    assert np.linalg.norm(filtered[8:].reshape(8, -1) - expected) < 1e-3 * np.linalg.norm(expected)


def test_a_velocity_picture_is_coloured_and_its_settings_repeat_it(cli, vessel, tmp_path):
    saved = tmp_path / "saved.toml"
    cli("capture", vessel, *GRID, "--mode", "velocity", "-o", tmp_path / "a.png", "--save-settings", saved)
    cli("capture", vessel, "--settings", saved, "-o", tmp_path / "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    for line in ("ensemble = 18", 'clutter_filter = "svd"', "clutter_cutoff = 2", "frame_rate = 1000"):
        assert line in saved.read_text()
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int)
    assert np.mean(pixels[..., 0] > pixels[..., 2] + 60) > 0.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--ensemble", 19], "longer than the 18"),
        (["--frames", "3:4"], "at least 2 frames"),
        (["--clutter-cutoff", 18], "leaves nothing"),
        (["--average", 2], "averaged"),
    ],
)
def test_impossible_ensembles_are_refused(refusal, vessel, tmp_path, options, cause):
    assert cause in refusal("capture", vessel, "--mode", "power", *options, "-o", tmp_path / "a.npy")


def test_an_option_without_effect_is_named(cli, vessel):
    assert "cut-off has no effect" in cli("info", vessel, "--clutter-cutoff", 2).stderr


def test_capture_reports_the_sound_speed_or_that_there_is_none(cli, vessel, tmp_path):
    saved = tmp_path / "saved.toml"
    options = [vessel, "--frames", "0:1", "--sound-speed", "auto"]
    result = cli("capture", *options, "--x=-4:4:41", "--z=8:16:41", "--save-settings", saved)
    found = re.fullmatch(r"sound speed: ([\d.]+) m/s\n", result.stdout)
    assert float(found[1]) == pytest.approx(1540, abs=10)
    assert f"sound_speed = {float(found[1]):g} " in saved.read_text()

    result = cli("info", *options, "--x=-4:4:41", "--z=60:70:41", "--json")
    assert "no clear optimum" in result.stderr
    assert json.loads(result.stdout)["settings"]["sound_speed"] == 1540


def test_python_gives_what_capture_gives(capture, vessel):
    recording = glbeam.load(vessel)
    beamformer = glbeam.Beamformer(recording, mode="velocity", ensemble=8, ensemble_step=4, **KEYWORDS)
    with pytest.warns(RuntimeWarning, match="2 frames are left over"):
        velocity = beamformer(recording)
    expected = capture(vessel, *GRID, "--mode", "velocity", "--ensemble", 8, "--ensemble-step", 4).values
    np.testing.assert_array_equal(velocity, expected, strict=True)
    assert beamformer.settings["clutter_cutoff"] == 1

    focusing = glbeam.Beamformer(recording, sound_speed="auto", x=(-0.004, 0.004, 41), z=(0.008, 0.016, 41))
    assert focusing.settings["sound_speed"] == "auto"
    focusing(recording[0])
    assert focusing.settings["sound_speed"] == pytest.approx(1540, abs=10)


@pytest.mark.parametrize("keywords", [{"clutter_filter": "svd", "ensemble": 6}, {"sound_speed": "auto"}])
def test_dask_chunks_keep_ensembles_whole_and_share_one_sound_speed(vessel, keywords):
    recording = glbeam.load(vessel)
    keywords = {"x": (-0.004, 0.004, 21), "z": (0.008, 0.016, 21), "precision": "full", **keywords}
    expected = glbeam.Beamformer(recording, **keywords)(recording)
    chunked = glbeam.dask.beamform(recording, chunk_frames=9, **keywords).compute(scheduler="synchronous")
    assert np.linalg.norm(chunked - expected) < 1e-3 * np.linalg.norm(expected)


def test_the_window_sets_the_cutoff_from_its_plot_and_finds_the_sound_speed(binary, vessel, tmp_path):
    middle_of_singular_values, autofocus_section, autofocus_button = (205, 446), (70, 643), (70, 669)
    options = [vessel, "--x=-4:4:41", "--z=8:16:41", "--sound-speed=1450"]
    with x_server(tmp_path) as desktop:
        with open_window(binary, [*options, "--mode=power", "--ensemble=8"], desktop, tmp_path) as window:
            window.at_rest()
            window.click(middle_of_singular_values)
            window.copied("ctrl+c", "--clutter-cutoff=4", "--frames=0:8")
        with open_window(binary, options, desktop, tmp_path) as window:
            window.at_rest()
            window.click(autofocus_section)
            window.at_rest()
            window.click(autofocus_button)
            command = window.copied("ctrl+c", "--sound-speed=15")
            assert float(re.search(r"--sound-speed=([\d.]+)", command)[1]) == pytest.approx(1540, abs=10)
