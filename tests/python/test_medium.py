"""Images through layers and maps, from echoes that were worked out without glbeam."""

import echoes as e
import eikonalfm
import glbeam
import numpy as np
import pytest
import refraction as r
from described import describe, difference_db
from refraction import MM, STEEL, STEEL_SHEAR, WATER, WEDGE
from scipy.interpolate import RegularGridInterpolator

# Without their medium, some targets lie beyond the recording.
pytestmark = pytest.mark.filterwarnings("ignore:.*the image is zero everywhere")

ELEMENTS = e.line(24, 0.5e-3)
TRACES = len(ELEMENTS) ** 2
IMMERSION = """
[[medium.layer]]
sound_speed_m_per_s = 1480
bottom_mm = 10
[[medium.layer]]
sound_speed_m_per_s = 5900
"""


def bulge(x):
    return 9 * MM + x**2 / (2 * 30 * MM)


def ripple(x):
    return 5 * MM + 1.2 * MM * np.sin(x / (2 * MM))


def curve(surface):
    x = np.linspace(-20, 20, 41) * MM
    return np.stack([x, surface(x)], axis=1)


# The speeds, the surfaces, the same as a keyword, and a target.
CASES = {
    "wedge": ([WEDGE, STEEL], [r.plane(12, -15)], [{"bottom": 12 * MM, "tilt": np.radians(-15)}], (-9, 30)),
    "three": (
        [1000, 1450, 1600],
        [r.plane(1), r.plane(9)],
        [{"bottom": 1 * MM}, {"bottom": 9 * MM}],
        (2, 16),
    ),
    "askew": (
        [WATER, 2700, STEEL],
        [r.plane(6, 5), r.plane(11, -8)],
        [{"bottom_mm": 6, "tilt_deg": 5}, {"bottom_mm": 11, "tilt_deg": -8}],
        (1, 24),
    ),
    "pipe": ([WATER, STEEL], [bulge], [{"bottom": curve(bulge)}], (2, 20)),
    "fat": ([1450, 1580], [ripple], [{"bottom": curve(ripple)}], (-1, 15)),
}


def case(name, elements=ELEMENTS):
    speeds, surfaces, bottoms, target = CASES[name]
    medium = [{"sound_speed": speed} | bottom for speed, bottom in zip(speeds, [*bottoms, {}], strict=True)]
    target = np.multiply(target, MM)
    return medium, target, r.one_way(elements, target, speeds, surfaces), speeds


def test_the_hole_under_water_is_where_it_is_with_no_options(cli, tmp_path):
    way = r.one_way(ELEMENTS, (3 * MM, 25 * MM), [WATER, STEEL], [r.plane(10)])
    probe = {"type": "linear", "pitch_mm": 0.5}
    timing = {"sound_speed_m_per_s": WATER}
    path = describe(
        tmp_path, r.full_matrix(way, samples=500), {"type": "elements"}, timing=timing, probe=probe
    )
    bare = path.read_text()
    path.write_text(bare + IMMERSION)

    def hole(*options):
        cli("capture", path, *options, "--targets", tmp_path / "targets.csv")
        return np.genfromtxt(tmp_path / "targets.csv", delimiter=",", skip_header=1, ndmin=2)[0, [2, 4]]

    assert np.abs(hole() - [3, 25]).max() < 0.1
    assert abs(hole("--medium=none")[1] - 13.8) < 0.2
    path.write_text(bare)
    (tmp_path / "water.toml").write_text(IMMERSION)
    assert np.abs(hole("--medium", tmp_path / "water.toml") - [3, 25]).max() < 0.1


