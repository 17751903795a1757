"""Delayed channels, and the beamformers that take the place of their sum."""

from types import SimpleNamespace

import echoes
import glbeam
import numpy as np
import pytest
from test_points import BOX, ELEMENTS, WAVES, coarse_axes, error_db, plane_waves
from ustb import postprocess
from ustb.beamformed_data import BeamformedData
from ustb.enums import Dimension

WAVELENGTH = echoes.C / echoes.FC


@pytest.fixture(scope="module")
def speckle():
    targets = np.random.default_rng(0).uniform([-4e-3, 0, 6e-3], [4e-3, 0, 17e-3], (200, 3))
    return plane_waves(targets)


def test_channels_are_the_echoes_at_their_delays():
    recording = plane_waves(echoes.TARGETS[:1])
    keywords = {"interpolation": "cubic", "decimation": 1, "filter": "hilbert", "dead_channels": [5]}
    beamformer = glbeam.Beamformer(recording, x=(-1.7e-3, -1.3e-3, 5), z=(8.8e-3, 9.2e-3, 7), **keywords)
    assert np.allclose(beamformer.receivers, ELEMENTS)
    points = beamformer.positions().reshape(-1, 3)

    def times(points):
        there = np.array([wave(points) for wave in WAVES])
        return there[..., None] + echoes.distance(points[:, None] - ELEMENTS) / echoes.C

    expected = echoes.pulse(times(points) - times(echoes.TARGETS[:1])) * (np.arange(32) != 5)
    channels = beamformer.channels(recording[0], weighted=False, per_transmit=True)
    assert error_db(channels, expected.reshape(4, 7, 1, 5, 32)) < -40


@pytest.mark.parametrize("name", ["plane-wave", "forces", "hercules", "tpw", "convex", "matrix"])
def test_the_sum_of_the_channels_is_the_image(name):
    recording = glbeam.demo(name)
    beamformer = glbeam.Beamformer(recording, **coarse_axes(recording))
    channels = beamformer.channels(recording[0])
    assert channels.shape == (*beamformer.shape, len(beamformer.receivers))
    assert error_db(channels.sum(-1), beamformer(recording[0])) < -70


def test_channels_come_in_tiles_within_the_budget(speckle):
    fine = {"x": (-3e-3, 3e-3, 101), "z": (7e-3, 16e-3, 200)}
    whole = glbeam.Beamformer(speckle, **fine).channels(speckle[0])
    assert whole.nbytes > 4e6
    tiled = glbeam.Beamformer(speckle, **fine, gpu_memory=2e6).channels(speckle[0])
    assert error_db(tiled, whole) < -70


def with_ustb(process, beamformer, channels, **settings):
    scan = SimpleNamespace(x_axis=beamformer.x, z_axis=beamformer.z)
    scan.x, scan.z = np.meshgrid(beamformer.x, beamformer.z)
    process.input = BeamformedData(scan=scan, data=channels.reshape(-1, 32, 1, 1))
    process.scan, process.dimension = scan, Dimension.receive
    process.channel_data = SimpleNamespace(
        sound_speed=echoes.C, pulse=SimpleNamespace(center_frequency=echoes.FC)
    )
    for name, value in settings.items():
        setattr(process, name, value)
    return process.go().data.reshape(channels.shape[:-1])


@pytest.mark.parametrize("f_number", [0, 1.37])
def test_minimum_variance_is_ustbs(speckle, f_number):
    step = 0.2e-3
    keywords = {"subarray": 12 / 32, "diagonal_loading": 0.02, "depth_averaging": 3 * step / WAVELENGTH}
    beamformer = glbeam.Beamformer(
        speckle, **BOX, f_number=f_number, window="uniform", beamformer="mv", **keywords
    )
    channels = beamformer.channels(speckle[0])
    process = postprocess.CaponMinimumVariance()
    # USTB then takes the receivers whose data are not zero as the aperture.
    partial = SimpleNamespace(N_active_elements=1, probe=SimpleNamespace(N_elements=32))
    # It counts the voxel itself among those on each side.
    settings = {
        "L_elements": 12,
        "regCoef": 0.02,
        "K_in_lambda": 2 * step / WAVELENGTH,
        "channel_data": partial,
    }
    error = error_db(beamformer(speckle[0]), with_ustb(process, beamformer, channels, **settings).conj())
    assert error < -100


