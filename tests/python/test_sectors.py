"""Sectors from the command line: their automatic parts, pictures, measurements and files."""

import csv
import json
import tomllib

import must_scenes
import numpy as np
import pytest
import pyuff_ustb
import scipy.io
from PIL import Image
from scipy import ndimage

BACKGROUND = (17, 19, 24)
SMALL = ["--azimuth=-20:35:23", "--distance=20:50:61", "--apex-x=1", "--apex-z=-4"]
VOLUME = ["--demo=matrix", "--transmits=1", "--azimuth=-20:25:7", "--elevation=-10:30:5", "--distance=4:9:11"]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """scene(name) is a file of PyMUST's wires, and their (x, z) in mm."""
    folder = tmp_path_factory.mktemp("wires")

    def write(name):
        rf, param, targets = must_scenes.simulate(name)
        scipy.io.savemat(folder / f"{name}.mat", {"RF": rf, "param": must_scenes.fields(param)})
        return folder / f"{name}.mat", np.array(targets, float)

    return write


def info(cli, *arguments):
    return json.loads(cli("info", *arguments, "--json").stdout)


def points_of(settings):
    """In mm, with shape (distance, elevation, azimuth, 3)."""
    axes = (np.linspace(*settings[name].values()) for name in ("distance", "elevation", "azimuth"))
    distance, elevation, azimuth = np.meshgrid(*axes, indexing="ij")
    a, e = np.radians(azimuth), np.radians(elevation)
    direction = np.stack([np.sin(a) * np.cos(e), np.sin(e), np.cos(a) * np.cos(e)], -1)
    return distance[..., None] * direction + [settings[f"apex_{axis}"] for axis in "xyz"]


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


def is_background(picture):
    return (picture == BACKGROUND).all(-1)


def table(path):
    with open(path) as file:
        return [{key: float(text or "nan") for key, text in row.items()} for row in csv.DictReader(file)]


def nearest(rows, x, z):
    return min(rows, key=lambda row: np.hypot(row["x_mm"] - x, row["z_mm"] - z))


