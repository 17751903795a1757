"""Points, uneven axes, and the choice and weights of transmits and receivers."""

import pickle
import warnings

import echoes
import glbeam
import glbeam.dask
import numpy as np
import pytest
import scipy.signal
from PIL import Image
from pyuff_ustb import Uff

ELEMENTS = echoes.line(32)
WAVES = [echoes.plane(angle) for angle in (-9, -3, 2, 8)]
BOX = {"x": (-3e-3, 3e-3, 21), "z": (7e-3, 16e-3, 46)}


def plane_waves(targets=echoes.TARGETS, elements=ELEMENTS, waves=WAVES):
    return glbeam.from_arrays(
        echoes.analytic(waves, elements, echoes.clock(samples=700), targets).real,
        elements=elements,
        delays=[wave(elements) for wave in waves],
        sampling_frequency=echoes.FS,
        center_frequency=echoes.FC,
        sound_speed=echoes.C,
    )


def coarse_axes(recording):
    """A few voxels from all over the default region."""
    whole = glbeam.Beamformer(recording)
    return {
        name: axis[:: len(axis) // 6 + 1]
        for name, axis in zip("xyz", (whole.x, whole.y, whole.z), strict=True)
    }


def error_db(values, expected):
    assert values.shape == expected.shape
    return 20 * np.log10(np.linalg.norm(values - expected) / np.linalg.norm(expected) + 1e-30)


@pytest.fixture(scope="module")
def recording():
    return plane_waves()


@pytest.fixture(scope="module")
def box(recording):
    return glbeam.Beamformer(recording, **BOX)


@pytest.mark.parametrize("shape", [(966,), (42, 23), (2, 21, 23), (2, 3, 7, 23)])
def test_points_in_any_order_and_shape_give_their_voxels(recording, box, shape):
    order = np.random.default_rng(0).permutation(966).reshape(shape)
    points = box.positions().reshape(-1, 3)[order]
    listed = glbeam.Beamformer(recording, points=points)
    assert listed.shape == shape
    assert np.array_equal(listed.positions(), points)
    assert error_db(listed(recording[0]), box(recording[0]).ravel()[order]) < -70
    assert listed(recording).shape == (1, *shape)


def test_one_point_and_a_very_long_list(recording):
    one = glbeam.Beamformer(recording, points=echoes.TARGETS[0], f_number=0)(recording[0])
    assert one.shape == ()
    assert 0.85 < abs(one) / (4 * 32) < 1.05
    many = glbeam.Beamformer(recording, points=np.tile(echoes.TARGETS[0], (70_000, 1)), f_number=0)
    assert np.allclose(many(recording[0]), one, rtol=1e-4)


def test_uneven_axes_pickle_and_come_back_as_settings(recording, box):
    rows, columns = [0, 1, 4, 9, 10, 30], [20, 3, 5]
    uneven = glbeam.Beamformer(recording, x=box.x[columns], z=box.z[rows])
    assert np.array_equal(uneven.z, box.z[rows])
    image = uneven(recording[0])
    assert error_db(image, box(recording[0])[rows][..., columns]) < -70
    for copy in (pickle.loads(pickle.dumps(uneven)), glbeam.Beamformer(recording, **uneven.settings)):
        assert np.array_equal(copy(recording[0]), image)


def test_doppler_on_points_is_that_of_the_box():
    flow = glbeam.demo("flow")
    keywords = {"mode": "power", "clutter_filter": "polynomial", "frames": range(16)}
    box = glbeam.Beamformer(flow, x=(-3e-3, 3e-3, 9), z=(8e-3, 14e-3, 12), **keywords)
    listed = glbeam.Beamformer(flow, points=box.positions(), **keywords)
    assert error_db(listed(flow), box(flow)) < -50


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"points": np.zeros((3, 5))}, r"shape \(..., 3\)"),
        ({"points": [0, np.nan, 0]}, "finite"),
        ({"points": [0, 0, 0.01], "z": 0.01}, "leave out z"),
        ({"x": np.zeros((2, 2))}, "a row of positions"),
        ({"points": [0, 0, 0.01], "algorithm": "factorized"}, "not those of a box"),
        ({"transmit_list": [4]}, "none of the source's 4 transmits"),
        ({"transmit_list": [1], "transmits": 2}, "only one of them"),
        ({"receiver_weights": np.ones(31)}, "31 numbers, and there are 32 receivers"),
        ({"receiver_weights": np.zeros(32)}, "leave nothing"),
        ({"transmit_weights": [1]}, "4 decoded events"),
        ({"trace_weights": np.ones((3, 32))}, "4 decoded events of 32 channels"),
        ({"trace_weights": np.ones((32, 4))}, r"shape \(event, channel\)"),
        ({"per_transmit": True, "algorithm": "factorized"}, "each transmit apart"),
        ({"fit_window": True, "algorithm": "factorized"}, "fit_window"),
    ],
)
def test_what_cannot_work_is_refused_by_name(recording, keywords, cause):
    with pytest.raises(glbeam.InputError, match=cause):
        glbeam.Beamformer(recording, **keywords)(recording)


