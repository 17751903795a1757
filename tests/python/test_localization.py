"""Localization microscopy, from the echoes of bubbles whose places and speeds are known."""

import json
import tomllib

import echoes
import glbeam
import nrrd
import numpy as np
import pytest
import scipy.signal
import ulmtools
from desktop import open_window, x_server
from echoes import FC, C

WAVELENGTH = C / FC
RATE = 1000.0
# The middle of each control, at 1280 x 720.
BEAMFORMING_FOLD, START_AGAIN = (100, 155), (49, 554)
BARE = {"mode": "ulm", "clutter_filter": "none"}


def axis(first, last, step):
    """In wavelengths."""
    return first * WAVELENGTH, last * WAVELENGTH, round((last - first) / step) + 1


def plane_grid(step):
    return {"x": axis(-9, 9, step), "z": axis(18, 36, step)}


def pulse(times):
    """With a bandwidth of 60 %."""
    periods = (times * FC).astype(np.float32)
    return np.exp(-np.minimum((periods / 0.88) ** 2, 30)) * np.cos(2 * np.pi * periods)


def echoes_of(bubbles, elements, frame_rate=RATE, noise=0.0, strength=1.0):
    """One plane wave's RF, of bubbles with shape (frame, bubble, 3), in white noise."""
    farthest = np.linalg.norm(bubbles[0, :, None] - elements, axis=2).max() + bubbles[..., 2].max()
    times = echoes.clock(2e-6, int(farthest / C * echoes.FS))
    frames = np.array(
        [echoes.analytic([echoes.plane(0)], elements, times, each, shape=pulse) for each in bubbles]
    )
    return glbeam.from_arrays(
        (strength * frames + noise * np.random.default_rng(5).normal(size=frames.shape)).astype(np.float32),
        sampling_frequency=echoes.FS,
        bandwidth=0.6 * FC,
        center_frequency=FC,
        sound_speed=C,
        start_time=times[0],
        elements=elements,
        delays=np.zeros((1, len(elements))),
        frame_rate=frame_rate,
    )


def noise_for_20_db(bubbles, elements, **options):
    """In the image, the bubbles' peaks are 10 times the RMS of the noise round them."""
    noise = echoes_of(np.tile(bubbles[:1], (12, 1, 1)), elements, noise=1, strength=0)
    round_them = bubbles[0] + np.random.default_rng(2).uniform(-2, 2, (40, 1, 3)) * [1, 0, 1] * WAVELENGTH
    level = np.sqrt(np.mean(np.abs(glbeam.Beamformer(noise, points=round_them, **options)(noise)) ** 2))
    peaks = np.abs(glbeam.Beamformer(noise, points=bubbles[0], **options)(echoes_of(bubbles[:1], elements)))
    return peaks.mean() / 10 / level


def at_20_db(bubbles, elements):
    return echoes_of(bubbles, elements, noise=noise_for_20_db(bubbles, elements))


def least_rms_error(bubble, elements, noise):
    """The Cramér-Rao bound in wavelengths, from the samples of a bubble of unknown strength and phase."""

    def traces(at):
        return echoes.analytic([echoes.plane(0)], elements, echoes.clock(2e-6, 200), at[None], shape=pulse)

    step = 0.005
    slopes = [
        (traces(bubble + way) - traces(bubble - way)) / (2 * step) for way in np.eye(3) * step * WAVELENGTH
    ]
    changes = np.reshape([*slopes, traces(bubble), scipy.signal.hilbert(traces(bubble)).imag], (5, -1))
    return noise * np.sqrt(np.trace(np.linalg.inv(changes @ changes.T)[:3, :3]))


def scattered(centres, frames):
    """Anywhere in a wavelength's cube round each centre, but in the plane y = 0 if all of those are."""
    centres = np.array(centres, float)
    jitter = np.random.default_rng(1).uniform(-0.5, 0.5, (frames, *centres.shape))
    return (centres + jitter * [1, centres[:, 1].any(), 1]) * WAVELENGTH


def errors(bubbles, frames, positions):
    """In wavelengths, of the nearest point to each bubble, which must be within half of one."""
    found = []
    for frame, truths in enumerate(bubbles):
        offsets = (positions[frames == frame][None] - truths[:, None]) / WAVELENGTH
        found.extend(offsets[np.arange(len(truths)), np.linalg.norm(offsets, axis=2).argmin(1)])
    assert np.linalg.norm(found, axis=1).max() < 0.5
    return np.array(found)


