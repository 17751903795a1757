"""The real window under Xvfb, worked with the mouse and the keyboard."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
import scipy.io
from desktop import fill_in_the_form, open_window, x_server
from PIL import Image
from scipy import ndimage

# In mm. They are 10 mm apart, and both sink by SINKING in each frame.
TARGETS = np.array([[-3.0, 9.0], [3.0, 17.0]])
SINKING = 0.5
FRAMES = 5
REGION = ["--x=-6:6:81", "--z=6:22:161"]
SMALL_DEMO = ["--demo=hercules", "--frames=0:1", "--transmits=8", "--x=-4:4:25", "--y=-4:4:25", "--z=7:15:41"]

SIDEBAR_WIDTH = 365
SOUND_SPEED_BOX = (270, 141)
F_NUMBER_BOX, FIRST_FOUND_BOX = (270, 167), (270, 63)
FORM_SAVE, RAW_FORM_CANCEL = (68, 532), (162, 558)
BANNER = (92, 28, 28)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Two point targets under one plane wave, in a file whose name is awkward for a shell and for ImGui."""
    rate, frequency, speed, pitch = 20e6, 5e6, 1540.0, 0.3e-3
    elements = (np.arange(48) - 23.5) * pitch
    samples = np.zeros((800, len(elements), FRAMES))
    for frame in range(FRAMES):
        for x, z in (TARGETS + np.array([0, SINKING * frame])) * 1e-3:
            lag = np.arange(800)[:, None] / rate - (z + np.hypot(elements - x, z)) / speed
            samples[..., frame] += np.exp(-((lag * frequency) ** 2)) * np.cos(2 * np.pi * frequency * lag) / z
    param = {"fs": rate, "fc": frequency, "c": speed, "pitch": pitch, "TXdelay": np.zeros(len(elements))}
    path = tmp_path_factory.mktemp("recording") / "Zoë's ##100%s points.mat"
    scipy.io.savemat(path, {"RF": samples.astype(np.float32), "param": param})
    return path


@pytest.fixture
def launch(binary, tmp_path):
    """launch(*arguments) opens a window, on one desktop for the whole test."""
    with ExitStack() as stack:
        environment = stack.enter_context(x_server(tmp_path))
        yield lambda *arguments: stack.enter_context(open_window(binary, arguments, environment, tmp_path))


def image_of(screen):
    """The grey pixels beside the sidebar. Nothing of the window itself is a pure grey."""
    grey = (screen[..., 0] == screen[..., 1]) & (screen[..., 1] == screen[..., 2])
    grey[:, :SIDEBAR_WIDTH] = False
    return np.where(grey, screen[..., 0], 0).astype(int)


def differs(first, second):
    return (np.abs(image_of(first) - image_of(second)) > 10).sum() > 200


def spots(screen):
    """The (x, y) of the middle of each bright spot, from the top down."""
    image = image_of(screen)
    labels, count = ndimage.label(image > 200)
    middles = ndimage.center_of_mass(image, labels, range(1, count + 1))
    return [np.array(middle[::-1]) for middle in sorted(middles)]


def has_banner(window):
    return (window.screen() == BANNER).all(axis=-1).sum() > 2000


def showing(window, *options):
    """The screen at rest, once the picture was made with these options."""
    window.copied("ctrl+c", *options)
    return window.at_rest()


def option(command, name):
    return next(word for word in shlex.split(command) if word.startswith(name + "=")).partition("=")[2]


def test_transmits_and_decoding_change_the_picture_and_a_shader_is_broken_and_mended(launch, root, tmp_path):
    shaders = shutil.copytree(root / "shaders", tmp_path / "shaders")
    window = launch(*SMALL_DEMO, "--shaders", shaders)
    eight = showing(window, "--transmits=8")
    assert (image_of(eight) > 100).sum() > 200

    window.keys("bracketright")
    twelve = showing(window, "--transmits=12")
    assert differs(twelve, eight)
    window.keys("d")
    undecoded = showing(window, "--decode=none")
    assert differs(undecoded, twelve)

    def save_by_rename(name, text):
        (tmp_path / "saving").write_text(text)
        (tmp_path / "saving").replace(shaders / name)

    included = (shaders / "complex.glsl").read_text()
    save_by_rename("complex.glsl", included + "this is not GLSL\n")
    window.wait_for(lambda: has_banner(window), "the shader's error")
    window.keys("d")
    below_banner = np.s_[400:]
    window.wait_for(
        lambda: not differs(window.screen()[below_banner], twelve[below_banner]), "the last good shader"
    )
    assert has_banner(window)

    # A wrong constant turns every phase by the wrong angle, which shows that the paused frame is recomputed.
    assert "3.14159" in included
    save_by_rename("complex.glsl", included.replace("3.14159", "2.14159"))
    window.wait_for(lambda: not has_banner(window), "the error to go")
    window.wait_for(lambda: differs(window.at_rest(), twelve), "the edited shader's picture")
    save_by_rename("complex.glsl", included)
    window.wait_for(lambda: not differs(window.screen(), twelve), "the mended shader's picture")
    window.quit()


