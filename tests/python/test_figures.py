"""Figures for a page, and movies."""

import base64
import io
import json
import os
import shutil
import subprocess
import tomllib
import xml.etree.ElementTree as ET

import glbeam
import matplotlib
import nrrd
import numpy as np
import pytest
import scipy.io
from PIL import Image, ImageSequence

GRID = {"x": (-4e-3, 4e-3, 41), "z": (8e-3, 16e-3, 41)}
PLANE = ["--demo=flow", "--x=-4:4:41", "--z=8:16:41"]
PAGE = ["--background=white", "--print-width=85"]
SVG = "{http://www.w3.org/2000/svg}"
MARK = (255, 214, 92)
TITLES = [
    'Zoë\'s "cyst" <b>&amp; $(id) `x` %s {0} C:\\new # λ/2',
    "default",
    "[a,b]",
    "{}",
    "-6 dB",
    "  two  spaces ",
]


def pixels_of(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)


def texts_of(file):
    return [each.text for each in ET.parse(file).iter(SVG + "text")]


@pytest.fixture(scope="module")
def beamformer():
    return glbeam.Beamformer(glbeam.demo("flow"), **GRID)


@pytest.fixture(scope="module")
def spot(beamformer):
    """One spot at x = 1 mm and z = 10 mm, over a floor that is 20 dB down on the left and 30 on the right."""
    x, z = np.meshgrid(beamformer.x, beamformer.z)
    floor = np.where(x < 0, 0.1, 0.1 / np.sqrt(10))
    return np.maximum(np.exp(-((x - 1e-3) ** 2 + (z - 10e-3) ** 2) / 0.3e-3**2), floor)[:, None]


@pytest.mark.parametrize(("dpi", "width"), [(None, 1004), (600, 2008)])
def test_a_figure_has_its_size_on_the_page_and_eight_point_lettering(cli, tmp_path, dpi, width):
    options = [*PAGE, "--title=HHHH", *([f"--dpi={dpi}"] if dpi else [])]
    cli("capture", *PLANE, *options, "-o", "a.png", "-o", "a.svg", cwd=tmp_path)
    picture = Image.open(tmp_path / "a.png")
    assert picture.width == width
    assert picture.width / picture.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.05)
    pixels = pixels_of(tmp_path / "a.png")
    for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]):
        assert (edge == 255).all()
    # The font's capitals are 0.729 of its size, and a title's is 9 points.
    inked = np.flatnonzero((pixels < 128).any((1, 2)))
    capitals = np.flatnonzero(np.diff(inked) > 1)[0] + 1
    assert capitals / picture.info["dpi"][0] * 72 == pytest.approx(9 * 0.729, abs=0.3)

    root = ET.parse(tmp_path / "a.svg").getroot()
    assert root.get("width") == "85.01mm"
    (label,) = (each for each in root.iter(SVG + "text") if each.text == "x (mm)")
    assert float(label.get("font-size")) / width * 85 / 25.4 * 72 == pytest.approx(8, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        ["--distance-marks=-2,0,10,3,0,14", "--region-marks=0,0,12,0.8,3,0,15,2", "--mark-targets=2"],
        ["--view=planes"],
        ["--x=0"],
    ],
    ids=["marks", "camera", "curve"],
)
def test_another_program_draws_the_svg_as_we_draw_the_png(cli, tmp_path, options):
    cli("capture", *PLANE, *PAGE, "--title=A vessel", *options, "-o", "a.png", "-o", "a.svg", cwd=tmp_path)
    ours = Image.open(tmp_path / "a.png").convert("L")
    size = ["-w", str(ours.width), "-h", str(ours.height)]
    drawn = subprocess.run(
        ["rsvg-convert", *size, tmp_path / "a.svg"], check=True, capture_output=True
    ).stdout
    theirs = Image.open(io.BytesIO(drawn)).convert("L")
    # Over squares the size of a letter, since the two round the letters' places differently.
    difference = np.asarray(ours.reduce(32), int) - np.asarray(theirs.reduce(32), int)
    assert np.abs(difference).max() < 20
    assert {"A vessel", "z (mm)"} <= set(texts_of(tmp_path / "a.svg"))