def rms(offsets):
    return np.sqrt(np.mean(np.sum(offsets**2, axis=1)))


def pull_to_grid(positions, beamformer, name):
    """The mean cosine of the places within a voxel: 1 if all are at centres, and 0 if spread evenly."""
    first, last, count = beamformer.settings[name]
    return np.cos(2 * np.pi * (positions[:, "xyz".index(name)] - first) / (last - first) * (count - 1)).mean()


@pytest.fixture(scope="module")
def isolated():
    bubbles = scattered([(x, 0, z) for x in (-6, 0, 6) for z in (21, 27, 33)], 80)
    return bubbles, at_20_db(bubbles, echoes.line(96, WAVELENGTH / 2))


@pytest.mark.filterwarnings("error:.*too coarse")
@pytest.mark.parametrize("step", [0.5, 1 / 3])
def test_isolated_bubbles_at_20_db_are_placed_within_a_twentieth_of_a_wavelength(
    isolated, step, record_property
):
    bubbles, recording = isolated
    beamformer = glbeam.Beamformer(recording, **BARE, **plane_grid(step))
    points = beamformer.localize(recording).points
    offsets = errors(bubbles, points["frame"], points["position"])
    truths = bubbles.reshape(-1, 3)
    found = truths + offsets * WAVELENGTH
    pulls = [pull_to_grid(found, beamformer, name) - pull_to_grid(truths, beamformer, name) for name in "xz"]
    record_property("figures", str((rms(offsets), pulls, len(points) / len(truths))))
    assert rms(offsets) < 1 / 20
    assert np.abs(pulls).max() < 0.07
    assert len(points) < 1.05 * len(truths)


def test_coarse_voxels_get_a_note(isolated):
    recording = isolated[1]
    with pytest.warns(RuntimeWarning, match="0.308 mm along z are too coarse") as notes:
        glbeam.Beamformer(recording, **BARE, x=axis(-9, 9, 0.5), z=axis(18, 36, 1))(recording[:20])
    assert "along x" not in str([note.message for note in notes])


def test_it_places_bubbles_as_well_as_ulmtools(isolated, record_property):
    bubbles, recording = isolated
    bubbles, grid = bubbles[:30], plane_grid(0.25)
    points = glbeam.Beamformer(recording, **BARE, **grid, frames=range(30)).localize(recording).points
    ours = errors(bubbles, points["frame"], points["position"])
    images = np.abs(glbeam.Beamformer(recording, **grid)(recording[:30]))[:, :, 0]
    for method in ("radial_symmetry", "gaussian_fitting"):
        peaks = [
            ulmtools.detect_peaks(
                image.T, (*grid["x"][:2], *grid["z"][:2]), image.max() / 3, localization_method=method
            )[0]
            for image in images
        ]
        frames = np.repeat(np.arange(len(peaks)), [len(each) for each in peaks])
        theirs = errors(bubbles, frames, np.insert(np.concatenate(peaks), 1, 0, axis=1))
        record_property(method, str((rms(ours), rms(theirs), rms(ours - theirs))))
        assert rms(ours) < 1.1 * rms(theirs)
        assert rms(ours - theirs) < 1 / 20


@pytest.mark.parametrize("side", [24, 40])
def test_a_volume(record_property, side):
    elements = echoes.matrix(side, side, WAVELENGTH / 2)
    start, velocity = np.array([-0.9, 0.7, 9]) * WAVELENGTH, np.array([20e-3, -15e-3, 10e-3])
    bubbles = (start + np.arange(28)[:, None] / RATE * velocity)[:, None]
    noise = noise_for_20_db(bubbles, elements, window="uniform")
    recording = echoes_of(bubbles, elements, noise=noise)
    grid = {"x": axis(-2, 2, 1 / 3), "y": axis(-5 / 3, 5 / 3, 1 / 3), "z": axis(8, 11, 1 / 3)}
    beamformer = glbeam.Beamformer(recording, **BARE, **grid, window="uniform")
    density, speed, points = beamformer.localize(recording)
    offsets = errors(bubbles, points["frame"], points["position"])
    along_axes = np.sqrt(np.mean(offsets**2, axis=0))
    bound = least_rms_error(bubbles[14, 0], elements, noise)
    record_property("rms", str((rms(offsets), along_axes, bound)))
    assert along_axes.max() < 1 / 20
    assert rms(offsets) < 1.2 * bound
    # Under the smaller probe no method can reach a twentieth.
    assert rms(offsets) < 1 / 20 if side == 40 else bound > 1 / 20
    assert density.shape == (37, 41, 49)
    assert density.max() == 1
    drawn = beamformer.positions()[density > 0] - start
    assert np.linalg.norm(np.cross(drawn, velocity / np.linalg.norm(velocity)), axis=1).max() < WAVELENGTH / 7
    assert speed[density > 0].mean() == pytest.approx(np.linalg.norm(velocity), rel=0.05)