@pytest.mark.parametrize("name", CASES)
def test_single_elements(name):
    medium, target, way, speeds = case(name)
    source = r.recording(r.full_matrix(way), ELEMENTS, speeds[0])
    r.assert_focused(source, target, speeds[-1], TRACES, medium=medium)
    assert r.peak_near(source, target, speeds[-1] / e.FC)[1] < TRACES / 2


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("wave", ["plane", "diverging", "before a focus", "at a focus", "past a focus"])
def test_waves_that_were_programmed_for_another_speed(name, wave):
    """The wave is the sum of its elements' wavelets, so it owes nothing to any rule for fronts."""
    elements = e.line(48, 0.25e-3)
    medium, target, way, speeds = case(name, elements)
    x = elements[:, 0]
    # The slope and the bend that would focus on the target.
    bend, slope, _ = np.polyfit(x, -way, 2)
    part = {"plane": 0, "diverging": -1, "before a focus": 0.3, "at a focus": 1, "past a focus": 1.6}[wave]
    delays = slope * x + part * bend * x**2
    delays -= delays.min()
    incident = e.pulse(e.clock(samples=4000, rate=100e6)[:, None] - delays - way).sum(axis=1)
    traces = e.pulse(e.clock() - (delays + way)[:, None, None] - way[:, None]).real.sum(axis=0)
    source = r.recording(traces[None], elements, 1540, delays[None])
    r.assert_focused(source, target, speeds[-1], np.abs(incident).max() * len(x), medium=medium)


@pytest.mark.parametrize("view", ["T-T", "L-T", "LL-L", "LT-T", "T-TL", "TT-TT"])
def test_views_of_a_solid(view):
    target = np.array([-7, 15]) * MM
    top, wall = r.plane(7, 12), r.plane(22, 12)

    def way(letters):
        speeds = [WEDGE, *({"L": STEEL, "T": STEEL_SHEAR}[letter] for letter in letters)]
        return r.one_way(ELEMENTS, target, speeds, [top, wall][: len(letters)])

    there, back = view.split("-")
    source = r.recording(r.full_matrix(way(there), way(back[::-1])), ELEMENTS, WEDGE)
    medium = [
        {"sound_speed": WEDGE, "shear_speed": 1100, "bottom_mm": 7, "tilt_deg": 12},
        {"sound_speed": STEEL, "shear_speed": STEEL_SHEAR, "back_wall": 22 * MM},
    ]
    r.assert_focused(source, target, STEEL_SHEAR, TRACES, medium=medium, path=view)
    assert r.peak_near(source, target, STEEL_SHEAR / e.FC, medium=medium, path="L-L")[1] < TRACES / 10


def test_a_shear_wedge_takes_its_own_path_and_region():
    top = r.plane(10, 36)
    # Along the wedge's own ray, which is 55 degrees from the surface's normal.
    target = np.array([0, 10 * MM]) + 15 * MM * np.array([np.sin(np.radians(18.6)), np.cos(np.radians(18.6))])
    source = r.recording(
        r.full_matrix(r.one_way(ELEMENTS, target, [WEDGE, STEEL_SHEAR], [top]), samples=520), ELEMENTS, WEDGE
    )
    medium = [
        {"sound_speed": WEDGE, "bottom_mm": 10, "tilt_deg": 36},
        {"sound_speed": STEEL, "shear_speed": STEEL_SHEAR},
    ]
    beamformer = glbeam.Beamformer(source, medium=medium)
    with pytest.warns(RuntimeWarning, match="so the path is T-T"):
        image = np.abs(beamformer(source)[0])
    assert np.abs(beamformer.positions().reshape(-1, 3)[image.argmax(), ::2] - target).max() < 0.3 * MM
    # The recording ends 13 us each way from the probe: 10 mm of wedge, and 28 mm of steel.
    assert 30 * MM < beamformer.z[-1] < 50 * MM
    assert beamformer.x[-1] > 12 * MM


