"""Images that Python saves, draws and measures, against those of `glbeam capture` and known values."""

import csv
import io

import glbeam
import h5py
import nrrd
import numpy as np
import pytest
import scipy.io
from PIL import Image

GRID = {"x": (-0.008, 0.008, 65), "z": (0.010, 0.030, 121)}
FLAGS = ["--demo=plane-wave", "--transmits=1", "--x=-8:8:65", "--z=10:30:121", "--precision=full"]
FLOW = {"ensemble": 8, "frames": range(8), "x": (-0.003, 0.003, 25), "z": (0.009, 0.015, 31)}
FLOW_FLAGS = ["--demo=flow", "--ensemble=8", "--frames=0:8", "--x=-3:3:25", "--z=9:15:31", "--precision=full"]


def pixels(file):
    return np.asarray(Image.open(file))


@pytest.fixture(scope="module")
def recording():
    return glbeam.demo("plane-wave", transmits=1)


@pytest.fixture(scope="module")
def beamformer(recording):
    return glbeam.Beamformer(recording, frames=range(2), **GRID)


@pytest.fixture(scope="module")
def images(beamformer, recording):
    return beamformer(recording)


TIMES = ("source_frame", "time", "time_s")  # An array does not say which frames it is from.


def contents(file, without=()):
    """All that a file holds, by name."""
    if file.suffix == ".mat":
        found = scipy.io.loadmat(file)
    elif file.suffix == ".nrrd":
        values, header = nrrd.read(str(file))
        found = {**header, "values": values}
    elif file.suffix == ".png":
        found = {**Image.open(file).text, "pixels": pixels(file)}
    elif file.suffix == ".uff":
        with h5py.File(file) as uff:
            names = []
            uff.visit(names.append)
            found = dict(uff.attrs) | {f"{name}@": dict(uff[name].attrs) for name in names}
            found |= {name: uff[name][()] for name in names if isinstance(uff[name], h5py.Dataset)}
    else:
        found = {"bytes": file.read_bytes()}
    return {name: value for name, value in found.items() if name not in without}


@pytest.mark.parametrize("streamed", [False, True])
def test_every_file_is_the_one_that_capture_writes(cli, beamformer, recording, images, tmp_path, streamed):
    ours, theirs = tmp_path / "python", tmp_path / "program"
    ours.mkdir(), theirs.mkdir()
    names = [f"image.{extension}" for extension in ("png", "npy", "mat", "uff", "nrrd")]
    outputs = [*(f"--output={name}" for name in names), "--targets=table.csv", "--save-settings=all.toml"]
    cli("capture", *FLAGS, "--frames=0:2", "--dynamic-range=35", *outputs, cwd=theirs)
    beamformer.save(
        recording if streamed else images,
        *(ours / name for name in names),
        targets=ours / "table.csv",
        settings=ours / "all.toml",
        dynamic_range=35,
    )
    assert {file.name for file in ours.iterdir()} == {file.name for file in theirs.iterdir()}
    assert (ours / "image_0001.png").exists()
    for file in theirs.iterdir():
        if streamed:
            assert (ours / file.name).read_bytes() == file.read_bytes(), file.name
        else:
            np.testing.assert_equal(contents(ours / file.name), contents(file, without=TIMES), file.name)


def test_a_changed_image_is_saved_as_it_is_given(beamformer, images, tmp_path):
    beamformer.save(abs(images[1]).astype(np.float64)[::-1], tmp_path / "a.mat")
    saved = scipy.io.loadmat(tmp_path / "a.mat", squeeze_me=True)
    np.testing.assert_array_equal(saved["data"], abs(images[1, ::-1, 0]))
    np.testing.assert_allclose(saved["z"], beamformer.z)
    assert saved["quantity"] == "amplitude"


def test_a_picture_is_the_program_s_as_an_array_and_for_a_notebook(cli, beamformer, recording, tmp_path):
    flags = ["--axes", "--colormap=sepia", "--width=400", "--pan-down=2", "--zoom=1.5"]
    cli("capture", *FLAGS, *flags, "-o", tmp_path / "a.png")
    image = beamformer(recording[0])
    picture = beamformer.draw(image, axes=True, colormap="sepia", width=400, pan_down=0.002, zoom=1.5)
    np.testing.assert_array_equal(picture, pixels(tmp_path / "a.png"))
    np.testing.assert_array_equal(pixels(io.BytesIO(picture._repr_png_())), picture.pixels)


def test_a_picture_s_settings_draw_another_image_at_its_levels(beamformer, images):
    first = beamformer.draw(images[0])
    weaker = beamformer.draw(images[0] / 10, **first.settings)
    dimmed = beamformer.draw(images[0], gain=-20)
    assert weaker.pixels[..., 0].mean() < first.pixels[..., 0].mean() / 2
    assert np.abs(weaker.pixels.astype(int) - dimmed.pixels).max() <= 1