@pytest.fixture(scope="module")
def moving():
    """Three bubbles in straight lines, at 20, 50 and 75 mm/s."""
    starts = np.array([(-7, 0, 20), (6, 0, 22), (-6, 0, 33)]) * WAVELENGTH
    velocities = np.array([(16, 0, 12), (0, 0, 50), (72, 0, -21)]) * 1e-3
    bubbles = starts + np.arange(36)[:, None, None] / RATE * velocities
    return bubbles, echoes_of(bubbles, echoes.line(96, WAVELENGTH / 2), noise=0.03)


@pytest.mark.parametrize("ensembles", [{"ensemble": 6}, {"ensemble": 12, "ensemble_step": 4}])
def test_tracks_cross_ensembles_and_have_their_speeds(moving, ensembles):
    bubbles, recording = moving
    beamformer = glbeam.Beamformer(recording, **BARE, **plane_grid(0.5), **ensembles)
    density, speed, points = beamformer.localize(recording)
    assert np.bincount(points["track"] + 1)[1:].tolist() == [36, 36, 36]
    assert np.allclose(points["time"], points["frame"] / RATE)
    assert beamformer.x[[0, -1]] == pytest.approx(plane_grid(0.5)["x"][:2])
    assert density.shape == (beamformer.z.size, 1, beamformer.x.size) == (181, 1, 181)
    nearest = np.linalg.norm(beamformer.positions()[density > 0][:, None, None] - bubbles, axis=3).min(1)
    assert nearest.min(1).max() < WAVELENGTH / 6
    for bubble, truth in enumerate([20e-3, 50e-3, 75e-3]):
        along = speed[density > 0][nearest.argmin(1) == bubble]
        assert along.mean() == pytest.approx(truth, rel=0.02)
        assert along == pytest.approx(truth, rel=0.1)
    assert not speed[density == 0].any()

    # Another linker finds the same tracks in these points.
    rows = np.column_stack([points["position"][:, ::2], np.ones(len(points))])
    linked, ends = ulmtools.link_points([rows[points["frame"] == frame] for frame in range(36)], WAVELENGTH)
    theirs = sorted(
        (track for track in np.split(linked, ends[:-1]) if len(track) >= 10), key=lambda t: t[0, 1]
    )
    assert np.allclose(theirs, [rows[points["track"] == track] for track in range(3)], atol=1e-8)


@pytest.mark.parametrize("width", [100, 700])
def test_a_thin_track_has_the_colour_of_its_speed(moving, width):
    beamformer = glbeam.Beamformer(moving[1], **BARE, **plane_grid(0.5), ulm_map="speed")
    speed = np.zeros(beamformer.shape)
    speed[20:160, 0, 91] = 0.04
    picture = beamformer.draw(speed, velocity_range=0.1, colormap="gray", axes=False, width=width)
    assert set(np.unique(picture.pixels[5:-5, 5:-5, 0])) == {0, 102}


def test_the_bench_finds_every_bubble(cli):
    (result,) = json.loads(cli("bench", "ulm", "--json").stdout)["workloads"]
    assert result["points"] in (10_000, 100_000)
    assert result["error_db"] < -80


def test_frames_that_are_skipped_end_the_tracks(moving):
    recording = moving[1]
    beamformer = glbeam.Beamformer(recording, **BARE, **plane_grid(0.5), ensemble=12, ensemble_step=13)
    with pytest.warns(RuntimeWarning, match="11 frames are left over"):
        points = beamformer.localize(recording).points
    assert np.bincount(points["track"] + 1)[1:].tolist() == [12] * 6


