"""The window under wine: its picture, its dialogs, its scale, and hot reload."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from desktop import Window, stopped_afterwards
from test_window import REGION, differs, has_banner, image_of, recording, spots  # noqa: F401
from under_wine import PATIENCE, difference_db, on_drive

DEMO = ["--demo=plane-wave", "--frames=0:1", "--transmits=1", "--x=-8:8:81", "--z=8:24:161"]
COLOUR_BAR = 1200
EMPTY_MENU_BAR = (1000, 10)
OUTSIDE = (1279, 719)


class WineWindow(Window):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        # While the pointer is over a window, a timer of wine's keeps that from resting.
        self.xdotool("mousemove", *OUTSIDE)

    def dialog(self, key, title):
        """Presses `key`, and gives the dialog of Windows that it opens."""
        self.keys(key)
        search = ("search", "--onlyvisible", "--name", title)
        return self.wait_for(lambda: self.xdotool(*search), "the file dialog").split()[0]

    def answer(self, key, title, path):
        dialog = self.dialog(key, title)
        self.at_rest()
        self.xdotool("windowfocus", "--sync", dialog, "key", "Home", "shift+End", "type", on_drive(path))
        self.keys("Return")
        self.wait_for(lambda: not self.xdotool("search", "--onlyvisible", "--name", title), "it to close")
        self.xdotool("windowfocus", "--sync", self.id)


@pytest.fixture
def launch(binary, desktop, tmp_path):
    """Each window starts without preferences."""

    @contextmanager
    def start(*arguments):
        users = os.path.join(os.environ["WINEPREFIX"], "drive_c/users")
        for user in os.listdir(users):
            shutil.rmtree(os.path.join(users, user, "AppData/Roaming/glbeam"), ignore_errors=True)
        with stopped_afterwards(subprocess.Popen([binary, *map(str, arguments)], cwd=tmp_path)) as process:
            yield WineWindow(process, dict(os.environ), desktop)

    return start


def picture(window):
    window.wait_for(lambda: (image_of(window.screen()) > 100).sum() > 200, "the picture")
    return window.at_rest()


def test_a_file_is_opened_and_exported_through_the_dialogs(launch, on_linux, recording, tmp_path):  # noqa: F811
    file = shutil.copy(recording, tmp_path / "it's two points.mat")
    with launch(*DEMO[:3], *REGION, "--algorithm=direct") as window:
        demo = picture(window)
        window.answer("ctrl+o", "Open a recording", file)
        window.wait_for(lambda: "two points" in window.title(), "the file's name")
        window.keys("space", "Home")
        window.wait_for(lambda: differs(window.at_rest(), demo), "its picture")
        assert len(spots(window.at_rest()[:, :COLOUR_BAR])) == 2
        command = window.copied("ctrl+c", "two points")
        assert "'" + on_drive(file).replace("'", "''") + "'" in command
        window.answer("ctrl+e", "Export as", tmp_path / "exported.npy")
        window.wait_for((tmp_path / "exported.npy").exists, "the export")
        window.dialog("ctrl+o", "Open a recording")
        window.at_rest()
        window.xdotool("windowfocus", "--sync", window.id)
        window.click(EMPTY_MENU_BAR)
        window.xdotool("mousemove", *OUTSIDE)
        window.at_rest()
        window.quit()
    grid = [word for word in command.split() if word.startswith("--")]
    assert difference_db(np.load(tmp_path / "exported.npy"), on_linux(file, *grid)) < -55


def test_a_shader_is_broken_and_mended(launch, root, tmp_path):
    shaders = shutil.copytree(root / "shaders", tmp_path / "Schätze")
    included = (shaders / "complex.glsl").read_text()
    assert "3.14159" in included
    with launch(*DEMO, "--shaders", on_drive(shaders)) as window:
        first = picture(window)
        (shaders / "complex.glsl").write_text(included + "this is not GLSL\n")
        window.wait_for(lambda: has_banner(window), "the shader's error")
        # With the line ends of an editor on Windows.
        (shaders / "complex.glsl").write_text(included.replace("3.14159", "2.14159"), newline="\r\n")
        window.wait_for(lambda: not has_banner(window), "the error to go")
        window.wait_for(lambda: differs(window.at_rest(), first), "the edited shader's picture")
        (shaders / "complex.glsl").write_text(included)
        window.wait_for(lambda: not differs(window.at_rest(), first), "the first picture")
        window.quit()


def test_the_window_follows_the_desktop_s_scale(launch):
    def heading_width(dots_an_inch):
        key = [r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/d", str(dots_an_inch)]
        subprocess.run(["wine", "reg", "add", *key, "/f"], capture_output=True, check=True, timeout=PATIENCE)
        with launch(*DEMO) as window:
            # The bar behind the sidebar's first heading, above its text.
            row = picture(window)[30 * dots_an_inch // 96]
            return np.ptp(np.flatnonzero((row == row[200]).all(axis=-1)[:640]))

    # At this scale the font, which the layout follows, has a whole number of pixels.
    scaled, plain = heading_width(128), heading_width(96)
    assert scaled / plain == pytest.approx(4 / 3, abs=0.03)