def test_a_volume_under_flat_layers():
    elements = e.matrix(8, 6, 0.6e-3)
    target = np.array([0.8, -0.6, 12]) * MM
    aside = np.linalg.norm((elements - target)[:, :2], axis=1)
    way = r.one_way(np.outer(aside, e.X), (0, target[2]), [WATER, 3200], [r.plane(5)])
    source = r.recording(r.full_matrix(way, samples=320), elements, WATER)
    medium = [{"sound_speed": WATER, "bottom": 5 * MM}, {"sound_speed": 3200}]
    axes = {name: at + np.linspace(-0.8, 0.8, 11) * MM for name, at in zip("xyz", target, strict=True)}
    image = np.abs(
        glbeam.Beamformer(source, medium=medium, f_number=0, interpolation="cubic", **axes)(source)[0]
    )
    assert image.argmax() == image.size // 2
    assert image.max() > 0.9 * len(elements) ** 2


def test_the_aperture_follows_the_refracted_ray():
    medium, target, way, _ = case("wedge")
    source = r.recording(r.full_matrix(way), ELEMENTS, WEDGE)
    beamformer = glbeam.Beamformer(
        source, medium=medium, points=[[target[0], 0, target[1]]], f_number=25, window="uniform"
    )
    heard = np.abs(beamformer.channels(source[0])[0]) > 0
    # The time's slope along the probe is the sine of the ray that leaves it, over the speed.
    tangents = np.tan(np.arcsin(WEDGE * np.gradient(way, ELEMENTS[:, 0], edge_order=2)))
    assert 3 < heard.sum() < len(heard) - 3
    assert (heard != (np.abs(tangents) < 0.02)).sum() <= 1


GRADIENT, SURFACE_SPEED = 20000.0, 1400.0


def gradient_times(elements, points):
    """Rays are arcs, and this is the closed form of their time."""
    squares = ((points[..., None, :] - elements) ** 2).sum(axis=-1)
    speeds = SURFACE_SPEED + GRADIENT * points[..., 2:]
    return np.arccosh(1 + GRADIENT**2 * squares / (2 * SURFACE_SPEED * speeds)) / GRADIENT


def gradient_map():
    z = np.linspace(0, 30, 61) * MM
    return {
        "sound_speed": np.outer(SURFACE_SPEED + GRADIENT * z, np.ones(5)),
        "x": (-12 * MM, 12 * MM),
        "z": z,
    }


def test_a_linear_gradient():
    target = np.array([2, 0, 18]) * MM
    source = r.recording(r.full_matrix(gradient_times(ELEMENTS, target)), ELEMENTS, e.C)
    r.assert_focused(source, target, SURFACE_SPEED + GRADIENT * target[2], TRACES, medium=gradient_map())


@pytest.mark.parametrize("volume", [False, True])
def test_times_in_a_gradient_are_those_of_the_closed_form(volume):
    elements = e.matrix(2, 2, 2 * MM) if volume else e.line(3, 5 * MM)
    axes = {"x": np.linspace(-9, 9, 19), "y": [0], "z": np.linspace(0.5, 25, 36)}
    if volume:
        axes = {"x": np.linspace(-2, 2, 5), "y": np.linspace(-2, 2, 4), "z": np.linspace(1, 7, 6)}
    axes = {name: np.multiply(axis, MM) for name, axis in axes.items()}
    z, y, x = np.meshgrid(axes["z"], axes["y"], axes["x"], indexing="ij")
    found = r.travel_times(elements, medium=gradient_map(), **axes)
    worst = r.worst_periods(found, gradient_times(elements, np.stack([x, y, z], axis=-1)))
    assert worst < 1 / 32