def test_a_small_figure_has_a_scale_on_each_axis(cli, tmp_path):
    cli("capture", *PLANE, "--print-width=55", "-o", "a.svg", cwd=tmp_path)
    texts = texts_of(tmp_path / "a.svg")
    assert texts.index("x (mm)") >= 2
    assert texts.index("z (mm)") - texts.index("x (mm)") > 2


def test_an_svg_has_axes_round_the_plain_picture(beamformer, spot, tmp_path):
    beamformer.save(spot, tmp_path / "a.svg", tmp_path / "a.png")
    view = next(ET.parse(tmp_path / "a.svg").iter(SVG + "image"))
    embedded = base64.b64decode(view.get("{http://www.w3.org/1999/xlink}href").split(",")[1], validate=True)
    np.testing.assert_array_equal(pixels_of(io.BytesIO(embedded)), pixels_of(tmp_path / "a.png"))
    assert {"x (mm)", "z (mm)", "dB", "-50", "12.0"} <= set(texts_of(tmp_path / "a.svg"))


@pytest.mark.parametrize("title", TITLES)
def test_a_title_stays_text_in_every_file(cli, tmp_path, title):
    outputs = ["-o", "a.svg", "-o", "a.mat", "-o", "a.nrrd", "--save-settings=a.toml"]
    cli("capture", *PLANE, "--title", title, *outputs, cwd=tmp_path)
    assert title in texts_of(tmp_path / "a.svg")
    assert tomllib.loads((tmp_path / "a.toml").read_text())["title"] == title
    assert tomllib.loads(scipy.io.loadmat(tmp_path / "a.mat")["settings"][0])["title"] == title
    escaped = nrrd.read_header(str(tmp_path / "a.nrrd"))["settings"]
    assert tomllib.loads(escaped.encode().decode("unicode_escape"))["title"] == title
    assert (
        json.loads(cli("info", *PLANE, "--settings=a.toml", "--json", cwd=tmp_path).stdout)["settings"][
            "title"
        ]
        == title
    )


def test_a_title_is_taken_back_and_python_keeps_it(cli, beamformer, spot, tmp_path):
    (tmp_path / "a.toml").write_text('title = "Old"')
    cli("capture", *PLANE, "--settings=a.toml", "--title=", "-o", "a.svg", cwd=tmp_path)
    assert "Old" not in texts_of(tmp_path / "a.svg")
    picture = beamformer.draw(spot, title="default", print_width=0.05)
    assert picture.settings["title"] == "default"
    np.testing.assert_array_equal(beamformer.draw(spot, **picture.settings), picture)
    assert Image.open(io.BytesIO(picture._repr_png_())).info["dpi"][0] == pytest.approx(300, abs=0.1)
    with pytest.raises(glbeam.InputError, match="title must be a str"):
        beamformer.draw(spot, title=5)


@pytest.mark.parametrize("title", ["word " * 39 + "end", "W" * 120])
@pytest.mark.parametrize("size", [{"print_width": 0.06}, {"print_height": 0.06}, {"axes": False}])
def test_a_long_title_fits(beamformer, spot, title, size):
    pixels = beamformer.draw(spot, title=title, background="white", **size).pixels
    assert (pixels[:20, [0, -1]] == 255).all()
    assert (pixels[:60] < 200).sum() > 500