def test_the_generalized_coherence_factor_is_ustbs(speckle):
    beamformer = glbeam.Beamformer(speckle, **BOX, f_number=0, beamformer="gcf", gcf_cutoff=3)
    process = postprocess.GeneralizedCoherenceFactor()
    error = error_db(
        beamformer(speckle[0]), with_ustb(process, beamformer, beamformer.channels(speckle[0]), M0=3)
    )
    assert error < -100


@pytest.mark.parametrize(("name", "lags"), [("slsc", 8), ("loc", 1)])
def test_spatial_coherence_is_ustbs(speckle, name, lags):
    """USTB correlates real parts. With each imaginary part as one more depth, it gives the complex sums."""
    keywords = {"beamformer": name, "max_lag": lags / 32, "depth_averaging": 2 * 0.2e-3 / WAVELENGTH}
    beamformer = glbeam.Beamformer(speckle, **BOX, f_number=0, **keywords)
    image = beamformer(speckle[0])
    assert image.dtype == np.float32
    channels = beamformer.channels(speckle[0])
    parts = np.stack([channels.real, 0 * channels.real, channels.imag], 1).reshape(-1, *channels.shape[1:])
    depths = SimpleNamespace(x=beamformer.x, z=np.arange(len(parts)) * WAVELENGTH)
    process = postprocess.ShortLagSpatialCoherence()
    with_ustb(process, depths, parts, maxM=lags, K_in_lambda=14)
    error = error_db(image[:, 0], process.slsc_values[1::3].mean(-1))
    assert error < -100


def test_spatial_coherence_is_near_ustbs_of_real_parts_on_a_fine_grid(speckle):
    fine = {"x": (-3e-3, 3e-3, 21), "z": (9e-3, 9e-3 + 200 * WAVELENGTH / 16, 201)}
    beamformer = glbeam.Beamformer(
        speckle, **fine, f_number=0, beamformer="slsc", max_lag=0.25, depth_averaging=1
    )
    process = postprocess.ShortLagSpatialCoherence()
    theirs = with_ustb(process, beamformer, beamformer.channels(speckle[0]), maxM=8, K_in_lambda=2)
    image = beamformer(speckle[0])
    error = error_db(image[16:-16] / image.max(), theirs[16:-16])
    assert error < -30


def test_a_point_is_coherent_and_noise_is_not():
    recording = plane_waves(echoes.TARGETS[:1])
    beamformer = glbeam.Beamformer(recording, x=-1.5e-3, z=(8.9e-3, 9.1e-3, 5), beamformer="loc")
    assert beamformer(recording[0])[2] > 0.99
    noise = np.random.default_rng(0).normal(size=recording.shape[1:])
    assert abs(glbeam.Beamformer(recording, **BOX, beamformer="loc")(noise).mean()) < 0.02


def test_focused_speckle_has_the_coherence_of_theory():
    """Van Cittert and Zernike: 1 - m / M at lag m, whose mean up to half the aperture is 0.72."""
    targets = np.random.default_rng(0).uniform([-6e-3, 0, 11e-3], [6e-3, 0, 17e-3], (400, 3))
    elements = echoes.line(16)
    waves = [echoes.single(element) for element in elements]
    region = {"x": (-2e-3, 2e-3, 11), "z": (12e-3, 16e-3, 81), "f_number": 0, "depth_averaging": 6}
    recording = glbeam.from_arrays(
        echoes.analytic(waves, elements, echoes.clock(), targets).real,
        elements=elements,
        delays=np.where(np.eye(16), 0, np.nan),
        sampling_frequency=echoes.FS,
        center_frequency=echoes.FC,
        sound_speed=echoes.C,
    )
    for name, expected in ("loc", 15 / 16), ("slsc", 1 - 4.5 / 16):
        found = glbeam.Beamformer(recording, **region, beamformer=name, max_lag=0.5)(recording)
        assert found.mean() == pytest.approx(expected, abs=0.05)


