"""What is found from the echoes: a surface, a layer's speed, and a delay for each element."""

import json
import pickle
import re
import tomllib

import echoes as e
import glbeam
import numpy as np
import pytest
import refraction as r
from refraction import MM, STEEL, WATER
from scipy.ndimage import gaussian_filter1d

ELEMENTS = e.line(48, 0.3e-3)


def screen(seed, rms=50e-9):
    """With a correlation length of 5 mm, and without the mean and the tilt, which only move the image."""
    x = ELEMENTS[:, 0]
    delays = gaussian_filter1d(np.random.default_rng(seed).normal(size=400), 5 / 0.3 / 3.33)[
        100 : 100 + len(x)
    ]
    delays -= np.polyval(np.polyfit(x, delays, 1), x)
    return delays * rms / delays.std()


def ways(targets):
    return e.distance(np.asarray(targets)[:, None] - ELEMENTS) / e.C


def height(source, target, **settings):
    return r.peak_near(source, target, e.C / e.FC, **settings)[1]


def estimated(source, **settings):
    beamformer = glbeam.Beamformer(source, estimate_delays=True, **settings)
    with pytest.warns(RuntimeWarning, match="raise the sharpness by") as said:
        beamformer(source)
    return beamformer, float(re.search(r"by ([\d.]+) dB", str(said[0].message))[1])


def test_a_given_screen_is_undone():
    target = np.array([1, 0, 16]) * MM
    source = r.recording(r.full_matrix(ways([target]) + screen(0)), ELEMENTS, e.C)
    r.assert_focused(source, target, e.C, len(ELEMENTS) ** 2, element_delays=screen(0))
    with pytest.raises(glbeam.InputError, match="element_delays has 2 numbers, and there are 48 receivers"):
        glbeam.Beamformer(source, element_delays=[0, 0])


@pytest.mark.parametrize("seed", range(3))
def test_a_screen_of_50_ns_is_estimated_from_a_point(seed):
    target = np.array([1, 0, 16]) * MM
    clean = height(r.recording(r.full_matrix(ways([target])), ELEMENTS, e.C), target)
    source = r.recording(r.full_matrix(ways([target]) + screen(seed)), ELEMENTS, e.C)
    assert height(source, target) < clean / 1.5
    beamformer, gain = estimated(source, x=(-2 * MM, 3 * MM, 11), z=(14 * MM, 19 * MM, 11))
    assert gain > 2
    assert height(source, target, element_delays=beamformer.settings["element_delays"]) > clean * 10 ** (
        -1 / 20
    )
    # A copy does not search again.
    assert (
        pickle.loads(pickle.dumps(beamformer)).settings["element_delays"]
        == beamformer.settings["element_delays"]
    )


@pytest.mark.parametrize("waves", ["elements", "planes"])
def test_a_screen_is_estimated_from_speckle(waves):
    random = np.random.default_rng(0)
    specks = random.uniform([-4, 0, 14], [4, 0, 18], (300, 3)) * MM
    target = np.array([0, 0, 21]) * MM
    delays = np.outer(np.sin(np.radians(np.linspace(-12, 12, 9))), ELEMENTS[:, 0]) / e.C

    def recorded(late):
        frequencies = np.fft.rfftfreq(800, 1 / e.FS)
        spectrum = np.fft.rfft(e.pulse(e.clock(-400 / e.FS, 800)).real) * (-1) ** np.arange(401)
        turns = np.exp(-2j * np.pi * frequencies[:, None, None] * (ways([*specks, target]) + late))
        matrix = turns.transpose(0, 2, 1) @ turns * spectrum[:, None, None]
        if waves == "planes":
            matrix = np.exp(-2j * np.pi * frequencies[:, None, None] * delays) @ matrix
        traces = np.fft.irfft(matrix, axis=0).transpose(1, 2, 0)
        return r.recording(traces, ELEMENTS, e.C, delays if waves == "planes" else None)

    clean, source = height(recorded(0), target), recorded(screen(4))
    assert height(source, target) < clean / 1.5
    beamformer, _ = estimated(source, x=(-3 * MM, 3 * MM, 11), z=(14 * MM, 18 * MM, 11), f_number=0.7)
    found = height(source, target, element_delays=beamformer.settings["element_delays"])
    assert found > clean * 10 ** (-1 / 20)


def test_a_clean_image_keeps_its_delays_and_a_matrix_is_refused(refusal):
    source = r.recording(r.full_matrix(ways([[0, 0, 16 * MM]])), ELEMENTS, e.C)
    beamformer = glbeam.Beamformer(
        source, estimate_delays=True, x=(-2 * MM, 2 * MM, 9), z=(15 * MM, 17 * MM, 9)
    )
    with pytest.warns(RuntimeWarning, match="no element delays were found"):
        beamformer(source)
    assert beamformer.settings["element_delays"] == []
    assert "estimate_delays needs receivers in one row" in refusal(
        "info", "--demo=matrix", "--estimate-delays"
    )


def plate(depth_mm, tilt_deg, speed=STEEL, **more):
    return [
        {"sound_speed": WATER, "bottom_mm": depth_mm, "tilt_deg": tilt_deg},
        {"sound_speed": speed, **more},
    ]