def test_open_measure_scrub_zoom_export_and_reproduce(launch, recording, cli, tmp_path):
    window = launch(*SMALL_DEMO)
    window.copied("ctrl+c", "hercules")
    window.choose_file("ctrl+o", recording)
    window.wait_for(lambda: window.title() == f"{recording.name} - glbeam", "the file's name")
    window.keys("u", "l")
    first, second = spots(showing(window, "points.mat", "--frames=0:1"))

    window.drag(first, second)
    measured = window.copied("ctrl+shift+c", "distance_mm", "along_mm")
    assert float(measured.split()[1]) == pytest.approx(10, abs=0.1)

    window.keys("Delete", "Escape")
    first, second = spots(window.at_rest())
    pixels_per_mm = np.linalg.norm(second - first) / 10
    scrubber = 720 - 49
    window.drag((600, scrubber), (1270, scrubber))
    first_later, second_later = spots(showing(window, f"--frames={FRAMES - 1}:{FRAMES}"))
    assert (first_later - first) / pixels_per_mm == pytest.approx([0, SINKING * (FRAMES - 1)], abs=0.1)

    window.click(second_later, button=4, times=8)
    window.at_rest()
    command = window.copied("ctrl+c", "--x=", "--z=")
    left, right, columns = map(float, option(command, "--x").split(":"))
    assert left < TARGETS[1, 0] < right
    assert (columns - 1) / (right - left) == pytest.approx(pixels_per_mm * 1.25**8, rel=0.02)

    window.choose_file("ctrl+e", tmp_path / "exported.png")
    window.wait_for((tmp_path / "exported.png").exists, "the export")
    window.quit()
    program, *arguments, output = shlex.split(command)
    assert program == "glbeam"
    cli(*arguments, output, cwd=tmp_path)
    assert (tmp_path / output).read_bytes() == (tmp_path / "exported.png").read_bytes()

    cli(*arguments, tmp_path / "zoomed.npy")
    image = np.abs(np.load(tmp_path / "zoomed.npy"))[0, :, 0]
    row, column = np.unravel_index(image.argmax(), image.shape)
    top, bottom, _ = map(float, option(command, "--z").split(":"))
    peak = np.linspace(left, right, image.shape[1])[column], np.linspace(top, bottom, image.shape[0])[row]
    assert peak == pytest.approx(TARGETS[1] + [0, SINKING * (FRAMES - 1)], abs=0.05)


def test_a_figure_has_the_windows_marks_and_a_movie_its_frames(launch, recording, cli, tmp_path):
    page = ["--title=Zoë's <points>", "--background=white", "--print-width=60"]
    window = launch(recording, *REGION, *page, "--frames=0:3", "--region-marks=-3,0,12,1")
    window.keys("u", "l")
    first, second = spots(showing(window, "points.mat"))
    window.drag(first, second)
    command = window.copied("ctrl+c", "--distance-marks=", "--region-marks=-3,0,12,1")
    for name in ("exported.svg", "exported.gif"):
        window.choose_file("ctrl+e", tmp_path / name)
        window.wait_for((tmp_path / name).exists, "the export")
    window.quit()

    cli(*shlex.split(command)[1:-1], tmp_path / "captured.svg")
    figure = (tmp_path / "exported.svg").read_text()
    assert figure == (tmp_path / "captured.svg").read_text()
    assert ">Zoë's &lt;points&gt;<" in figure
    assert float(re.search(r">([0-9.]+) mm<", figure)[1]) == pytest.approx(10, abs=0.1)
    with Image.open(tmp_path / "exported.gif") as movie:
        assert movie.n_frames == 3