@pytest.mark.parametrize("contrast", [0.06, 0.3])
def test_times_through_a_map_are_those_of_eikonalfm(contrast):
    step = 0.025 * MM
    x, z = np.arange(-400, 401) * step, np.arange(801) * step

    def blob(at_x, at_z, radius):
        return np.exp(-((x - at_x * MM) ** 2 + (z[:, None] - at_z * MM) ** 2) / (radius * MM) ** 2)

    speeds = e.C * (1 + contrast * (blob(-2, 6, 3) - 0.7 * blob(3, 11, 4) + 0.3 * np.sin(x / (3 * MM))))
    elements = e.line(3, 4 * MM)
    axes = {"x": np.linspace(-7, 7, 29) * MM, "z": np.linspace(1, 18, 35) * MM}
    found = r.travel_times(
        elements, medium={"sound_speed": speeds[::4, ::4], "x": x[::4], "z": z[::4]}, **axes
    )
    voxels = np.stack(np.meshgrid(axes["z"], axes["x"], indexing="ij"), axis=-1)
    for index, element in enumerate(elements):
        source = (0, round(element[0] / step) + 400)
        factor = eikonalfm.factored_fast_marching(speeds, source, (step, step), 2)
        times = factor * eikonalfm.distance(factor.shape, (step, step), source, indexing="ij")
        worst = r.worst_periods(found[:, 0, :, index], RegularGridInterpolator((z, x), times)(voxels))
        assert worst < 1 / 16


def test_plane_waves_through_a_map_from_a_file(capture, tmp_path):
    target = np.array([1, 0, 14]) * MM
    way = gradient_times(ELEMENTS, target)
    delays = np.outer(np.sin(np.radians([-5, 5])), ELEMENTS[:, 0]) / e.C
    traces = e.pulse(e.clock() - (delays + way)[:, :, None, None] - way[:, None]).real.sum(axis=1)
    transmit = {"type": "plane", "angles_deg": [-5, 5], "time_zero": "origin"}
    path = describe(tmp_path, traces, transmit, probe={"type": "linear", "pitch_mm": 0.5})
    np.save(tmp_path / "map.npy", gradient_map()["sound_speed"])
    table = '[medium.map]\nsound_speed_m_per_s = { file = "map.npy" }\nx_mm = [-12, 12]\nz_mm = [0, 30]\n'
    path.write_text(path.read_text() + table)
    x, _, z = capture(path, "--x=0:2:41", "--z=13:15:41").peak()
    assert (x, z) == pytest.approx((1, 14), abs=0.051)


@pytest.mark.parametrize("elements", [e.line(32), e.arc(32)], ids=["flat", "convex"])
def test_a_lens_is_a_fixed_delay_or_refracted(tmp_path, elements):
    thickness, speed, radius = 1.5 * MM, 950.0, 20 * MM
    is_flat = not elements[:, 2].any()

    def outside(x):
        return (
            thickness + 0 * x
            if is_flat
            else np.sqrt(np.maximum((radius + thickness) ** 2 - x**2, 0)) - radius
        )

    target = np.array([1, 6]) * MM
    probe = {"type": "linear"} if is_flat else {"type": "convex", "radius_mm": 20}
    probe |= {"pitch_mm": 0.3, "lens_thickness_mm": 1.5, "lens_sound_speed_m_per_s": speed}
    traces = r.full_matrix(r.one_way(elements, target, [speed, e.C], [outside]))
    source = glbeam.load(describe(tmp_path, traces, {"type": "elements"}, probe=probe))
    r.assert_focused(source, target, e.C, 32**2, refract_lens=True)
    miss, height = r.peak_near(source, target, e.C / e.FC)
    assert miss < 1.4
    assert height < 0.9 * 32**2


