"""Vectors, XDoppler and the plots over time, against flow that is known."""

import echoes as e
import glbeam
import glbeam.dask
import nrrd
import numpy as np
import pytest
import scipy.io
import scipy.signal
from described import describe, difference_db
from desktop import open_window, x_server
from PIL import Image

RATE = 2000
NYQUIST = e.C * RATE / (4 * e.FC)
VESSEL = ["--demo=flow", "--x=-4:4:41", "--z=8:16:41"]
VESSEL_GRID = {"x": (-0.004, 0.004, 41), "z": (0.008, 0.016, 41)}
ON_AXIS = np.array([0.6, 0, -0.8]) * 0.0625
SAVE = (450, 541)  # In the panel Over time, at 1280 x 720.


def moving(waves, elements, velocity, *, box, count=300, frames=12, axes=0.0, samples=420, seed=4):
    """IQ frames of random scatterers that all move alike."""
    start = np.random.default_rng(seed).uniform(*np.array(box) * 1e-3, (count, 3))
    times = e.clock(6e-6, samples // 2, e.FS / 2)
    traces = [
        e.analytic(waves, elements, times, start + np.multiply(velocity, n / RATE), axes)
        for n in range(frames)
    ]
    return np.complex64(traces * np.exp(-2j * np.pi * e.FC * times))


def recording_of(frames, waves, elements):
    timing = {"sampling_frequency": e.FS / 2, "demodulation_frequency": e.FC, "start_time": 6e-6}
    delays = [wave(elements) for wave in waves]
    return glbeam.from_arrays(
        frames,
        elements=elements,
        delays=delays,
        center_frequency=e.FC,
        sound_speed=e.C,
        frame_rate=RATE,
        **timing,
    )


def test_the_measured_disc_turns_in_both_components(capture, sample):
    found = capture(sample("PWI_disk.mat"), "--mode=vector", "--x=-8:6.4:25", "--z=15.4:29.8:25")
    x, z = np.meshgrid((found.x + 0.8) * 1e-3, (found.z - 22.6) * 1e-3)
    inside = np.hypot(x, z) < 7e-3
    vx, vy, vz = found.values[0, :, 0][inside].T
    assert np.polyfit(x[inside], vz, 1)[0] == pytest.approx(61.6, rel=0.1)
    assert np.polyfit(z[inside], vx, 1)[0] == pytest.approx(-61.6, rel=0.1)
    assert not vy.any()


@pytest.mark.parametrize(
    ("angles", "count", "velocity"),
    [
        ([0], 48, (0.4, 0, 0.3)),
        ([-10, 0, 10], 48, (0.8, 0, 0)),
        ([-10, 0, 10], 48, (0.3, 0, 1.5)),
        ([0], 48, (-0.3, 0, -1.3)),
    ],
    ids=["one wave", "across", "aliased", "aliased with one wave"],
)
def test_a_uniform_flow_gives_its_vector(angles, count, velocity):
    velocity, waves, elements = (
        np.array(velocity) * NYQUIST,
        [e.plane(angle) for angle in angles],
        e.line(count),
    )
    frames = moving(waves, elements, velocity, box=[(-3, 0, 7.5), (3, 0, 14.5)], frames=8)
    recording = recording_of(frames, waves, elements)
    grid = {"x": (-1e-3, 1e-3, 15), "z": (10e-3, 12e-3, 15)}
    vectors = glbeam.Beamformer(recording, **grid, mode="vector", clutter_filter="none")(recording)
    assert vectors.shape == (1, 15, 1, 15, 3)
    errors = np.linalg.norm(vectors - velocity, axis=-1) / np.linalg.norm(velocity)
    assert np.percentile(errors, 90) < 0.1


def mean_vector(elements, velocity, grid, **scene):
    """Over six lots of scatterers: a small aperture sees too few speckles in one."""
    waves = [e.plane(0)]
    frames = [moving(waves, elements, velocity, frames=3, seed=seed, **scene) for seed in range(6)]
    recording = recording_of(np.concatenate(frames), waves, elements)
    beamformer = glbeam.Beamformer(recording, **grid, mode="vector", clutter_filter="none", ensemble=3)
    return beamformer(recording).mean((0, 1, 2, 3)), beamformer, recording


def test_a_small_probe_gives_the_vector_on_average():
    velocity, grid = np.array([0.5, 0, -0.4]) * NYQUIST, {"x": (-1e-3, 1e-3, 15), "z": (10e-3, 12e-3, 15)}
    found, *_ = mean_vector(e.line(16), velocity, grid, box=[(-4, 0, 8.5), (4, 0, 13.5)])
    np.testing.assert_allclose(found, velocity, rtol=0.1)


def test_dead_channels_leave_a_uniform_flow_right_and_are_noted():
    velocity, waves, elements = np.array([0.4, 0, -0.5]) * NYQUIST, [e.plane(-10), e.plane(10)], e.line(64)
    frames = moving(waves, elements, velocity, box=[(-3, 0, 7.5), (3, 0, 14.5)], frames=4)
    recording = recording_of(frames, waves, elements)
    options = {"x": (-1e-3, 1e-3, 15), "z": (10e-3, 12e-3, 15), "mode": "vector", "clutter_filter": "none"}
    with pytest.warns(RuntimeWarning, match="biases its lateral velocity"):
        vectors = glbeam.Beamformer(recording, **options, dead_channels=range(20, 32))(recording)
    np.testing.assert_allclose(vectors.mean((0, 1, 2, 3)), velocity, rtol=0.05)


def test_a_matrix_probe_gives_three_components_in_a_sector():
    velocity = np.array([0.4, -0.5, 0.3]) * NYQUIST
    sector = {"azimuth": (-0.06, 0.06, 5), "elevation": (-0.06, 0.06, 5), "distance": (7.5e-3, 8.5e-3, 7)}
    scene = {"box": [(-3, -3, 6.5), (3, 3, 9.5)], "count": 200, "samples": 200}
    found, beamformer, recording = mean_vector(
        e.matrix(12, 12, 0.3e-3), velocity, sector | {"apex_z": 0}, **scene
    )
    np.testing.assert_allclose(found, velocity, rtol=0.1)
    assert beamformer.draw(recording, view="mip", axes=False).pixels[..., :3].std(2).max() > 40


def test_vectors_under_tissue_are_drawn_and_written(cli, refusal, tmp_path):
    outputs = [f"--output=a.{kind}" for kind in ("npy", "mat", "nrrd", "png")]
    options = [*VESSEL, "--frames=0:48", "--mode=vector"]
    cli("capture", *options, *outputs, cwd=tmp_path)
    vectors = np.load(tmp_path / "a.npy")
    assert vectors.shape == (1, 41, 1, 41, 3)
    along = np.array([vectors[0, 20 - 4 * step, 0, 20 + 3 * step] for step in range(-3, 4)])
    # The looks' wide beams blur the parabola, which lowers its peak and leaves the direction.
    speed, peak = np.linalg.norm(along.mean(0)), np.linalg.norm(ON_AXIS)
    assert 0.85 * peak < speed < peak
    assert np.degrees(np.arccos(along.mean(0) @ ON_AXIS / (speed * peak))) < 3
    np.testing.assert_array_equal(
        scipy.io.loadmat(tmp_path / "a.mat")["data"], vectors.transpose(1, 3, 2, 0, 4)
    )
    np.testing.assert_array_equal(nrrd.read(str(tmp_path / "a.nrrd"), index_order="C")[0], vectors[0])
    assert "matches" in cli("capture", *options, "--compare=a.npy", cwd=tmp_path).stdout
    assert "no axis for a vector" in refusal("capture", *options, "-o", tmp_path / "a.uff")

    # The arrows are the only colour, and lie along the vessel.
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int)[:, :-130]
    rows, columns = np.nonzero(np.ptp(pixels, axis=2) > 60)
    assert len(rows) > 2000
    assert np.corrcoef(rows, columns)[0, 1] < -0.6


