"""What glbeam writes, read back with each format's own package."""

import csv

import nrrd
import numpy as np
import pytest
import pyuff_ustb
import scipy.io
import scipy.signal
from PIL import Image

EXTENSIONS = ("npy", "mat", "uff", "nrrd", "png")

# Odd and unequal lengths, so that swapped axes and missing padding show. In mm.
CASES = {
    "plane": (["--demo=plane-wave", "--transmits=1"], 1, (-5, 4, 19), (0, 0, 1), (12, 26, 35)),
    "volumes": (["--demo=hercules"], 3, (-3, 2, 7), (-1, 2, 5), (4, 11, 11)),
}


class Written:
    def __init__(self, cli, folder, source, frames, *axes):
        self.folder = folder
        self.frames = frames
        self.x, self.y, self.z = (np.linspace(*axis) * 1e-3 for axis in axes)
        self.options = [*source, f"--frames=0:{frames}"]
        self.options += ["--{}={}:{}:{}".format(name, *axis) for name, axis in zip("xyz", axes, strict=True)]
        cli("capture", *self.options, *(f"--output={folder / 'image'}.{each}" for each in EXTENSIONS))
        self.values = np.load(folder / "image.npy")


@pytest.fixture(scope="module", params=CASES)
def written(request, cli, tmp_path_factory):
    return Written(cli, tmp_path_factory.mktemp(request.param), *CASES[request.param])


def test_npy_is_frame_z_y_x(written):
    assert written.values.shape == (written.frames, len(written.z), len(written.y), len(written.x))
    assert written.values.dtype == np.complex64
    assert np.abs(written.values).max() > 0


def test_mat_has_the_values_and_their_axes(written):
    mat = scipy.io.loadmat(written.folder / "image.mat")
    np.testing.assert_array_equal(mat["data"], written.values.transpose(1, 3, 2, 0), strict=True)
    for name in "xyz":
        np.testing.assert_allclose(mat[name][0], getattr(written, name), atol=1e-15)
    np.testing.assert_allclose(
        mat["origin"][0] + mat["x_step"][0], [written.x[1], written.y[0], written.z[0]]
    )
    assert (mat["quantity"][0], mat["format_version"].item()) == ("echo", 1)


def test_uff_places_every_pixel(written):
    image = pyuff_ustb.Uff(str(written.folder / "image.uff")).read("beamformed_data")
    assert isinstance(image.scan, pyuff_ustb.LinearScan)
    np.testing.assert_allclose(image.scan.x_axis.ravel(), written.x, atol=1e-15)
    np.testing.assert_allclose(image.scan.z_axis.ravel(), written.z, atol=1e-15)
    for name, expected in zip(
        "yxz", np.meshgrid(written.y, written.x, written.z, indexing="ij"), strict=True
    ):
        np.testing.assert_allclose(getattr(image.scan, name).ravel(), expected.ravel(), atol=1e-8)
    expected = written.values.transpose(0, 2, 3, 1).reshape(written.frames, 1, 1, -1)
    np.testing.assert_array_equal(image.data, expected)


def test_nrrd_has_the_envelope_with_spacing_and_origin_in_mm(written):
    envelope, header = nrrd.read(str(written.folder / "image.nrrd"), index_order="C")
    assert envelope.ndim == (3 if written.frames == 1 else 4)
    np.testing.assert_allclose(envelope.reshape(written.values.shape), np.abs(written.values), rtol=1e-6)
    axes = (written.x * 1e3, written.y * 1e3, written.z * 1e3)
    np.testing.assert_allclose(header["space origin"], [axis[0] for axis in axes])
    steps = [axis[1] - axis[0] if len(axis) > 1 else 14 / 34 for axis in axes]
    np.testing.assert_allclose(header["space directions"][:3], np.diag(steps))


def test_velocity_is_real_in_every_format(cli, tmp_path):
    options = ["--demo=flow", "--mode=velocity", "--x=-4:4:9", "--z=8:16:11"]
    cli("capture", *options, *(f"--output={tmp_path / 'v'}.{each}" for each in ("npy", "mat", "uff", "nrrd")))
    velocity = np.load(tmp_path / "v.npy")
    assert (velocity.dtype, velocity.shape) == (np.float32, (1, 11, 1, 9))
    assert np.ptp(velocity) > 0
    mat = scipy.io.loadmat(tmp_path / "v.mat")
    assert mat["quantity"][0] == "velocity"
    np.testing.assert_array_equal(mat["data"], velocity.transpose(1, 3, 2, 0), strict=True)
    uff = pyuff_ustb.Uff(str(tmp_path / "v.uff")).read("beamformed_data")
    np.testing.assert_array_equal(uff.data.ravel(), velocity.T.ravel(), strict=True)
    np.testing.assert_array_equal(nrrd.read(str(tmp_path / "v.nrrd"), index_order="C")[0], velocity[0])


def test_the_same_input_gives_the_same_bytes(cli, written, tmp_path):
    cli("capture", *written.options, *(f"--output={tmp_path / 'image'}.{each}" for each in EXTENSIONS))
    for file in written.folder.iterdir():
        assert (tmp_path / file.name).read_bytes() == file.read_bytes(), file.name