def test_a_tilted_grid_gives_the_same_places(moving):
    bubbles, recording = moving
    turn = np.radians(10)
    basis = [np.cos(turn), 0, np.sin(turn), 0, 1, 0, -np.sin(turn), 0, np.cos(turn)]
    beamformer = glbeam.Beamformer(
        recording, **BARE, x=axis(-5, 14, 0.5), y=0, z=axis(18, 36, 0.5), basis=basis
    )
    points = beamformer.localize(recording).points
    assert rms(errors(bubbles, points["frame"], points["position"])) < 1 / 50


def test_a_threshold_is_a_level(moving):
    recording = moving[1]
    every = glbeam.Beamformer(recording, **BARE, **plane_grid(0.5)).localize(recording).points
    middle = np.sort(every["level_db"])[len(every) // 2 - 1 :][:2].mean()
    some = glbeam.Beamformer(recording, **BARE, **plane_grid(0.5), ulm_threshold=middle).localize(recording)
    assert np.array_equal(some.points["position"], every["position"][every["level_db"] > middle])
    brightest = np.abs(glbeam.Beamformer(recording, **plane_grid(0.5))(recording)).max()
    assert every["level_db"].max() == pytest.approx(20 * np.log10(brightest), abs=0.01)
    with pytest.warns(RuntimeWarning, match="no bubble is above the threshold"):
        assert not glbeam.Beamformer(recording, **BARE, **plane_grid(0.5), ulm_threshold=200)(recording).any()


def test_little_memory_gives_the_same_points(moving):
    recording = moving[1]
    options = {"mode": "ulm", "clutter_filter": "polynomial", "ulm_scale": 2, **plane_grid(0.25)}
    whole = glbeam.Beamformer(recording, **options).localize(recording)
    split = glbeam.Beamformer(recording, **options, gpu_memory=3 << 19).localize(recording)
    assert whole.density.any()
    assert np.array_equal(split.points["track"], whole.points["track"])
    assert np.allclose(split.points["position"], whole.points["position"], rtol=0, atol=WAVELENGTH / 1000)
    with pytest.raises(glbeam.InputError, match="lower ulm_scale"):
        glbeam.Beamformer(recording, **options | {"ulm_scale": 16}, gpu_memory=3 << 19)(recording)


@pytest.mark.parametrize(
    "options", [{"clutter_block": 24}, {"clutter_filter": "butterworth"}, {"stages": ["speckle"]}]
)
def test_other_filters_come_before_it(moving, root, options):
    bubbles, recording = moving
    if "stages" in options:
        options = {"stages": root / "assets" / "stages" / "speckle.meta", "speckle_radius": 0.1e-3}
    points = glbeam.Beamformer(recording, mode="ulm", **plane_grid(0.5), **options).localize(recording).points
    assert rms(errors(bubbles[8:-8, 1:], points["frame"] - 8, points["position"])) < 1 / 5


def test_without_a_frame_rate_there_is_only_density(moving):
    recording = echoes_of(moving[0][:12], echoes.line(96, WAVELENGTH / 2), frame_rate=None)
    density, speed, points = glbeam.Beamformer(recording, **BARE, **plane_grid(0.5)).localize(recording)
    assert density.any()
    assert np.isnan(speed).all()
    assert np.isnan(points["time"]).all()
    with pytest.raises(glbeam.InputError, match="set frame_rate"):
        glbeam.Beamformer(recording, **BARE, ulm_map="speed")


def test_a_stream_gets_the_map_so_far(moving):
    recording = moving[1]
    options = {**BARE, **plane_grid(0.5), "ensemble": 9}
    beamformer = glbeam.Beamformer(recording, **options)
    with glbeam.live.start() as link:
        link.describe(recording)
        link.set(**options)
        for first, end in [(0, 5), (5, 20), (20, 36)]:
            link.push(recording[first:end])
        assert np.array_equal(link.read(), [beamformer(recording[:end])[0] for end in (18, 36)])
        link.set(ulm_map="speed")
        link.push(recording[:])
        assert np.array_equal(link.read()[0], beamformer.localize(recording).speed)

        # Without an ensemble the first push gives it, and a shorter one does not start the map again.
        link.set(ulm_map="density", ensemble=None)
        for first, end in [(0, 9), (9, 14), (14, 36)]:
            link.push(recording[first:end])
        assert np.array_equal(link.read()[-1], beamformer(recording)[0])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--azimuth=-10:10:21"], "not a sector"),
        (["--x=0"], "not a line"),
        (["--y=-1:1:2"], "axis of 2 voxels"),
        (["--average=2"], "set average to 1"),
        (["--per-transmit"], "per_transmit"),
        (["--beamformer=slsc"], "complex frames"),
        (["--y=-4:4:65", "--ulm-scale=64"], "ulm_scale of 64"),
    ],
)
def test_what_cannot_work_is_refused(refusal, tmp_path, options, cause):
    assert cause in refusal("capture", "--demo=bubbles", "--mode=ulm", *options, "-o", tmp_path / "map.npy")