@pytest.mark.parametrize("name", ["convex", "phased"])
def test_one_option_gives_a_sector_whose_wires_are_drawn_and_measured_in_place(cli, scene, tmp_path, name):
    file, wires = scene(name)
    cli("capture", file, "--sector", "-o", tmp_path / "a.png", "--targets", tmp_path / "a.csv")
    settings = info(cli, file, "--sector")["settings"]
    param = must_scenes.simulate(name)[1]
    if name == "convex":
        # PyMUST's origin is the middle of the chord between the outer elements.
        half_angle = (param.Nelements - 1) * np.arcsin(param.pitch / 2 / param.radius)
        assert settings["apex_z"] == pytest.approx(-1e3 * param.radius * np.cos(half_angle), abs=0.002)
        assert settings["azimuth"]["last"] == pytest.approx(np.degrees(half_angle), abs=1)
    else:
        assert settings["apex_z"] == 0
        assert settings["azimuth"]["first"] + settings["azimuth"]["last"] == pytest.approx(20, abs=3)

    picture = pixels(tmp_path / "a.png")
    assert is_background(picture)[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    points = points_of(settings)[..., [0, 2]].reshape(-1, 2)
    low, high = points.min(0), points.max(0)
    scale = (picture.shape[1::-1] / (high - low)).min()
    for wire in wires:
        row = nearest(table(tmp_path / "a.csv"), *wire)
        assert np.hypot(row["x_mm"] - wire[0], row["z_mm"] - wire[1]) < 0.1
        column, line = ((wire - low) * scale).astype(int)
        reach = int(3 * scale)
        near = picture[line - reach : line + reach + 1, column - reach : column + reach + 1, 0]
        middle = np.array(ndimage.center_of_mass(near >= near.max() - 10))
        assert np.hypot(*(middle - reach)) / scale < 0.15


def test_a_sector_measures_what_a_fine_box_does(cli, scene, tmp_path):
    file, _ = scene("convex")
    cli("capture", file, "--sector", "--interpolation=cubic", "--targets", tmp_path / "sector.csv")
    box = ["--x=-3:3:241", "--z=33:37:201", "--interpolation=cubic"]
    cli("capture", file, *box, "--targets", tmp_path / "box.csv")
    found, expected = (nearest(table(tmp_path / f"{name}.csv"), 0, 35) for name in ("sector", "box"))
    assert found["level_db"] == pytest.approx(expected["level_db"], abs=0.1)
    for key in ("x_mm", "z_mm", "width_x_mm", "width_z_mm"):
        assert found[key] == pytest.approx(expected[key], abs=0.02), key


@pytest.mark.parametrize("name", ["convex", "phased", "linear"])
def test_only_the_picture_of_a_convex_or_phased_probe_is_cropped(cli, scene, tmp_path, name):
    file, wires = scene(name)
    for stem, options in {"a": [], "b": ["--no-crop-to-sector"]}.items():
        outputs = ["-o", f"{stem}.png", "-o", f"{stem}.npy", "--targets", f"{stem}.csv"]
        cli("capture", file, *options, *outputs, "--save-settings", f"{stem}.toml", cwd=tmp_path)
    for extension in ("npy", "csv"):
        assert (tmp_path / f"a.{extension}").read_bytes() == (tmp_path / f"b.{extension}").read_bytes()
    cropped, whole = pixels(tmp_path / "a.png"), pixels(tmp_path / "b.png")
    outside = is_background(cropped)
    assert not is_background(whole).any()
    assert 0.2 < outside.mean() < 0.7 if name != "linear" else not outside.any()
    inside = ndimage.binary_erosion(~outside, iterations=2)
    assert (cropped[inside] == whole[inside]).all()
    box = info(cli, file)["settings"]
    for wire in wires:
        x, z = (
            (at - box[a]["first"]) / (box[a]["last"] - box[a]["first"])
            for a, at in zip("xz", wire, strict=True)
        )
        assert inside[int(z * len(inside)), int(x * inside.shape[1])]

    cli("capture", file, "--settings=a.toml", "--precision=full", "-o", "again.png", cwd=tmp_path)
    assert (pixels(tmp_path / "again.png") == cropped).all()


def test_a_box_that_was_asked_for_is_drawn_whole(cli, scene, tmp_path):
    cli("capture", scene("phased")[0], "--x=-30:30:31", "--z=5:40:31", "-o", tmp_path / "a.png")
    assert not is_background(pixels(tmp_path / "a.png")).any()


@pytest.mark.parametrize(
    "source", [["--demo=diverging", "--transmits=1"], VOLUME[:2]], ids=["plane", "volume"]
)
def test_saved_settings_hold_the_whole_sector_and_give_it_again(cli, tmp_path, source):
    few = "--distance=5:9:9"
    cli("capture", *source, few, "-o", "a.npy", "--save-settings=a.toml", cwd=tmp_path)
    saved = tomllib.loads((tmp_path / "a.toml").read_text())
    assert {"azimuth", "elevation", "distance", "apex_x", "apex_y", "apex_z"} <= saved.keys()
    assert (np.load(tmp_path / "a.npy").shape[2] > 1) == (source == VOLUME[:2])
    again = cli("capture", *source, "--settings=a.toml", "--compare=a.npy", cwd=tmp_path)
    assert "exactly" in again.stdout


@pytest.mark.parametrize("volume", [False, True], ids=["plane", "volume"])
def test_files_hold_a_sector_with_its_geometry(cli, scene, tmp_path, volume):
    source = VOLUME if volume else [scene("phased")[0], *SMALL]
    cli("capture", *source, "-o", "a.npy", "-o", "a.mat", "-o", "a.uff", cwd=tmp_path)
    described = info(cli, *source)
    points = points_of(described["settings"])
    values = np.load(tmp_path / "a.npy")
    assert list(values.shape) == described["images"]["shape"] == [1, *points.shape[:3]]
    assert "origin_mm" not in described["images"]

    # A box of one voxel, at the place of the sector's brightest.
    peak = np.unravel_index(np.abs(values[0]).argmax(), points.shape[:3])
    place = [f"--{axis}={at:.9f}" for axis, at in zip("xyz", points[peak], strict=True)]
    cli("capture", *source[: 2 if volume else 1], *place, "-o", tmp_path / "one.npy")
    assert np.load(tmp_path / "one.npy").item() == pytest.approx(values[0][peak], rel=1e-3)

    mat = scipy.io.loadmat(tmp_path / "a.mat")
    assert np.array_equal(mat["data"], values.transpose(1, 3, 2, 0))
    assert not {"x", "z", "origin", "x_step"} & mat.keys()
    for name, unit in {"azimuth": np.pi / 180, "elevation": np.pi / 180, "distance": 1e-3}.items():
        assert mat[name][0] == pytest.approx(np.linspace(*described["settings"][name].values()) * unit)
    assert mat["apex"][0] * 1e3 == pytest.approx(described["images"]["apex_mm"])

    uff = pyuff_ustb.Uff(str(tmp_path / "a.uff")).read("beamformed_data")
    scan = uff.scan
    assert np.array_equal(uff.data.ravel(), values[0].transpose(1, 2, 0).ravel())
    listed = np.stack([scan.x, scan.y, scan.z], -1).reshape(-1, 3) * 1e3
    assert listed == pytest.approx(points.transpose(1, 2, 0, 3).reshape(-1, 3), abs=1e-4)
    assert isinstance(scan, pyuff_ustb.SectorScan) != volume
    if not volume:
        rebuilt = pyuff_ustb.SectorScan(
            azimuth_axis=scan.azimuth_axis, depth_axis=scan.depth_axis, origin=scan.origin
        )
        assert rebuilt.x * 1e3 == pytest.approx(points[..., 0].ravel())
        assert rebuilt.z * 1e3 == pytest.approx(points[..., 2].ravel())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--sector", "--z=5:9:9"], "z cannot go with sector"),
        (["--apex-z=-3", "--basis=1,0,0,0,1,0,0,0,1"], "basis cannot go with apex_z"),
        (["--no-sector", "--azimuth=-9:9:9"], "azimuth is part of a sector"),
        (["--azimuth=0:200:9"], "azimuth must lie from -180 to 180"),
        (["--distance=-5:9:9"], "distance cannot be negative"),
        (["--apex-z=500"], "beyond what was recorded"),
        (["--distance=20"], "one distance is curved"),
        ([*SMALL, "--elevation=5"], "one elevation other than 0"),
        ([*SMALL, "-o", "a.nrrd"], "not a sector"),
        ([*SMALL, "--algorithm=factorized"], "not those of a box"),
    ],
)
def test_what_cannot_work_is_refused_by_name(refusal, scene, tmp_path, options, words):
    assert words in refusal("capture", scene("phased")[0], *options, "-o", "a.png", cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_arc_is_written_with_its_settings_although_it_cannot_be_drawn(cli, scene, tmp_path):
    arc = ["--azimuth=-30:30:7", "--distance=31"]
    cli("capture", scene("phased")[0], *arc, "-o", "a.npy", "--save-settings=a.toml", cwd=tmp_path)
    assert np.load(tmp_path / "a.npy").shape == (1, 1, 1, 7)