def test_minimum_variance_narrows_a_point_and_keeps_its_height():
    recording = plane_waves(echoes.TARGETS[1:])
    near = {"x": (0, 2e-3, 201), "z": (13.6e-3, 14.4e-3, 21), "f_number": 0}
    plain, sharp = (
        glbeam.Beamformer(recording, **near, beamformer=name).targets(recording, 1)[0]
        for name in ("das", "mv")
    )
    assert sharp.widths[0] < plain.widths[0] / 3
    assert sharp.position == pytest.approx(echoes.TARGETS[1], abs=2e-5)
    assert sharp.level_db == pytest.approx(plain.level_db, abs=1.5)


def test_depths_are_averaged_along_the_axis_of_points_that_has_them(speckle):
    box = glbeam.Beamformer(speckle, **BOX, beamformer="slsc", f_number=0)
    listed = glbeam.Beamformer(
        speckle, points=box.positions()[:, 0].swapaxes(0, 1), beamformer="slsc", f_number=0
    )
    assert error_db(listed(speckle[0]).T, box(speckle[0])[:, 0]) < -60
    scattered = np.random.default_rng(0).permutation(box.positions().reshape(-1, 3))
    with pytest.warns(RuntimeWarning, match="averages no depths"):
        glbeam.Beamformer(speckle, points=scattered, beamformer="slsc")(speckle[0])


@pytest.mark.parametrize("name", ["hercules", "matrix", "tpw"])
def test_receivers_that_are_no_row_are_refused(refusal, tmp_path, name):
    assert "one row" in refusal("capture", "--demo", name, "--beamformer=mv", "-o", tmp_path / "image.png")


def test_a_coherence_is_drawn_linearly_without_its_negative_part(speckle):
    beamformer = glbeam.Beamformer(speckle, x=(0, 2e-3, 3), z=(9e-3, 11e-3, 2), beamformer="slsc")
    picture = beamformer.draw(np.tile([-0.8, 0.5, 1.0], (2, 1, 1)), white_level=0, width=101, height=101)
    assert picture.settings["compression"] == "linear"
    assert picture.pixels[50, [2, 50, 98], 0].tolist() == pytest.approx([0, 128, 255], abs=14)


def test_the_example_stage_takes_the_place_of_the_sum(speckle, root):
    plain = glbeam.Beamformer(speckle, **BOX)
    channels, weights = plain.channels(speckle[0]), plain.channels(speckle[0], weighted=False)
    weights = np.abs(channels / weights)
    total = channels.sum(-1)
    mean = (weights * np.sign((channels * total[..., None].conj()).real)).sum(-1) / weights.sum(-1)
    stages = [root / "assets/stages/sign_coherence.meta"]
    image = glbeam.Beamformer(speckle, **BOX, stages=stages, sign_coherence_power=2)(speckle[0])
    assert error_db(image, total * (1 - np.sqrt(np.maximum(1 - mean**2, 0))) ** 2) < -50
    with pytest.raises(glbeam.InputError, match="takes the place of mv"):
        glbeam.Beamformer(speckle, stages=stages, beamformer="mv")(speckle)