def test_the_surface_is_found_and_the_wall_moves_with_it(cli, tmp_path):
    below = "{sound_speed_m_per_s = 5900, back_wall_mm = 43.967}"
    wrong = "{layer = [{sound_speed_m_per_s = 1480, bottom_mm = 20}, " + below + "]}"
    saved = tmp_path / "found.toml"
    options = ["--demo=immersion", "--transmits=16", f"--medium={wrong}", "--find-surface"]
    result = cli("capture", *options, "--save-settings", saved, "--targets", tmp_path / "holes.csv")
    assert "found a surface at a depth of" in result.stderr
    settings = tomllib.loads(saved.read_text())
    water, steel = settings["medium"]["layer"]
    assert not settings["find_surface"]
    assert (water["bottom_mm"], steel["back_wall_mm"]) == pytest.approx((12, 36), abs=0.03)
    assert water["tilt_deg"] == steel["back_wall_tilt_deg"] == pytest.approx(3, abs=0.1)
    holes = np.genfromtxt(tmp_path / "holes.csv", delimiter=",", skip_header=1)[:, [2, 4]]
    assert np.abs(holes - [0, 24]).max(axis=1).min() < 0.1


def test_a_point_is_no_surface_and_a_surface_needs_layers(refusal):
    source = r.recording(r.full_matrix(ways([[0, 0, 16 * MM]]), samples=500), ELEMENTS, e.C)
    beamformer = glbeam.Beamformer(source, medium=plate(9, 0), find_surface=True, x=0, z=36 * MM, transmits=8)
    with pytest.warns(RuntimeWarning, match="is no flat surface"):
        beamformer(source)
    assert beamformer.settings["medium"]["layer"][0]["bottom_mm"] == 9
    assert "needs a medium of two or more layers" in refusal("info", "--demo=forces", "--find-surface")


def test_autofocus_finds_the_last_layer_s_speed_despite_the_surface_s_echo(cli):
    wrong = (
        "{layer = [{sound_speed_m_per_s = 1480, bottom_mm = 12, tilt_deg = 3}, {sound_speed_m_per_s = 6200}]}"
    )
    options = ["--demo=immersion", f"--medium={wrong}", "--sound-speed=auto", "--x=-6:6:25", "--z=8:31:50"]
    settings = json.loads(cli("info", *options, "--json").stdout)["settings"]
    water, steel = tomllib.loads("m = " + settings["medium"])["m"]["layer"]
    assert steel["sound_speed_m_per_s"] == pytest.approx(STEEL, rel=0.02)
    assert water["sound_speed_m_per_s"] == settings["sound_speed"] == WATER


def test_autofocus_finds_an_upper_layer_s_speed():
    targets = np.array([[-1.5, 14], [1, 16]]) * MM
    times = [r.one_way(ELEMENTS, target, [1450, 1580], [r.plane(10)]) for target in targets]
    source = r.recording(r.full_matrix(times), ELEMENTS, e.C)
    medium = [{"sound_speed": 1520, "bottom_mm": 10}, {"sound_speed": 1580}]
    region = {"x": (-3 * MM, 3 * MM, 9), "z": (12.5 * MM, 18.5 * MM, 9), "transmits": 16}
    beamformer = glbeam.Beamformer(source, medium=medium, sound_speed="auto", focus_layer=0, **region)
    beamformer(source)
    fat, muscle = (layer["sound_speed_m_per_s"] for layer in beamformer.settings["medium"]["layer"])
    assert (fat, muscle) == pytest.approx((1450, 1580), rel=0.005)
    with pytest.raises(glbeam.InputError, match="focus_layer is 2, counted from 0, and the medium has 2"):
        glbeam.Beamformer(source, medium=medium, sound_speed="auto", focus_layer=2)(source)


@pytest.mark.parametrize("seed", range(3))
def test_plane_waves_far_behind_a_screen_are_timed_by_their_strongest_part(seed):
    """Their first arrival, which is all that rays tell, would lose 2 to 6 dB here."""
    target = np.array([0, 0, 35]) * MM
    delays = np.outer(np.sin(np.radians(np.linspace(-8, 8, 9))), ELEMENTS[:, 0]) / e.C
    way = ways([target])[0] + screen(seed)
    traces = e.pulse(e.clock(samples=1100) - (delays + way)[:, :, None, None] - way[:, None]).real.sum(axis=1)
    incident = e.pulse(e.clock(samples=5000, rate=100e6)[:, None, None] - delays - way).sum(axis=-1)
    ideal = np.abs(incident).max(axis=0).sum() * len(ELEMENTS)
    found = height(r.recording(traces, ELEMENTS, e.C, delays), target, element_delays=screen(seed))
    assert found > ideal * 10 ** (-1 / 20)


def test_a_mirror_under_one_wave_is_not_made_a_point():
    traces = e.pulse(e.clock() - 2 * 16 * MM / e.C + 0 * ELEMENTS[:, :1]).real
    source = r.recording(traces[None], ELEMENTS, e.C, np.zeros((1, len(ELEMENTS))))
    beamformer = glbeam.Beamformer(
        source, estimate_delays=True, x=(-4 * MM, 4 * MM, 9), z=(14 * MM, 18 * MM, 9)
    )
    with pytest.warns(RuntimeWarning, match="none are used|no element delays were found"):
        beamformer(source)
    assert beamformer.settings["element_delays"] == []


def test_the_first_echo_is_the_surface_and_python_s_region_holds_what_lies_below_it():
    elements = e.line(24, 0.5e-3)
    gaps = elements[:, :1] - elements[:, 0]
    echoes = (
        size * e.pulse(e.clock(samples=760) - np.hypot(gaps, depth * MM)[..., None] / WATER)
        for size, depth in ((1, 24), (1.2, 48))
    )
    source = r.recording(sum(echoes).real, elements, WATER)
    beamformer = glbeam.Beamformer(source, medium=plate(26, 0), find_surface=True, x=0)
    with pytest.warns(RuntimeWarning, match="found a surface"):
        beamformer(source)
    assert beamformer.settings["medium"]["layer"][0]["bottom_mm"] == pytest.approx(12, abs=0.05)
    assert beamformer.z[-1] > 12 * MM + (19e-6 - 12 * MM / WATER) * STEEL