def test_png_and_targets_show_the_brightest_target_in_its_place(cli, capture, tmp_path):
    options = ["--demo=plane-wave", "--x=-8:8:161", "--z=8:24:321"]
    x, _, z = capture(*options).peak()
    plain = ["--width=400", "--height=400", "--gain=-20", "--dynamic-range=60"]
    cli("capture", *options, *plain, "-o", tmp_path / "a.PNG", "--targets", tmp_path / "a.csv")

    grey = np.asarray(Image.open(tmp_path / "a.PNG").convert("L"))
    row, column = round((z - 8) * 25), round((x + 8) * 25)
    assert grey.shape == (400, 400)
    assert grey[row - 2 : row + 3, column - 2 : column + 3].max() >= grey.max() - 2 > 2 * np.median(grey)

    with (tmp_path / "a.csv").open() as table:
        first = next(csv.DictReader(table))
    assert (float(first["x_mm"]), float(first["z_mm"])) == pytest.approx((x, z), abs=0.1)


def test_a_series_of_pictures_shares_one_white_level(cli, tmp_path):
    options = ["--demo=plane-wave", "--transmits=1", "--x=-4:4:21", "--z=15:25:33"]
    cli("capture", *options, "--frames=0:4", "-o", tmp_path / "a.png", "--save-settings", tmp_path / "a.toml")
    cli("capture", *options, "--frames=3:4", "-o", tmp_path / "b.png", "--settings", tmp_path / "a.toml")
    last, alone = (np.asarray(Image.open(tmp_path / name), int) for name in ("a_0003.png", "b.png"))
    assert np.abs(last - alone).mean() < 0.1


@pytest.mark.parametrize("view", ["slice", "planes", "mip", "volume"])
def test_each_view_is_drawn_at_the_size_asked(cli, tmp_path, view):
    volume = ["--demo=hercules", "--x=-3:3:12", "--y=-3:3:12", "--z=4:11:24"]
    cli("capture", *volume, f"--view={view}", "--width=160", "--height=120", "-o", tmp_path / "a.png")
    grey = np.asarray(Image.open(tmp_path / "a.png").convert("L"))
    assert grey.shape == (120, 160)
    assert len(np.unique(grey)) > 20


def relative_error_db(image, reference):
    return 20 * np.log10(np.linalg.norm(image - reference) / np.linalg.norm(reference) + 1e-30)


@pytest.mark.parametrize(
    ("demo", "extension"),
    [
        ("plane-wave", "uff"),
        ("forces", "uff"),
        ("hercules", "uff"),
        ("convex", "uff"),
        ("forces", "bp"),
        ("hercules", "bp"),
    ],
)
def test_simulated_channel_data_gives_the_demo_s_image(cli, capture, tmp_path, demo, extension):
    file = tmp_path / f"data.{extension}"
    cli("simulate", "--demo", demo, "--frames=1:3", "-o", file)
    same = [
        "--x=-4:4:17",
        "--z=6:22:41",
        "--y=0",
        "--f-number=1",
        "--no-transmit-apodization",
        "--precision=full",
    ]
    same += ["--decimation=1"]
    expected = capture("--demo", demo, "--frames=1:3", *same).values
    assert relative_error_db(capture(file, *same).values, expected) < -50


def test_pyuff_reads_channel_data_that_focuses_by_ustb_s_delays(cli, capture, tmp_path):
    cli("simulate", "--demo=plane-wave", "-o", tmp_path / "data.uff")
    data = pyuff_ustb.Uff(str(tmp_path / "data.uff")).read("channel_data")
    image = capture("--demo=plane-wave", "--x=-8:8:161", "--z=8:24:321")
    x, _, z = np.array(image.peak()) * 1e-3

    traces = scipy.signal.hilbert(data.data[..., 0], axis=0)
    times = data.initial_time + np.arange(len(traces)) / data.sampling_frequency
    baseband = traces * np.exp(-2j * np.pi * data.pulse.center_frequency * times)[:, None, None]
    xs, zs = np.meshgrid(x + np.arange(-10, 11) * 1e-4, z + np.arange(-10, 11) * 5e-5)
    total = np.zeros(xs.shape, complex)
    elements = data.probe.geometry[0]
    for event, wave in enumerate(data.sequence):
        assert wave.wavefront == pyuff_ustb.Wavefront.plane
        path = xs * np.sin(wave.source.azimuth) + zs * np.cos(wave.source.azimuth)
        delay = wave.delay
        for channel, element in enumerate(elements):
            tau = (path + np.hypot(xs - element, zs)) / data.sound_speed - delay
            rotation = np.exp(2j * np.pi * data.pulse.center_frequency * tau)
            total += np.interp(tau, times, baseband[:, channel, event]) * rotation
    row, column = np.unravel_index(np.abs(total).argmax(), total.shape)
    assert abs(row - 10) <= 1
    assert abs(column - 10) <= 1


def test_a_format_that_cannot_hold_a_demo_says_so(refusal, tmp_path):
    assert ".bp cannot describe" in refusal(
        "simulate", "--demo=convex", "-o", tmp_path / "a.uff", "-o", tmp_path / "a.bp"
    )
    assert "UFF cannot describe" in refusal("simulate", "--demo=tpw", "-o", tmp_path / "a.uff")
    assert list(tmp_path.iterdir()) == []
