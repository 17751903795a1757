"""`glbeam.view` and the package's command. Without a display, the window's picture goes into a file."""

import os
import signal
import subprocess
import sys

import echoes as e
import glbeam
import numpy as np
import pytest
from described import ELEMENTS, FULL_MATRIX, GRID, SINGLY, describe, from_arrays
from desktop import Window, stopped_afterwards, x_server
from PIL import Image

# The window's own choices, which a beamformer must be told.
AS_THE_WINDOW = {"precision": "fast"}


@pytest.fixture
def assert_shown(tmp_path, monkeypatch):
    """assert_shown(recording, display, **keywords): the program draws what a beamformer does."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))

    def check(recording, display=(), **keywords):
        glbeam.view(recording, **dict(display), **keywords)
        expected = glbeam.Beamformer(recording, **AS_THE_WINDOW | keywords).draw(recording, **dict(display))
        assert expected.pixels[..., :3].std() > 10
        np.testing.assert_array_equal(Image.open("glbeam.png"), expected)
        assert os.listdir("temporary") == []
        os.remove("glbeam.png")

    return check


def test_a_demo_with_keywords_and_a_stage(assert_shown, root, capsys):
    stage = {"stages": root / "assets/stages/speckle.meta", "speckle_radius": 3e-4}
    keywords = {"time_offset": 2e-7, "dead_channels": [3, 4], "transmit_apodization": False, **stage, **GRID}
    assert_shown(glbeam.demo("plane-wave", transmits=1), {"dynamic_range": 30, "axes": True}, **keywords)
    assert "there is no display" in capsys.readouterr().err


def test_a_beamformer_s_settings_go_in_whole(assert_shown):
    recording = from_arrays(FULL_MATRIX, SINGLY)
    assert_shown(recording, **glbeam.Beamformer(recording, f_number=1.3, **GRID).settings)


def test_a_file_with_a_name_that_a_shell_would_run(assert_shown, tmp_path):
    folder = tmp_path / "-o $(touch ran); 'a\" b"
    folder.mkdir()
    samples = np.stack([0 * FULL_MATRIX, FULL_MATRIX])
    data = {"axes": ["acquisition", "event", "channel", "sample"]}
    file = describe(folder, samples, {"type": "elements"}, data=data)
    # The file's own speed wins over this one.
    assert_shown(glbeam.load(file.relative_to(tmp_path), acquisition=1, sound_speed=1400), **GRID)
    assert not (tmp_path / "ran").exists()


def test_a_speed_that_the_file_lacks_yields_to_settings_and_keywords(assert_shown, tmp_path):
    file = describe(tmp_path, FULL_MATRIX, {"type": "elements"})
    file.write_text(file.read_text().replace(f"sound_speed_m_per_s = {e.C}\n", ""))
    recording = glbeam.load(file, sound_speed=1400)
    (tmp_path / "a.toml").write_text("version = 1\nsound_speed = 1500\nwindow = 'uniform'")
    assert_shown(recording, **GRID)
    with pytest.warns(RuntimeWarning, match="sets sound_speed"):
        assert_shown(recording, settings="a.toml", **GRID)
    assert_shown(recording, settings="a.toml", sound_speed=1540, window="hann", **GRID)


def test_samples_with_another_file_s_parameters(assert_shown, cli, tmp_path):
    file = tmp_path / os.fsdecode(b"back\\slash \xff.uff")
    cli("simulate", "--demo=plane-wave", "--transmits=1", "-o", file)
    assert_shown(glbeam.load(file, samples=glbeam.load(file)[0][:, ::-1]), **GRID)


def listed():
    events, elements = np.triu_indices(len(ELEMENTS))
    return from_arrays(FULL_MATRIX[events, elements], SINGLY, trace_events=events, trace_elements=elements)


def inverted():
    firings = np.stack([FULL_MATRIX[0] + FULL_MATRIX[9], FULL_MATRIX[0] - FULL_MATRIX[9]] * 2)
    return from_arrays((100 * firings).astype(np.int16), SINGLY[:2], contrast="a2", pulse_delay=[0, 1e-7])


def demodulated():
    iq = e.analytic([e.plane(4)], ELEMENTS, e.clock()) * np.exp(-2j * np.pi * e.FC * e.clock())
    return from_arrays([iq, 0 * iq], [e.plane(4)(ELEMENTS)], demodulation_frequency=e.FC, bandwidth=3e6)


@pytest.mark.parametrize("arrays", [listed, inverted, demodulated])
def test_arrays(assert_shown, arrays):
    assert_shown(arrays(), **GRID)


def test_what_cannot_be_shown_is_an_exception(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recording = from_arrays(FULL_MATRIX, SINGLY)
    for keywords, cause in [
        ({"center_frequency": 5}, "5e6"),
        ({"device": 1}, "display's GPU"),
        ({"gpu_memory": 10}, "^gpu_memory"),
        ({"frames": range(5)}, "frame"),
    ]:
        with pytest.raises(glbeam.InputError, match=cause):
            glbeam.view(recording, **keywords)


@pytest.mark.parametrize("interrupted", [False, True])
def test_the_window_opens_on_arrays_and_its_files_go_with_it(root, tmp_path, interrupted):
    # A job in the background starts with interrupts ignored.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "import glbeam, described as d; glbeam.view(d.from_arrays(d.FULL_MATRIX, d.SINGLY), f_number=1.25)"
    )
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with x_server(tmp_path) as desktop:
        options = {"env": desktop | {"TMPDIR": str(temporary)}, "cwd": root / "tests/python"}
        with stopped_afterwards(subprocess.Popen([sys.executable, "-c", script], **options)) as python:
            window = Window(python, desktop, tmp_path)
            window.copied("ctrl+c", "arrays.toml", "--f-number=1.25")
            if interrupted:
                python.send_signal(signal.SIGINT)
                assert python.wait(60) == -signal.SIGINT
            else:
                window.quit()
            assert window.xdotool("search", "--class", "glbeam") == ""
    assert list(temporary.iterdir()) == []


def test_the_package_runs_the_program(cli):
    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "glbeam", *arguments], capture_output=True, text=True)

    assert run("--version").stdout == cli("--version").stdout
    assert run("capture", "--f-number=-1").returncode == 2