def test_a_stage_reads_its_neighbours_in_depth_across_tiles(speckle, tmp_path):
    (tmp_path / "own.meta").write_text('stage own "own.glsl" on channels reach 2 { output value: real; }')
    (tmp_path / "own.glsl").write_text(
        "void main() { value = channel(9, -2).x + channel(32).x +receiver_position(3).x * position.z * 1e5; }"
    )
    fine = {"x": (-3e-3, 3e-3, 101), "z": (7e-3, 16e-3, 200), "f_number": 0}
    plain = glbeam.Beamformer(speckle, **fine)
    above = plain.channels(speckle[0])[np.maximum(np.arange(200) - 2, 0), ..., 9].real
    image = glbeam.Beamformer(speckle, **fine, stages=tmp_path / "own.meta", gpu_memory=3e6)(speckle[0])
    assert error_db(image, above + ELEMENTS[3, 0] * plain.positions()[..., 2] * 1e5) < -70


@pytest.fixture(scope="module")
def walking():
    """Focused beams from 16 of 48 elements, which also listen. Only event 4's reaches the wire at 12 mm."""
    elements, wire = echoes.line(48), np.array([[0, 0, 12e-3]])
    heard = np.arange(16) + 4 * np.arange(9)[:, None]
    delays, samples = np.full((9, 48), np.nan), []
    for event, on in enumerate(heard):
        way = echoes.distance(elements[on] - elements[on].mean(0) - wire)
        delays[event, on] = (way.max() - way) / echoes.C
        waves = [lambda points, i=i, at=delays[event, i]: at + echoes.single(elements[i])(points) for i in on]
        samples.append(echoes.analytic(waves, elements[on], echoes.clock(), wire).real.sum(0))
    timing = {"sampling_frequency": echoes.FS, "center_frequency": echoes.FC, "sound_speed": echoes.C}
    return glbeam.from_arrays(
        np.array(samples), elements=elements, delays=delays, receive_elements=heard, **timing
    )


@pytest.mark.parametrize("name", ["mv", "slsc", "loc", "gcf", "cf", "pcf"])
def test_receivers_whose_beams_miss_a_voxel_are_not_of_its_aperture(walking, name):
    line = {"x": 0, "z": (11.8e-3, 12.2e-3, 9), "beamformer": name}
    alone = glbeam.Beamformer(walking, **line, transmit_list=[4])(walking)
    assert error_db(glbeam.Beamformer(walking, **line)(walking), alone) < -70


def test_leaving_traces_out_does_not_move_a_fitted_window(walking):
    line = {"x": 0, "z": (11.8e-3, 12.2e-3, 9), "fit_window": True}
    whole = glbeam.Beamformer(walking, **line).channels(walking[0], per_transmit=True)
    weights = np.arange(48) < 25
    some = glbeam.Beamformer(walking, **line, transmit_list=[4], receiver_weights=weights)(walking[0])
    assert error_db(some, whole[4] @ weights) < -70


@pytest.mark.parametrize("name", ["mv", "loc", "cf"])
def test_traces_without_weight_are_not_heard_as_silence(speckle, name):
    weights = np.arange(32) < 20
    by_receiver = glbeam.Beamformer(speckle, **BOX, beamformer=name, receiver_weights=weights)
    by_trace = glbeam.Beamformer(speckle, **BOX, beamformer=name, trace_weights=np.tile(weights, (4, 1)))
    assert error_db(by_trace(speckle), by_receiver(speckle)) < -70


@pytest.mark.parametrize("keywords", [{"average": 2}, {"mode": "power"}, {"beamformer": "mv"}])
def test_channels_come_before_all_that_follows_the_delays(speckle, keywords):
    beamformer = glbeam.Beamformer(speckle, **BOX, **keywords)
    assert np.array_equal(
        beamformer.channels(speckle[0]), glbeam.Beamformer(speckle, **BOX).channels(speckle[0])
    )
    assert keywords.items() <= beamformer.settings.items()


def test_the_white_level_of_an_echo_is_warned_of_for_a_coherence(cli, tmp_path):
    options = ["--demo=plane-wave", "--x=-1:1:5", "--z=14:16:21", "--beamformer=loc", "--white-level=116"]
    assert "far above a coherence" in cli("capture", *options, "-o", tmp_path / "image.png").stderr