def test_weights_and_a_list_are_as_if_the_samples_were_weighted(recording, box):
    random = np.random.default_rng(1)
    receivers, transmits, traces = (random.normal(size=shape) for shape in (32, 4, (4, 32)))
    receivers[7] = 0
    weighted = glbeam.Beamformer(
        recording,
        **BOX,
        receiver_weights=receivers,
        transmit_weights=transmits,
        trace_weights=traces,
        transmit_list=[0, 2, 3],
    )
    assert weighted.events == [0, 2, 3]
    weights = traces * receivers * (transmits * [1, 0, 1, 1])[:, None]
    assert error_db(weighted(recording[0]), box(recording[0] * weights[..., None])) < -70


def test_images_are_kept_apart_for_each_transmit(recording, box):
    frames = np.stack([recording[0], 2 * recording[0]])
    apart = glbeam.Beamformer(recording, **BOX, per_transmit=True)(frames)
    assert apart.shape == (2, 4, *box.shape)
    for event in range(4):
        assert error_db(apart[:, event], box(frames * np.eye(4)[event, :, None, None])) < -70


@pytest.mark.parametrize("name", ["forces", "hercules", "tpw", "focused"])
def test_the_images_of_each_transmit_add_up(name):
    recording = glbeam.demo(name, transmits=8)
    box = {"x": (-1e-3, 1e-3, 7), "y": 0, "z": (8e-3, 12e-3, 9)}
    beamformer = glbeam.Beamformer(recording, **box, per_transmit=True)
    with warnings.catch_warnings(action="ignore"):  # Most beams miss so small a region.
        apart = beamformer(recording[0])
    assert len(apart) == len(beamformer.events) > 6
    assert error_db(apart.sum(0), glbeam.Beamformer(recording, **box)(recording[0])) < -70


def side_lobes_db(elements, x, **keywords):
    """The highest level beyond the main lobe of a target 14 mm deep, in a band 5 % wide."""
    target = np.array([[x, 0, 14e-3]])
    times = echoes.clock(samples=1400)
    samples = echoes.analytic(WAVES[2:3], elements, times, target, shape=lambda t: echoes.pulse(t, 10))
    recording = glbeam.from_arrays(
        samples.real,
        elements=elements,
        delays=[WAVES[2](elements)],
        sampling_frequency=echoes.FS,
        center_frequency=echoes.FC,
        sound_speed=echoes.C,
    )
    beamformer = glbeam.Beamformer(recording, x=(x - 4e-3, x + 4e-3, 321), z=14e-3, **keywords)
    profile = np.abs(beamformer(recording[0])).ravel()
    lobes = np.sort(profile[scipy.signal.find_peaks(profile)[0]])
    return 20 * np.log10(lobes[-2] / lobes[-1])


@pytest.mark.parametrize("f_number", [0, 1, 1.5])
@pytest.mark.parametrize(
    ("elements", "edge"), [(echoes.line(96, 0.15e-3), 6.5e-3), (echoes.arc(96, 0.15e-3, 60e-3), 8.2e-3)]
)
def test_a_fitted_window_has_the_middles_side_lobes_at_the_probes_edge(elements, edge, f_number):
    middle = side_lobes_db(elements, 0, f_number=f_number, fit_window=True)
    assert side_lobes_db(elements, edge, f_number=f_number) > middle + 8
    assert side_lobes_db(elements, edge, f_number=f_number, fit_window=True) < middle + 3


