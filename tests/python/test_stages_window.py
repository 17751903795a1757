"""Users' stages in the window, on a file and on live frames."""

import shlex
from contextlib import contextmanager

import numpy as np
import pytest
from described import difference_db
from desktop import open_window, x_server
from scanner import TARGET, X, Z, as_int16, forces_echoes
from test_window import differs, has_banner, image_of, option, showing

DEMO = ["--demo=plane-wave", "--frames=0:1", "--transmits=1", "--x=-8:8:81", "--z=8:24:161"]
META = """stage cut "cut.glsl" on image reach 0 {
  depth: real unit("mm") range(0, 40) default(40) help("All below is left out.");
  output kept: complex;
}"""
GLSL = "void main() {\n  if (position.z < depth) kept = image(0, 0, 0);\n}\n"

# The middle of each control, at 1280 x 720.
DEPTH_SLIDER = (167, 117), (219, 117)
RUN_THEM = (492, 113)
SAVE_FROZEN = (175, 161)


@pytest.fixture
def cut(tmp_path):
    (tmp_path / "cut.glsl").write_text(GLSL)
    (tmp_path / "cut.meta").write_text(META)
    return tmp_path / "cut.meta"


def lit_rows(screen):
    return (image_of(screen) > 60).any(axis=1).sum()


def test_a_stage_is_dropped_dragged_broken_and_mended(binary, cli, cut, tmp_path):
    with x_server(tmp_path) as environment, open_window(binary, DEMO, environment, tmp_path) as window:
        whole = showing(window, "plane-wave")
        window.drop(cut)
        assert not differs(showing(window, f"--stage={cut}"), whole)
        window.drag(*DEPTH_SLIDER[::-1])
        command = window.copied("ctrl+c", "--set=cut_depth=")
        dragged = window.at_rest()
        assert 8 < float(option(command, "--set").partition("=")[2]) < 22
        assert 0 < lit_rows(dragged) < lit_rows(whole)

        below_banner = np.s_[250:]
        for file, text in ((cut.with_suffix(".glsl"), GLSL), (cut, META)):
            file.write_text(text.replace(";", ""))
            window.wait_for(lambda: has_banner(window), "the error")
            assert not differs(window.at_rest()[below_banner], dragged[below_banner])
            file.write_text(text)
            window.wait_for(lambda: not has_banner(window), "the error to go")
        cut.with_suffix(".glsl").write_text(GLSL.replace("<", ">"))
        window.wait_for(lambda: differs(window.at_rest(), dragged), "the edited stage")

        command = window.copied("ctrl+c", option(command, "--set"))
        window.choose_file("ctrl+e", tmp_path / "exported.npy")
        window.wait_for((tmp_path / "exported.npy").exists, "the export")
        cli(*shlex.split(command)[1:-1], tmp_path / "again.npy")
        assert (tmp_path / "again.npy").read_bytes() == (tmp_path / "exported.npy").read_bytes()
        window.quit()


def test_a_settings_file_s_stage_runs_once_it_is_confirmed(binary, cli, cut, tmp_path):
    cli("info", *DEMO, "--stage", cut, "--set=depth=15", "--save-settings", tmp_path / "cut.toml")
    with x_server(tmp_path) as environment, open_window(binary, DEMO, environment, tmp_path) as window:
        showing(window, "plane-wave")
        window.choose_file("ctrl+l", tmp_path / "cut.toml")
        window.at_rest()
        assert "--stage" not in window.copied("ctrl+c", "plane-wave")
        window.click(RUN_THEM)
        window.copied("ctrl+c", f"--stage={cut}", "--set=cut_depth=15")
        window.quit()


STILL, MOVING = TARGET * [-2, 1, 0.8], TARGET * [2, 1, 1.2]


def scanner_frame(number):
    """A strong echo that stands still, and one whose phase turns from frame to frame."""
    return as_int16(forces_echoes(STILL) + 0.3 * 1j**number * forces_echoes(MOVING))


def peak_of(image):
    z, x = np.unravel_index(abs(image).argmax(), image.shape[-2:])
    return pytest.approx([X[x], 0, Z[z]], abs=2e-4)


@contextmanager
def live_window(binary, client, tmp_path, *options):
    with (
        x_server(tmp_path) as environment,
        open_window(binary, ["serve", *options], environment, tmp_path) as window,
    ):
        window.wait_for(lambda: client.reserve_parameter_blocks(1), "the server")
        client.kaiser()
        yield window


def exported(window, file):
    window.choose_file("ctrl+e", file)
    window.wait_for(file.exists, "the export")
    return np.load(file).squeeze()


def test_power_doppler_freezing_and_saving_of_live_frames(binary, client, capture, tmp_path):
    with live_window(binary, client, tmp_path) as window:
        parameters = client.parameters()
        images = [client.beamform(parameters, scanner_frame(number)) for number in range(8)]
        bmode = window.at_rest()
        assert peak_of(exported(window, tmp_path / "bmode.npy")) == STILL

        (tmp_path / "power.toml").write_text('mode = "power"\nensemble = 4\nclutter_filter = "polynomial"')
        window.choose_file("ctrl+l", tmp_path / "power.toml")
        window.wait_for(lambda: differs(window.at_rest(), bmode), "power Doppler")
        # The client's own images are as they were.
        assert (client.beamform(parameters, scanner_frame(8)) == images[0]).all()
        window.at_rest()
        power = exported(window, tmp_path / "power.npy")
        assert peak_of(power) == MOVING
        assert difference_db(power, np.var(images[:4], axis=0)) < -50

        window.keys("f")
        window.at_rest()
        client.beamform(parameters, scanner_frame(9))
        (tmp_path / "answer").write_text(f"{tmp_path / 'frozen.bp'}\n")
        window.click(SAVE_FROZEN)
        window.wait_for((tmp_path / "frozen.bp").exists, "the saved frames")
        window.quit()

    saved = capture(tmp_path / "frozen.bp", "--settings", tmp_path / "frozen-settings.toml").values[:, :, 0]
    assert difference_db(saved, np.array([*images, images[0]])) < -55


def test_a_frozen_ring_is_scrubbed_while_the_scanner_runs_on(binary, client, cut, tmp_path):
    targets = [TARGET * [side, 1, 1] for side in (-2, 0, 2)]
    with live_window(binary, client, tmp_path, "--stage", cut, "--set=depth=12") as window:
        parameters = client.parameters()
        for target in targets:
            own = client.beamform(parameters, as_int16(forces_echoes(target)))
        window.at_rest()
        staged = exported(window, tmp_path / "live.npy")
        assert abs(own[Z > 12.1e-3]).max() > 0
        assert (staged[Z > 12.1e-3] == 0).all()

        window.keys("f")
        window.at_rest()
        client.beamform(parameters, as_int16(forces_echoes(TARGET)))
        window.click((1050, 400))
        window.keys("Home")
        window.at_rest()
        assert peak_of(exported(window, tmp_path / "first.npy")) == targets[0]
        window.keys("Left")
        window.at_rest()
        assert peak_of(exported(window, tmp_path / "last.npy")) == targets[2]
        window.quit()