def test_a_settings_file_s_display_is_drawn(recording, beamformer, images, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1\ncolormap = 'ocean'")
    from_file = glbeam.Beamformer(recording, settings=tmp_path / "a.toml", **GRID)
    np.testing.assert_array_equal(from_file.draw(images[0]), beamformer.draw(images[0], colormap="ocean"))


def test_a_volume_is_drawn_as_the_program_draws_it(cli, tmp_path):
    grid = ["--x=-4:4:17", "--y=-4:4:15", "--z=7:15:21", "--precision=full"]
    cli(
        "capture",
        "--demo=hercules",
        "--transmits=8",
        *grid,
        "--view=mip",
        "--width=96",
        "-o",
        tmp_path / "a.png",
    )
    recording = glbeam.demo("hercules", transmits=8)
    volume = glbeam.Beamformer(recording, x=(-4e-3, 4e-3, 17), y=(-4e-3, 4e-3, 15), z=(7e-3, 15e-3, 21))
    picture = volume.draw(volume(recording[0]), view="mip", width=96)
    np.testing.assert_array_equal(picture, pixels(tmp_path / "a.png"))


@pytest.mark.parametrize("mode", ["power", "velocity"])
def test_doppler_images_keep_their_quantity(cli, tmp_path, mode):
    cli("capture", *FLOW_FLAGS, f"--mode={mode}", "-o", tmp_path / "a.png", "-o", tmp_path / "a.mat")
    recording = glbeam.demo("flow")
    doppler = glbeam.Beamformer(recording, mode=mode, **FLOW)
    image = doppler(recording)
    doppler.save(image, tmp_path / "b.mat")
    np.testing.assert_equal(contents(tmp_path / "b.mat"), contents(tmp_path / "a.mat", without=TIMES))
    picture = doppler.draw(image if mode == "power" else recording)
    np.testing.assert_array_equal(picture, pixels(tmp_path / "a.png"))
    if mode == "velocity":
        with pytest.raises(glbeam.InputError, match="give the recording"):
            doppler.save(image, tmp_path / "b.png")


def test_a_stage_s_output_keeps_its_name(root, recording, tmp_path):
    staged = glbeam.Beamformer(recording, stages=root / "assets/stages/speckle.meta", **GRID)
    staged.save(staged(recording[0]), tmp_path / "a.mat")
    assert scipy.io.loadmat(tmp_path / "a.mat", squeeze_me=True)["quantity"] == "smoothed"


def test_targets_are_the_program_s(cli, beamformer, recording, tmp_path):
    cli("capture", *FLAGS, "--targets", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    targets = beamformer.targets(beamformer(recording[0]))
    for row, target in zip(rows, targets, strict=True):
        lengths = [float(row[f"{kind}{axis}_mm"] or "nan") / 1e3 for kind in ("", "width_") for axis in "xyz"]
        assert [*target.position, *target.widths] == pytest.approx(lengths, abs=1e-7, nan_ok=True)
        assert target.level_db == pytest.approx(float(row["level_db"]), abs=0.01)


def test_a_gaussian_spot_has_its_place_level_and_widths(beamformer):
    centre, sigma = np.array([1.1e-3, 0, 17.3e-3]), np.array([0.9e-3, 1, 0.5e-3])
    spot = 100 * np.exp(-0.5 * (((beamformer.positions() - centre) / sigma) ** 2).sum(-1))
    (target,) = beamformer.targets(spot, count=1)
    assert target.position == pytest.approx(centre, abs=1e-6)
    assert target.level_db == pytest.approx(40, abs=0.01)
    assert target.widths[::2] == pytest.approx(2.3548 * sigma[::2], rel=0.01)
    assert np.isnan(target.widths[1])


def test_contrast_and_gcnr_of_rayleigh_speckle_are_those_of_theory(recording):
    fine = glbeam.Beamformer(recording, x=(-0.008, 0.008, 401), z=(0.010, 0.030, 501))
    speckle = np.random.default_rng(1).normal(size=(*fine.shape, 2)) @ [1, 1j]
    power = 0.1
    image = speckle * np.where(fine.positions()[..., 0] < 0, np.sqrt(power), 1)
    found = fine.contrast(image, ((-0.004, 0, 0.02), 0.003), ((0.004, 0, 0.02), 0.0035))
    assert found.contrast_db == pytest.approx(-10, abs=0.15)
    assert found.gcnr == pytest.approx(power ** (power / (1 - power)) - power ** (1 / (1 - power)), abs=0.02)
    assert found.voxels == pytest.approx(np.pi * (np.array([0.003, 0.0035]) / 4e-5) ** 2, rel=0.01)


def test_a_failed_save_leaves_no_file(beamformer, images, tmp_path):
    with pytest.raises(glbeam.InputError, match=r"must end in one of .*\.nrrd"):
        beamformer.save(images, tmp_path / "a.npy", tmp_path / "a.jpg")
    with pytest.raises(glbeam.InputError, match="pixels wide"):
        beamformer.save(images, tmp_path / "a.npy", tmp_path / "a.png", axes=True, width=16)
    assert list(tmp_path.iterdir()) == []