def test_everything_that_sums_directly_works_through_a_medium():
    medium, target, way, _ = case("pipe")
    source = r.recording(r.full_matrix(way), ELEMENTS, WATER)
    region = {"x": target[0] + np.linspace(-2, 2, 21) * MM, "z": target[1] + np.linspace(-2, 2, 21) * MM}
    for name in ("cf", "dmas", "mv", "gcf"):
        image = np.abs(glbeam.Beamformer(source, medium=medium, beamformer=name, **region)(source)[0, :, 0])
        assert image.argmax() == image.size // 2, name
    beamformer = glbeam.Beamformer(source, medium=medium, **region)
    whole = beamformer(source)[0]
    assert difference_db(beamformer.channels(source[0]).sum(axis=-1), whole) < -80
    assert (
        difference_db(
            glbeam.Beamformer(source, medium=medium, points=beamformer.positions())(source)[0], whole
        )
        < -60
    )
    assert np.array_equal(
        glbeam.Beamformer(source, medium=medium, algorithm="auto", **region)(source)[0], whole
    )
    with pytest.raises(glbeam.InputError, match="factorized sum needs straight paths"):
        glbeam.Beamformer(source, medium=medium, algorithm="factorized", **region)(source)
    with pytest.raises(glbeam.InputError, match="fit_window needs straight paths"):
        glbeam.Beamformer(source, medium=medium, fit_window=True)


def test_velocity_is_by_the_speed_where_the_flow_is():
    speeds, rate, velocity = [WEDGE, WATER], 2000.0, 0.03
    frames = [
        r.full_matrix(
            r.one_way(ELEMENTS, (0, 14 * MM - velocity * frame / rate), speeds, [r.plane(8)]), samples=400
        )
        for frame in range(6)
    ]
    source = r.recording(np.array(frames), ELEMENTS, WEDGE, frame_rate=rate)
    medium = [{"sound_speed": WEDGE, "bottom_mm": 8}, {"sound_speed": WATER}]
    settings = {
        "mode": "velocity",
        "clutter_filter": "none",
        "x": 0,
        "z": 14 * MM,
        "f_number": 3,
        "transmit_list": [11, 12],
    }
    assert glbeam.Beamformer(source, medium=medium, **settings)(source).item() == pytest.approx(
        velocity, rel=0.03
    )


def test_velocity_across_layers_gets_a_warning():
    source = glbeam.demo("flow")
    medium = [{"sound_speed": 2700, "bottom_mm": 10}, {"sound_speed": e.C}]
    beamformer = glbeam.Beamformer(
        source, medium=medium, mode="velocity", x=0, z=(2 * MM, 16 * MM, 15), frames=range(8)
    )
    with pytest.warns(RuntimeWarning, match="velocities are for the 2700 m/s"):
        beamformer(source)


def test_a_fixed_lens_takes_the_place_of_the_first_layer_whatever_was_programmed():
    target = np.array([1, 20]) * MM
    way = r.one_way(ELEMENTS, target, [1000, WATER, STEEL], [r.plane(1), r.plane(10)])
    source = glbeam.from_arrays(
        r.full_matrix(way),
        sampling_frequency=e.FS,
        center_frequency=e.FC,
        sound_speed=STEEL,
        probe={"type": "linear", "pitch": 0.5 * MM, "lens_thickness": 1 * MM, "lens_sound_speed": 1000},
        transmit={"type": "elements"},
    )
    r.assert_focused(
        source,
        target,
        STEEL,
        TRACES,
        medium=[{"sound_speed": WATER, "bottom_mm": 10}, {"sound_speed": STEEL}],
    )


def test_the_default_region_of_a_skip_holds_the_way_up_and_a_sector_must_be_given():
    source = r.recording(np.zeros((24, 24, 1200)), ELEMENTS, WEDGE)
    medium = [
        {"sound_speed": WEDGE, "bottom_mm": 10, "tilt_deg": 36},
        {"sound_speed": STEEL, "shear_speed": STEEL_SHEAR, "back_wall_mm": 28.54},
    ]
    direct, skip = (glbeam.Beamformer(source, medium=medium, path=path) for path in ("T-T", "TT-TT"))
    # The middle ray meets the wall at x = 8 mm, and is back at the surface at x = 34 mm.
    assert direct.x[-1] < 30 * MM < 34 * MM < skip.x[-1]
    with pytest.raises(glbeam.InputError, match="needs azimuth and distance"):
        glbeam.Beamformer(source, medium=medium, sector=True)