def test_other_modes_have_no_tracks_and_points_no_map(refusal, tmp_path, moving):
    assert "set mode to ulm" in refusal("capture", "--demo=bubbles", "--tracks", tmp_path / "tracks.csv")
    recording = moving[1]
    with pytest.raises(glbeam.InputError, match="mode='ulm'"):
        glbeam.Beamformer(recording).localize(recording)
    with pytest.raises(glbeam.InputError, match="not points"):
        glbeam.Beamformer(recording, mode="ulm", points=np.full((4, 4, 3), 1e-3))
    with pytest.raises(glbeam.InputError, match="a plot over time needs another mode"):
        glbeam.Beamformer(recording, mode="ulm").m_mode(recording, (0, 0, 6e-3), (0, 0, 9e-3))
    with pytest.raises(glbeam.InputError, match="channels cannot go with ulm"):
        glbeam.Beamformer(recording, mode="ulm").channels(recording[0])


def test_the_demos_vessels_are_resolved_where_power_doppler_merges_them(cli, tmp_path, record_property):
    def written(*options):
        outputs = ["-o", tmp_path / "map.nrrd", "-o", tmp_path / "map.npy"]
        cli("capture", "--demo=bubbles", "--x=-3.6:-2:11", *options, *outputs)
        return np.load(tmp_path / "map.npy").mean(0)[:, 0]

    def across(image):
        """The mean profile through the straight pair, at its left vessel, its middle and its right one."""
        x, z = np.linspace(-3.6, -2, image.shape[1]), np.linspace(5, 13, image.shape[0])
        return np.interp(-2.8 + np.array([-1, 0, 1]) * WAVELENGTH * 1e3 / 6, x, image[abs(z - 9) < 3].mean(0))

    left, middle, right = across(written("--mode=power", "--clutter-cutoff=4", "--ensemble=192"))
    assert middle > min(left, right)
    files = ["--tracks", tmp_path / "tracks.csv", "--save-settings", tmp_path / "saved.toml"]
    left, middle, right = across(written("--mode=ulm", *files))
    record_property("tracks", str((left, middle, right)))
    assert middle < min(left, right) / 3
    assert "density" in str(nrrd.read_header(str(tmp_path / "map.nrrd")))
    saved = tomllib.loads((tmp_path / "saved.toml").read_text())
    assert (saved["ensemble"], saved["ulm_scale"], saved["ulm_link_distance"]) == (192, 6, 0.308)

    points = np.genfromtxt(tmp_path / "tracks.csv", delimiter=",", names=True)
    assert points.dtype.names == ("frame", "time_s", "track", "x_mm", "y_mm", "z_mm", "level_db")
    tracks = [points[points["track"] == track] for track in range(int(points["track"].max()) + 1)]
    straight = [track for track in tracks if len(track) > 30]
    assert len(straight) >= 10
    for track in straight:
        speed = np.polyfit(track["time_s"], track["z_mm"], 1)[0]
        assert speed == pytest.approx(40 if track["x_mm"].mean() < -2.8 else 60, rel=0.03)


def test_the_window_builds_a_live_map_and_starts_it_again(binary, server_name, tmp_path, moving):
    def lit(screen):
        return (screen[80:640, 460:1150, 0] > 150).sum()

    recording = moving[1]
    with x_server(tmp_path) as environment, open_window(binary, ["serve"], environment, tmp_path) as window:
        window.at_rest()
        with glbeam.live.connect() as link:
            link.describe(recording)
            link.set(**BARE, **plane_grid(0.5), ensemble=12)
            counts = []
            for frames in (recording[:12], recording[12:]):
                link.push(frames)
                link.read()
                counts.append(lit(window.at_rest()))
            assert 100 < 2 * counts[0] < counts[1]
            window.click(BEAMFORMING_FOLD)
            window.at_rest()
            window.click(START_AGAIN)
            assert lit(window.at_rest()) == 0
            window.quit()