def test_vectors_come_from_dask_and_from_a_stream():
    recording = glbeam.demo("flow")
    keywords = {"x": (-1e-3, 1e-3, 9), "z": (11e-3, 13e-3, 9), "mode": "vector", "ensemble": 12}
    expected = glbeam.Beamformer(recording, **keywords)(recording[:24])
    lazy = glbeam.dask.beamform(recording, chunk_frames=1, frames=range(24), **keywords)
    np.testing.assert_array_equal(lazy.compute(), expected)
    with glbeam.live.start() as link:
        link.describe(recording)
        link.set(**keywords)
        link.push(recording[:24])
        np.testing.assert_array_equal(link.read(), expected)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mode=vector", "--beamformer=cf"], "set beamformer to das"),
        (["--mode=vector", "--algorithm=factorized"], "needs parts of the aperture"),
        (["--mode=vector", "--clutter-block=16"], "clutter_block cannot go with"),
        (["--mode=vector", "--x=0"], "need a plane or a volume"),
        (["--mode=xdoppler"], "needs a row-column probe"),
        (["--spectrum=a.csv"], "--spectrum needs --region"),
        (["--region=0,0,12,1"], "--region goes with"),
        (["--spectrum=a.txt", "--region=0,0,12,1"], "must end in .csv, .png or .svg"),
        (["--spectrum=a.csv", "--region=0,12,1"], "must be X,Y,Z,R"),
        (["--spectrum=a.csv", "--region=0,0,12,1", "--spectrum-angle=90"], "under 89 degrees"),
        (["--spectrum=a.csv", "--region=0,0,12,1", "--frames=0:5"], "needs 8 frames or more"),
        (["--spectrum=a.csv", "--region=0,0,12,1,0,1"], "a circle, and not a rectangle"),
        (["--time-course=a.csv", "--region=0,0,40,1"], "holds no voxel"),
        (["--m-mode=a.csv", "--line=0,0,9,0,0,9"], "two different ends"),
    ],
)
def test_what_cannot_work_is_refused(refusal, tmp_path, options, cause):
    assert cause in refusal("capture", *VESSEL, "--frames=0:8", *options, "-o", "a.png", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_xdoppler_takes_the_cross_out_of_a_moving_scatterer(tmp_path):
    columns, rows, angles = e.line(24), e.line(24, along=e.Y), [0]
    place = {"box": [(0.4, -0.6, 8), (0.4, -0.6, 8)], "count": 1, "frames": 8, "samples": 260}
    velocity = (0, 0, 0.1 * NYQUIST)
    halves = [
        moving([e.plane(0, angle) for angle in angles], columns, velocity, axes=e.Y, **place),
        moving([e.plane(angle) for angle in angles], rows, velocity, axes=e.X, **place),
    ]
    timing = {"sampling_frequency_mhz": 10, "demodulation_frequency_mhz": 5, "start_time_us": 6}
    transmit = {"type": "xdoppler", "angles_deg": angles * 2, "time_zero": "origin"}
    probe = {"type": "row-column", "pitch_mm": 0.3}
    recording = glbeam.load(
        describe(tmp_path, np.concatenate(halves, 1), transmit, timing=timing, probe=probe)
    )
    grid = {"x": (-2.4e-3, 2.4e-3, 25), "y": (-2.4e-3, 2.4e-3, 25), "z": (7.6e-3, 8.4e-3, 9)}
    halves = [glbeam.Beamformer(recording, **grid, transmit_list=[event])(recording) for event in range(2)]
    found = glbeam.Beamformer(recording, **grid, mode="xdoppler", clutter_filter="none")(recording)
    assert difference_db(found[0], abs(np.mean(halves[0] * halves[1].conj(), 0))) < -70
    lobes = {}
    for mode in ("power", "xdoppler"):
        image = glbeam.Beamformer(recording, **grid, mode=mode, clutter_filter="none")(recording)[0].max(0)
        assert np.unravel_index(image.argmax(), image.shape) == (9, 14)
        far = np.hypot(*np.ogrid[-9:16, -14:11]) > 5
        lobes[mode] = 10 * np.log10(image[far].max() / image.max())
    assert lobes["xdoppler"] < lobes["power"] - 3


def test_the_spectrum_is_scipys_and_shows_the_flow(cli, tmp_path):
    recording, centre = glbeam.demo("flow"), (0, 0, 0.012)
    series = glbeam.Beamformer(recording, x=0, z=0.012)(recording).ravel()
    beamformer = glbeam.Beamformer(recording, clutter_filter="none")
    plain = beamformer.spectrum(recording, (centre, 1e-5), frames=32)
    frequencies, times, expected = scipy.signal.spectrogram(
        series, 1000, "hann", 32, 24, detrend=False, return_onesided=False
    )
    np.testing.assert_allclose(plain.times, times)
    np.testing.assert_allclose(plain.rows, np.fft.fftshift(frequencies) * 1540 / (2 * 5e6))
    assert difference_db(10 ** (plain.values / 20), np.sqrt(np.fft.fftshift(expected, 0).T * 1000 / 32)) < -60

    angle = np.arccos(0.8)
    spectrum = glbeam.Beamformer(recording).spectrum(recording, (centre, 0.4e-3), angle)
    assert np.average(spectrum.rows, weights=(10 ** (spectrum.values / 10)).sum(0)) == pytest.approx(
        0.0625, rel=0.1
    )
    files = [
        "--spectrum=a.csv",
        "--spectrum=a.png",
        "--region=0,0,12,0.4",
        f"--spectrum-angle={np.degrees(angle)}",
    ]
    cli("capture", "--demo=flow", *files, cwd=tmp_path)
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    assert table.dtype.names == ("time_s", "velocity_mm_per_s", "power_db")
    np.testing.assert_allclose(table["power_db"], spectrum.values.ravel(), atol=0.01)
    spectrum.save(tmp_path / "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    brightness = np.asarray(Image.open(tmp_path / "a.png").convert("L"))[30:370, 200:800].mean(1)
    assert brightness.argmax() < 80, "flow towards the probe is at the top"


def test_the_m_mode_follows_a_target():
    waves, elements = [e.plane(0)], e.line()
    frames = moving(waves, elements, (0, 0, 0.4), box=[(1, 0, 9), (1, 0, 9)], count=1)
    recording = recording_of(frames, waves, elements)
    for keywords in (
        {},
        {"clutter_filter": "svd", "clutter_cutoff": 0, "x": (0, 2e-3, 11), "z": (8e-3, 12e-3, 81)},
    ):
        plot = glbeam.Beamformer(recording, **keywords).m_mode(recording, (1e-3, 0, 8e-3), (1e-3, 0, 12e-3))
        np.testing.assert_allclose(plot.times, np.arange(12) / RATE)
        np.testing.assert_allclose(plot.rows[plot.values.argmax(1)], 1e-3 + 0.4 * plot.times, atol=6e-5)


def test_velocity_along_a_line_leaves_out_what_the_picture_masks():
    recording = glbeam.demo("flow")
    beamformer = glbeam.Beamformer(recording, **VESSEL_GRID, mode="velocity", ensemble=32)
    plot = beamformer.m_mode(recording[:64], (-3.2e-3, 0, 9.6e-3), (3.2e-3, 0, 14.4e-3))
    off_axis = abs(plot.rows - 4e-3)
    assert np.isnan(plot.values[:, off_axis > 2.6e-3]).all()
    np.testing.assert_allclose(plot.values[:, off_axis < 0.3e-3].mean(1), 0.05, rtol=0.1)


def test_the_time_course_is_the_regions_mean(cli, tmp_path):
    recording, region = glbeam.demo("flow"), ((0, 0, 0.012), 0.55e-3)
    frames = recording[:48] * np.repeat(np.float32([1, 2, 3]), 16)[:, None, None, None]
    beamformer = glbeam.Beamformer(recording, **VESSEL_GRID, mode="power", ensemble=16, clutter_cutoff=3)
    inside = np.linalg.norm(beamformer.positions() - region[0], axis=-1) <= region[1]
    course = beamformer.time_course(frames, region)
    np.testing.assert_allclose(course.values, beamformer(frames)[:, inside].mean(1), rtol=1e-4)
    np.testing.assert_allclose(course.times, [0.0075, 0.0235, 0.0395])

    options = [*VESSEL, "--frames=0:64", "--ensemble=32", "--mode=vector", "--region=0,0,12,0.55"]
    cli("capture", *options, "--time-course=a.csv", "--time-course=a.png", cwd=tmp_path)
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    assert table.dtype.names == ("time_s", "vx_mm_per_s", "vy_mm_per_s", "vz_mm_per_s")
    np.testing.assert_allclose(table["vz_mm_per_s"], ON_AXIS[2] * 1e3, rtol=0.12)
    assert Image.open(tmp_path / "a.png").size == (1000, 450)


def test_the_window_draws_arrows_and_plots_a_gate(binary, cli, tmp_path):
    options = [*VESSEL, "--frames=0:24", "--mode=vector"]
    with x_server(tmp_path) as environment, open_window(binary, options, environment, tmp_path) as window:
        window.copied("ctrl+c", "--mode=vector")
        window.keys("o", "r")
        screen = window.at_rest()
        rows, columns = np.nonzero(np.ptp(screen[60:400, 420:1180].astype(int), axis=2) > 60)
        assert np.corrcoef(rows, columns)[0, 1] < -0.6
        centre = np.array([columns.mean() + 420, rows.mean() + 60])
        window.drag(centre, np.add(centre, [15, 0]))
        window.at_rest()
        (tmp_path / "answer").write_text(f"{tmp_path / 'gate.csv'}\n")
        window.click(SAVE)
        window.wait_for((tmp_path / "gate.csv").exists, "the table")
    table = np.genfromtxt(tmp_path / "gate.csv", delimiter=",", names=True)
    assert table["velocity_mm_per_s"][table["power_db"].argmax()] == pytest.approx(50, rel=0.15)