def test_a_volume_is_explored_with_the_mouse_and_a_dropped_file_replaces_it(launch, recording, cli, tmp_path):
    window = launch(*SMALL_DEMO, "--view=planes", "--slice-x=0", "--slice-y=0", "--slice-z=11")
    start = showing(window, "--view=planes")
    yz_view, middle_of_3d_view, corner_of_3d_view = np.s_[50:310, 890:1220], (1025, 545), (860, 400)

    window.drag(middle_of_3d_view, np.add(middle_of_3d_view, (25, 20)))
    assert differs(window.at_rest(), start)
    command = window.copied("ctrl+c", "--view=planes")
    moved = [
        float(option(command, f"--slice-{axis}")) != at for axis, at in zip("xyz", (0, 0, 11), strict=True)
    ]
    assert sum(moved) == 1

    window.drag(corner_of_3d_view, np.add(corner_of_3d_view, (50, 0)))
    window.copied("ctrl+c", "--view=planes", "--camera-azimuth=10")

    before = window.at_rest()
    window.click((540, 100))
    window.at_rest()
    assert (window.screen()[yz_view] != before[yz_view]).any(axis=-1).sum() > 2000
    command = window.copied("ctrl+c", "--slice-x=-")
    window.choose_file("ctrl+s", tmp_path / "saved.toml")
    window.wait_for((tmp_path / "saved.toml").exists, "the settings")
    saved = json.loads(
        cli("info", "--demo=hercules", "--settings=saved.toml", "--json", cwd=tmp_path).stdout
    )["settings"]
    assert saved["slice_z"] == pytest.approx(float(option(command, "--slice-z")), abs=1e-3)
    assert saved["slice_z"] < 10
    window.choose_file("ctrl+l", tmp_path / "saved.toml")
    window.copied("ctrl+c", "--sound-speed=1540")

    window.drop(recording)
    window.copied("ctrl+c", "points.mat")
    window.keys("u", "r")
    target, _ = spots(window.at_rest())
    for centre in (target, target + np.array([100, 0])):
        window.drag(centre, centre + np.array([0, 5]))
    measured = dict(line.split() for line in window.copied("ctrl+shift+c", "gcnr").splitlines())
    assert float(measured["live_contrast_db"]) > 20
    assert float(measured["live_gcnr"]) > 0.9
    for panel in "tcp":
        before = window.at_rest()
        window.keys(panel)
        assert (window.at_rest()[-250:] != before[-250:]).any(axis=-1).sum() > 2000
    window.quit()


def test_widgets_freezing_a_bad_file_and_a_pause_that_costs_nothing(launch, recording, tmp_path):
    window = launch(recording, *REGION)
    window.keys("u")
    showing(window, "--frames=0:1")
    window.keys("f")
    window.click(SOUND_SPEED_BOX)
    window.keys(*"1450", "Return")
    window.xdotool("mousemove", 2, 2)
    live, frozen = np.array_split(
        sorted(spots(showing(window, "--sound-speed=1450")), key=lambda at: at[0]), 2
    )
    assert np.ptp(live[:, 1]) / np.ptp(frozen[:, 1]) == pytest.approx(1450 / 1540, abs=0.015)

    before = window.screen()
    (tmp_path / "broken.mat").write_bytes(recording.read_bytes()[:1000])
    window.choose_file("ctrl+o", tmp_path / "broken.mat")
    window.wait_for(lambda: has_banner(window), "the file's error")
    assert not differs(window.at_rest()[300:], before[300:])

    used = window.cpu_seconds()
    time.sleep(2)
    assert window.cpu_seconds() - used <= 0.02


def test_a_setting_is_found_changed_undone_and_redone(launch, recording):
    window = launch(recording, *REGION)
    before = showing(window, "points.mat").copy()
    window.keys("ctrl+f")
    window.at_rest()
    window.keys(*"offset", "space", *"time")
    window.click(FIRST_FOUND_BOX)
    window.keys("2", "Return")
    after = showing(window, "--time-offset=2").copy()
    assert differs(after, before)
    window.keys("ctrl+z")
    assert not differs(window.at_rest(), before)
    window.keys("ctrl+shift+z")
    assert not differs(window.at_rest(), after)

    # A frozen twin follows the zoom, which must not count as a new step.
    window.click((800, 300), button=4, times=2)
    window.at_rest()
    window.keys("f", *["ctrl+z"] * 4)
    window.at_rest()
    assert "--time-offset" not in window.copied("ctrl+c", "points.mat")


def test_cancelling_the_form_brings_back_what_was_there(launch, recording, tmp_path):
    np.save(tmp_path / "noise.npy", np.cos(np.arange(8 * 300)).reshape(8, 300))
    (tmp_path / "raw.bin").write_bytes(bytes(4096))
    window = launch(recording, *REGION, "--white-level=70", "--region-marks=-3,0,12,1")
    showing(window, "points.mat")
    window.keys("Right")
    before = window.copied("ctrl+c", "--frames=1:2", "--white-level=70", "--region-marks")
    window.drop(tmp_path / "noise.npy")
    window.wait_for(lambda: "noise.npy" in window.title(), "the preview")
    window.drop(tmp_path / "raw.bin")
    window.at_rest()
    window.click(RAW_FORM_CANCEL)
    window.wait_for(lambda: "points.mat" in window.title(), "the recording")
    window.at_rest()
    assert window.copied("ctrl+c", "points.mat") == before