@pytest.mark.parametrize("title", ["超音波", "אולטרסאונד"])
def test_a_script_that_the_font_cannot_set_needs_svg(cli, refusal, tmp_path, title):
    assert ".svg" in refusal("capture", *PLANE, "--title", title, "-o", "a.png", cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    cli("capture", *PLANE, "--title", title, "-o", "a.svg", cwd=tmp_path)
    assert title in texts_of(tmp_path / "a.svg")


def test_marks_lie_where_they_are_put_and_say_what_they_measure(beamformer, spot, tmp_path):
    marks = {
        "distance_marks": np.array([[(-3, 0, 9), (0, 0, 13)]]) * 1e-3,
        "region_marks": np.array([(-2, 0, 14, 1), (2, 0, 14, 1.5)]) * 1e-3,
        "mark_targets": 1,
    }
    pixels = beamformer.draw(spot, width=800, font_size=20, axes=False, **marks).pixels[..., :3]

    def at(x, z):
        return tuple(pixels[round((z - 8) * 100), round((x + 4) * 100)])

    for x, z in [(-3, 9), (-1.5, 11), (0, 13), (-3, 14), (2, 15.5)]:
        assert at(x, z) == pytest.approx(MARK, abs=50)
    rows, columns = np.nonzero((pixels == (110, 225, 255)).all(2)[195:])
    assert (columns.min(), rows.max() + 195) == pytest.approx((500 - 13.6, 200 + 13.6), abs=1.5)
    beamformer.save(spot, tmp_path / "a.svg", **marks)
    assert {"5.00 mm", "A", "B", "A over B +10.0 dB", "gCNR 1.00"} <= set(texts_of(tmp_path / "a.svg"))
    # Its length is not the one seen.
    beamformer.save(spot, tmp_path / "a.svg", distance_marks=np.array([-3, 0, 9, 0, 4, 9]) * 1e-3)
    assert "5.00 mm" not in texts_of(tmp_path / "a.svg")


def test_one_region_gives_its_mean_and_deviation_and_a_rectangle_its_own_voxels(beamformer, spot, tmp_path):
    # Its 10 columns lie half at -20 dB and half at -30 dB, in 5 rows.
    across = (-0.1e-3, 0, 14e-3), (0.95e-3, 0, 0.5e-3)
    beamformer.save(spot, tmp_path / "a.svg", rectangle_marks=np.ravel(across))
    assert {"Mean -22.6 dB", "Deviation 5.1 dB", "A"} <= set(texts_of(tmp_path / "a.svg"))
    contrast = beamformer.contrast(spot, across, ((2e-3, 0, 14e-3), 1e-3))
    assert (contrast.voxels[0], contrast.contrast_db) == (50, pytest.approx(10 * np.log10(5.5), abs=0.01))

    drawn = beamformer.draw(spot, width=800, font_size=20, axes=False, rectangle_marks=np.ravel(across))
    for x, z in [(-1.05, 14), (0.85, 14.3), (0.5, 13.5), (-1, 14.5)]:
        assert drawn.pixels[round((z - 8) * 100), round((x + 4) * 100), :3] == pytest.approx(MARK, abs=50)


@pytest.mark.parametrize("name", ["viridis", "magma", "inferno", "plasma", "cividis"])
def test_the_usual_colour_maps_are_matplotlibs(beamformer, name):
    ramp = np.broadcast_to(np.linspace(0, 1, 41), (41, 1, 41))
    shown = {"compression": "linear", "white_level": 0, "width": 1024}
    levels = beamformer.draw(ramp, **shown).pixels[500, :, 0]
    assert len(set(levels)) == 256
    colours = beamformer.draw(ramp, **shown, colormap=name).pixels[500, :, :3]
    assert np.abs(colours - (255 * matplotlib.colormaps[name](levels)[:, :3]).round()).max() <= 4


def test_a_sector_and_a_plot_over_time_lie_on_white(cli, tmp_path):
    cli(
        "capture",
        "--demo=phased",
        "--azimuth=-30:30:31",
        "--distance=20:60:41",
        *PAGE,
        "--no-axes",
        "-o",
        "a.png",
        cwd=tmp_path,
    )
    assert (pixels_of(tmp_path / "a.png")[:50, :50] == 255).all()
    plots = ["--time-course=b.png", "--time-course=b.svg", "--region=0,0,12,1", "--frames=0:8"]
    cli("capture", *PLANE, *PAGE, "--title=Course", *plots, cwd=tmp_path)
    assert pixels_of(tmp_path / "b.png").shape[1] == 1004
    assert np.median(pixels_of(tmp_path / "b.png")) == 255
    assert {"Course", "time (s)"} <= set(texts_of(tmp_path / "b.svg"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--print-width=85", "--width=500"], "not both"),
        (["--print-width=800"], "9449 pixels"),
        (["--print-width=20"], "mm wide"),
        (["--title=a\nb"], "one line"),
        (["--title=" + os.fsdecode(b"caf\xe9")], "UTF-8"),
        (["--distance-marks=0,10,1,12"], "6 numbers"),
        (["--region-marks=0,12,1"], "x, y, z and the radius"),
        (["--region-marks=0,0,12,-1"], "above 0"),
        (["--rectangle-marks=0,0,12,1,0,-1"], "above 0"),
        (["--rectangle-marks=0,0,12,1,0,1", "--region-marks=0,0,12,1"], "not both"),
        (["--region-marks=0,0,12,1,0,0,90,1"], "no voxel"),
        (["--x=0", "--mark-targets=1"], "not a line"),
        (["--frames=0:1", "-o", "a.mp4"], "several images"),
        (["--movie-rate=60", "-o", "a.gif"], "at most 50"),
    ],
)
def test_refusals(refusal, tmp_path, options, words):
    assert words in refusal("capture", *PLANE, *options, "-o", "a.png", cwd=tmp_path, errors="replace")
    assert not list(tmp_path.iterdir())


def stream_of(file):
    command = ["ffprobe", "-loglevel", "error", "-count_frames", "-show_streams", "-of", "json", file]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["streams"][0]


def test_a_movie_shows_the_numbered_pictures(cli, tmp_path):
    folder = tmp_path / "-y 50%d: Zoë's $(x)"
    folder.mkdir()
    options = ["--frames=0:120", "--ensemble=24", "--mode=power", "--width=301", "--movie-rate=10"]
    cli("capture", *PLANE, *options, "-o", "a.png", "-o", "a%d.mp4", "-o", "a.gif", cwd=folder)
    pictures = np.array([pixels_of(each) for each in sorted(folder.glob("*.png"))])
    assert len(pictures) == 5 == len(list(folder.iterdir())) - 2

    with Image.open(folder / "a.gif") as gif:
        assert gif.info["duration"] == 100
        frames = [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]
    assert np.abs(frames - pictures).max() <= 4

    movie = shutil.copy(folder / "a%d.mp4", tmp_path / "a.mp4")
    assert [stream_of(movie)[key] for key in ("codec_name", "pix_fmt", "r_frame_rate")] == [
        "h264",
        "yuv420p",
        "10/1",
    ]
    command = [
        "ffmpeg",
        "-i",
        movie,
        "-sws_flags",
        "accurate_rnd+full_chroma_int",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    decoded = np.frombuffer(subprocess.run(command, check=True, capture_output=True).stdout, np.uint8)
    errors = np.abs(decoded.reshape(5, 1, 302, 302, 3)[:, :, :301, :301] - pictures).mean((2, 3, 4))
    assert errors.argmin(1).tolist() == [0, 1, 2, 3, 4]
    assert errors.diagonal().max() < 3


def test_a_movie_has_every_image_and_their_own_rate_if_that_can_be_watched(cli, beamformer, spot, tmp_path):
    count = glbeam.demo("flow").shape[0]
    options = [*PLANE, "--width=64", "--mode=power", "--ensemble=16"]
    cli("capture", *options, "--frame-rate=160", "-o", "a.mp4", "-o", "a.png", "-o", "a.npy", cwd=tmp_path)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.mp4", "a.npy", "a.png"]
    assert len(np.load(tmp_path / "a.npy")) == 1
    assert [stream_of(tmp_path / "a.mp4")[key] for key in ("nb_read_frames", "r_frame_rate")] == [
        str(count // 16),
        "10/1",
    ]
    cli("capture", *options, "--frame-rate=1600", "-o", "a.mp4", cwd=tmp_path)
    assert stream_of(tmp_path / "a.mp4")["r_frame_rate"] == "25/1"
    beamformer.save([spot, spot / 2, spot / 4], tmp_path / "b.mp4", width=64)
    assert stream_of(tmp_path / "b.mp4")["nb_read_frames"] == "3"


def test_a_movie_without_a_working_ffmpeg_leaves_the_old_file(refusal, tmp_path):
    programs, folder = tmp_path / "programs", tmp_path / "out"
    programs.mkdir()
    folder.mkdir()
    (folder / "a.mp4").write_text("old")

    def line():
        options = ["--frames=0:2", "--width=64", "-o", "a.png", "-o", "a.mp4"]
        return refusal("capture", *PLANE, *options, cwd=folder, env=os.environ | {"PATH": str(programs)})

    assert "a movie needs ffmpeg" in line()
    (programs / "ffmpeg").write_text(
        '#!/bin/sh\n[ "$4" = -version ] && exit\necho Unknown encoder >&2\nexit 1\n'
    )
    (programs / "ffmpeg").chmod(0o755)
    assert line().endswith("ffmpeg failed: Unknown encoder")
    assert [each.read_text() for each in folder.iterdir()] == ["old"]
