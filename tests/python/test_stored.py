"""What users stored with a release opens whole. The files in stored/ are as saved, and never change.

stream-1 is a recording of `glbeam.live`, with the images that its client read.
Release 0.1.0 made the others: the recording with its live server's Record button, the UFF file (packed with
xz) with `simulate --demo hercules --transmits 4`, each `.mat` image from its namesake at full precision, and
the JSON from the description, which is its template filled in.
"""

import json
import lzma
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from desktop import open_window, x_server
from scipy import ndimage

STORED = Path(__file__).parent / "stored"


def test_settings_of_version_1_keep_every_value(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = STORED / "settings-1.toml"
    cli("capture", "--demo=flow", "--settings", stored, "-o", "file.npy", "--save-settings", "again.toml")
    again = tomllib.loads((tmp_path / "again.toml").read_text())
    for key, value in tomllib.loads(stored.read_text()).items():
        assert key == "version" or again[key] == value, key

    flags = ["--frames=2:8", "--mode=velocity", "--dead-channels=3,5,6", "--x=-2:2:12", "--z=10:14:16"]
    cli("capture", "--demo=flow", *flags, "--time-offset=0.1", "--sound-speed=1530", "-o", "flags.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "file.npy"), np.load(tmp_path / "flags.npy"))


def variables(path):
    return {name: value for name, value in scipy.io.loadmat(path).items() if not name.startswith("__")}


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("description-1.toml", [(0, -1, 6), (0, 0.8, 9)]),
        ("recording-2.bp", [(0, 0.6, 5), (1, -0.4, 6)]),
        ("simulated-1.uff.xz", [(0, 0, 8)]),
    ],
)
def test_channel_data_gives_the_same_mat_file(cli, tmp_path, name, targets):
    source = STORED / name
    if source.suffix == ".xz":
        source = tmp_path / source.stem
        source.write_bytes(lzma.decompress((STORED / name).read_bytes()))
    stored = variables(STORED / f"{source.stem}.mat")
    axes = {axis: stored[axis][0] * 1e3 for axis in "xyz"}
    grid = [f"--{axis}={mm[0]:g}:{mm[-1]:g}:{len(mm)}" for axis, mm in axes.items()]
    cli("capture", source, *grid, "--precision=full", "-o", tmp_path / "today.mat")
    today = variables(tmp_path / "today.mat")

    for key, value in stored.items():
        assert (today[key].dtype, today[key].shape) == (value.dtype, value.shape), key
        if key != "data":
            np.testing.assert_array_equal(today[key], value, key)
    np.testing.assert_allclose(
        today["data"], stored["data"], rtol=0, atol=1e-3 * np.abs(stored["data"]).max()
    )
    for frame, x, z in targets:
        near = np.abs(today["data"][..., frame]).max(2) * (np.abs(axes["z"] - z) < 1)[:, None]
        row, column = np.unravel_index(near.argmax(), near.shape)
        assert (axes["x"][column], axes["z"][row]) == pytest.approx((x, z), abs=0.01)


def assert_has_keys_and_types(today, stored, where):
    if stored is None:
        return
    numbers = {type(today), type(stored)} <= {int, float}
    assert type(today) is type(stored) or (numbers and isinstance(stored, float)), where
    if isinstance(stored, dict):
        # What is baked into a shader is that shader's own affair.
        for key in stored.keys() - {"baked"}:
            assert key in today, f"{where}.{key}"
            assert_has_keys_and_types(today[key], stored[key], f"{where}.{key}")
    elif isinstance(stored, list) and stored:
        assert today, where
        for item in today:
            assert_has_keys_and_types(item, stored[0], f"{where}[]")


def test_info_keeps_its_keys_their_types_and_what_it_says_of_a_recording(cli):
    stored = json.loads((STORED / "info-1.json").read_text())
    today = json.loads(cli("info", STORED / "description-1.toml", "--json").stdout)
    assert_has_keys_and_types(today, stored, "info")
    assert {key: today["acquisition"][key] for key in stored["acquisition"]} == stored["acquisition"]


def test_preferences_take_effect_and_survive_being_written_again(binary, tmp_path):
    stored = json.loads((STORED / "preferences-1.json").read_text())
    file = tmp_path / "config" / "glbeam" / "preferences.json"
    file.parent.mkdir(parents=True)
    shutil.copy(STORED / "preferences-1.json", file)
    source = STORED / "recording-2.bp"
    arguments = [source, "--frames=0:1", "--x=-0.4:1.6:21", "--z=4:6:21"]
    with x_server(tmp_path) as environment, open_window(binary, arguments, environment, tmp_path) as window:
        window.copied("ctrl+c", source.name)
        screen = window.at_rest()
        assert "1100x680" in window.xdotool("getwindowgeometry", window.id)
        window.quit()

    # The target is in the middle of two views, which part at 0.4 of the width, with no sidebar or rulers
    # beside them and the drawer below.
    white = (screen == screen[..., :1]).all(-1) & (screen[..., 0] > 245)
    labels, count = ndimage.label(ndimage.binary_opening(white, iterations=3))
    middles = np.array(ndimage.center_of_mass(white, labels, range(1, count + 1)))
    assert sorted(middles[:, 1]) == pytest.approx([0.2 * 1100, 0.7 * 1100], abs=15)
    assert middles[:, 0] == pytest.approx([245, 245], abs=25)

    again = json.loads(file.read_text())
    assert again["recent"] == [[str(source)], *stored["recent"]]
    for key in stored.keys() - {"format_version", "recent"}:
        assert again[key] == stored[key], key


def test_a_streams_recording_gives_the_clients_images(capture):
    found = capture(STORED / "stream-1.toml", "--settings", STORED / "stream-1-settings.toml")
    assert found.peak() == pytest.approx((0.5, 0, 9))
    expected = np.load(STORED / "stream-1-images.npy")
    np.testing.assert_allclose(found.values, expected, atol=1e-3 * abs(expected).max())