def test_two_images_are_flipped_subtracted_and_measured(launch, recording):
    window = launch(recording, *REGION, "--f-number=1")
    window.keys("u")
    showing(window, "points.mat")
    window.keys("f")
    window.click(F_NUMBER_BOX)
    window.keys("3", "Return")
    window.xdotool("mousemove", 2, 2)
    before = showing(window, "--f-number=3").copy()
    target = max((at for at in spots(before) if at[0] < 820), key=lambda at: at[1])
    window.keys("l")
    assert not differs(window.at_rest(), before)

    window.drag(target - (90, 0), target + np.array([90, 0]))
    window.keys("b")
    window.drag(target - (20, 40), target + np.array([20, 40]))
    measured = window.copied("ctrl+shift+c", "frozen_width_mm", "frozen_a_mean_db", "live_a_mean_db")
    measured = dict(line.split() for line in measured.splitlines())
    assert float(measured["live_width_mm"]) > 1.8 * float(measured["frozen_width_mm"])
    half_widths = option(window.copied("ctrl+c", "--rectangle-marks"), "--rectangle-marks").split(",")[3:]
    assert float(half_widths[2]) == pytest.approx(2 * float(half_widths[0]), rel=0.02)

    window.keys("Delete", "Escape", "v")
    flipped = window.copied("ctrl+c", "--f-number=1")
    window.keys("v")
    assert option(window.copied("ctrl+c", "--f-number=3"), "--white-level") == option(
        flipped, "--white-level"
    )
    window.keys("e")
    assert (image_of(window.at_rest())[400:, 830:] > 150).sum() > 30
    window.keys("e")
    window.xdotool("mousemove", 2, 2)
    assert not differs(window.at_rest(), before)


def test_an_unknown_file_is_described_in_a_form(launch, root, capture, tmp_path):
    subprocess.run([sys.executable, root / "examples/practice_recording.py"], cwd=tmp_path, check=True)
    window = launch("scan.npz")
    window.wait_for(lambda: "scan.npz" in window.title(), "the preview")
    blurred = window.at_rest().copy()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "answer").write_text(f"{tmp_path / 'elsewhere/scan.toml'}\n")
    window.click(FORM_SAVE)
    window.at_rest()
    assert (tmp_path / "answer").exists()

    fill_in_the_form(window)
    assert differs(window.at_rest(), blurred)
    window.click(FORM_SAVE)
    window.copied("ctrl+c", "scan.toml")
    window.quit()
    wire = capture(tmp_path / "elsewhere/scan.toml", "--x=-6:-2:81", "--z=18:22:161")
    assert wire.peak() == pytest.approx((-4, 0, 20), abs=0.06)


def test_a_speed_that_the_file_lacks_gives_the_image_that_capture_gives(launch, recording, capture, tmp_path):
    """A reader works out a wave's angle from its delays with the speed of sound."""
    lacking = {"fs": 20e6, "fc": 5e6, "pitch": 0.3e-3, "TXdelay": np.arange(48) * 0.3e-3 * 0.25 / 1540}
    file = tmp_path / "lacking.mat"
    scipy.io.savemat(file, {"RF": scipy.io.loadmat(recording)["RF"][..., 0], "param": lacking})
    window = launch(file, *REGION)
    window.copied("ctrl+c", "lacking.mat")
    window.click(SOUND_SPEED_BOX)
    window.keys(*"1300", "Return")
    window.copied("ctrl+c", "--sound-speed=1300")
    window.choose_file("ctrl+e", tmp_path / "shown.npy")
    window.wait_for((tmp_path / "shown.npy").exists, "the export")
    np.testing.assert_array_equal(
        np.load(tmp_path / "shown.npy"), capture(file, *REGION, "--sound-speed=1300").values
    )


def test_preferences_last_and_a_corrupt_file_is_rebuilt(launch, recording, tmp_path):
    file = tmp_path / "config" / "glbeam" / "preferences.json"
    file.parent.mkdir(parents=True)
    file.write_text('{"format_version": 1, "flat_layout": {"count": "thr')
    window = launch(recording, *REGION)
    window.copied("ctrl+c", "points.mat")
    window.keys("u", "2", "plus")
    window.xdotool("windowsize", window.id, 1200, 700)
    window.at_rest()
    window.quit()
    stored = json.loads(file.read_text())
    assert stored["format_version"] == 1
    assert stored["zoom"] > 1
    assert stored["window_size"] == [1200, 700]
    assert stored["recent"] == [[str(recording)]]

    window = launch(recording, *REGION)
    assert len(spots(showing(window, "points.mat"))) == 2 * len(TARGETS)
    window.quit()


def test_a_first_source_that_is_bad_ends_the_program_with_one_line(refusal, tmp_path):
    (tmp_path / "empty.bp").write_bytes(b"")
    with x_server(tmp_path) as environment:
        assert "empty.bp" in refusal(tmp_path / "empty.bp", env=environment)