def test_a_fitted_window_is_the_plain_one_where_the_probe_is_wide_enough(recording):
    middle = {"x": (-2e-3, 2e-3, 21), "z": (7e-3, 11e-3, 21), "f_number": 2}
    fitted = glbeam.Beamformer(recording, **middle, fit_window=True)(recording)
    assert error_db(fitted, glbeam.Beamformer(recording, **middle)(recording)) < -70


def test_the_whole_aperture_is_fitted_with_the_textbook_window(recording):
    hann = np.sin(np.pi * (np.arange(32) + 0.5) / 32) ** 2
    fitted = glbeam.Beamformer(recording, **BOX, f_number=0, fit_window=True)(recording)
    assert (
        error_db(fitted, glbeam.Beamformer(recording, **BOX, f_number=0, receiver_weights=hann)(recording))
        < -70
    )


def test_a_sector_is_in_radians_and_is_the_programs(cli, tmp_path):
    demo = glbeam.demo("phased")
    sector = glbeam.Beamformer(demo, azimuth=(-0.5, 0.25, 7), distance=(0.02, 0.05, 9))
    x, _, z = np.moveaxis(sector.positions(), -1, 0)
    assert np.allclose(np.arctan2(x, z), sector.azimuth)
    assert np.allclose(np.hypot(x, z)[:, 0, 0], sector.distance)
    image = sector(demo[0])
    assert error_db(image, glbeam.Beamformer(demo, points=sector.positions())(demo[0])) < -65
    for copy in (pickle.loads(pickle.dumps(sector)), glbeam.Beamformer(demo, **sector.settings)):
        assert np.array_equal(copy(demo[0]), image)
    sector.save(image, settings=tmp_path / "sector.toml")
    cli("capture", "--demo=phased", "--settings", tmp_path / "sector.toml", "-o", tmp_path / "image.npy")
    assert np.array_equal(np.load(tmp_path / "image.npy")[0], image)
    with pytest.raises(glbeam.InputError, match="radians"):
        glbeam.Beamformer(demo, azimuth=(-30, 30, 61))
    with pytest.raises(glbeam.InputError, match="cannot go with a sector"):
        glbeam.Beamformer(demo, sector=True, points=[0, 0, 0.03])


def test_a_convex_probe_is_drawn_as_the_program_draws_it(cli, tmp_path):
    demo = glbeam.demo("convex")
    cli("capture", "--demo=convex", "--z=5:60:50", "--precision=full", "-o", tmp_path / "convex.png")
    beamformer = pickle.loads(pickle.dumps(glbeam.Beamformer(demo, z=(5e-3, 60e-3, 50))))
    image = beamformer(demo[0])
    pixels = beamformer.draw(image).pixels
    assert np.array_equal(pixels, Image.open(tmp_path / "convex.png").convert("RGBA"))
    assert not np.array_equal(pixels, beamformer.draw(image, crop_to_sector=False).pixels)


def test_transmits_and_points_are_saved_as_such(recording, tmp_path):
    apart = glbeam.Beamformer(recording, **BOX, per_transmit=True)
    for images in (apart(recording), apart(recording[0]), recording):
        apart.save(images, tmp_path / "apart.npy")
        assert np.array_equal(np.load(tmp_path / "apart.npy"), apart(recording))
    lazy = glbeam.dask.beamform(recording, **BOX, per_transmit=True)
    assert lazy.shape == (1, 4, *apart.shape)
    assert np.array_equal(lazy.compute(), apart(recording))

    listed = glbeam.Beamformer(recording, points=echoes.TARGETS)
    listed.save(recording, tmp_path / "points.uff")
    assert np.allclose(Uff(str(tmp_path / "points.uff")).read("beamformed_data").scan.z, echoes.TARGETS[:, 2])
    with pytest.raises(glbeam.InputError, match="points"):
        listed.draw(recording)
