"""Each frame has its own scale and its own check; numbers leave at full precision."""

import re
import subprocess
import sys
import tomllib

import echoes as e
import glbeam
import numpy as np
import pytest
from described import ELEMENTS, GRID, describe, difference_db, from_arrays
from desktop import open_window, x_server
from scanner import as_int16, forces_echoes

FLAT = {"type": "plane", "angles_deg": 0}
REGION = ["--x=-3:3:25", "--z=8:15:57"]
CLEAN = np.float32(e.analytic([e.plane(0)], ELEMENTS, e.clock()).real)
WARNING_BANNER = (66, 48, 14)


def faulty_series():
    series = np.repeat(CLEAN[None], 300, axis=0)
    series[5, 0, 0, 0] = 1.7e12
    series[290, 0, :, 0] = 4e6
    series[[8, 9, 10, 200]] = 0
    series[299, 0, 3, 100] = np.nan
    return series


def assert_names_the_frames(lines):
    frames_of = {
        word: re.search(r"frames? [-\d, ]+", line)[0]
        for line in lines
        for word in ("stamp", "zero", "NaN")
        if word in line
    }
    assert frames_of == {"stamp": "frames 5, 290", "zero": "frames 8-10, 200", "NaN": "frame 299"}


@pytest.mark.parametrize("precision", ["fast", "full"])
def test_a_faulty_frame_is_named_and_spoils_no_other(cli, tmp_path, precision):
    command = [*REGION, f"--precision={precision}", "-o", tmp_path / "a.npy"]
    assert (
        cli("capture", describe(tmp_path, np.repeat(CLEAN[None], 300, axis=0), FLAT), *command).stderr == ""
    )
    clean = np.load(tmp_path / "a.npy")
    lines = cli("capture", describe(tmp_path, faulty_series(), FLAT), *command).stderr.splitlines()
    assert_names_the_frames(lines)
    assert all(line.startswith("glbeam: warning: ") for line in lines)
    assert any("use full precision" in line for line in lines) == (precision == "fast")
    others = np.setdiff1d(np.arange(300), [5, 290, 8, 9, 10, 200, 299])
    assert np.array_equal(np.load(tmp_path / "a.npy")[others], clean[others])


@pytest.mark.parametrize(
    "settings", [{}, {"average": 3}, {"mode": "power", "ensemble": 100, "gpu_memory": 2**21}]
)
def test_python_names_the_frames_however_they_are_used(settings):
    recording = from_arrays(faulty_series(), np.zeros((1, len(ELEMENTS))))
    beamformer = glbeam.Beamformer(recording, **GRID, **settings)
    with pytest.warns(RuntimeWarning) as caught:
        beamformer(recording)
    assert_names_the_frames([str(warning.message) for warning in caught])


def test_strong_and_weak_echoes_are_no_fault(cli, tmp_path):
    ring_down = 1e4 * np.exp(-e.clock() / 0.2e-6) * np.cos(2 * np.pi * e.FC * e.clock())
    noise = 1e-7 * np.random.default_rng(0).normal(size=CLEAN.shape)
    series = np.float32([CLEAN + ring_down, CLEAN + noise, 1e-20 * CLEAN, 1e20 * CLEAN, np.sign(CLEAN)])
    assert cli("capture", describe(tmp_path, series, FLAT), *REGION, "-o", tmp_path / "a.npy").stderr == ""


def test_the_live_log_names_the_frames_even_after_the_last(serve, client):
    server = serve()
    client.kaiser()
    client.ok(client.push_simple_parameters(client.parameters(data_kind=client.DataKind_Float32)))
    clean = np.float32(as_int16(forces_echoes()))
    stamped, broken = clean.copy(), clean.copy()
    stamped[0, 0, 0], broken[1, 1, 1] = 1.7e12, np.inf
    for frame in clean, stamped, clean, 0 * clean, broken:
        client.ok(client.push(frame))
    lines = []
    while not all(word in "".join(lines) for word in ("stamp", "zero", "NaN")):
        lines.append(server.stderr.readline())
        assert lines[-1], lines
    assert "warning: frame 1: a few samples" in "".join(lines)
    assert "warning: frame 3: the image is zero" in "".join(lines)
    assert "warning: frame 4: some samples are NaN" in "".join(lines)
    assert not any("frame 0" in line or "frame 2" in line for line in lines)


def test_the_window_warns_of_a_faulty_frame_and_of_settings_for_another_recording(binary, tmp_path):
    path = describe(tmp_path, faulty_series()[4:6], FLAT)
    (tmp_path / "other.toml").write_text("version = 1\nsound_speed = 1480\n")
    with (
        x_server(tmp_path) as environment,
        open_window(binary, [path, *REGION], environment, tmp_path) as window,
    ):

        def banner():
            return np.argwhere((window.screen() == WARNING_BANNER).all(axis=-1))

        window.copied("ctrl+c", "--frames=0:1")
        window.at_rest()
        assert len(banner()) == 0
        window.keys("Right")
        window.wait_for(lambda: len(banner()) > 2000, "the frame's warning")
        window.at_rest()
        window.click((banner()[:, 1].min() + 30, banner()[:, 0].max() - 18))
        window.wait_for(lambda: len(banner()) == 0, "it to be dismissed")
        window.choose_file("ctrl+l", tmp_path / "other.toml")
        window.wait_for(lambda: len(banner()) > 2000, "the warning of the settings")
        window.quit()


def test_numbers_leave_at_full_precision_and_pictures_stay_fast(cli, tmp_path):
    source = describe(tmp_path, CLEAN, FLAT)

    def written(name, *options):
        cli(
            "capture",
            source,
            *REGION,
            "-o",
            tmp_path / name,
            "--save-settings",
            tmp_path / "s.toml",
            *options,
        )
        return (tmp_path / name).read_bytes(), tomllib.loads((tmp_path / "s.toml").read_text())["precision"]

    full, fast = (written("a.npy", f"--precision={precision}") for precision in ("full", "fast"))
    assert full[0] != fast[0]
    (tmp_path / "s.toml").rename(tmp_path / "fast.toml")
    assert written("a.npy") == full
    assert written("a.npy", "--settings", tmp_path / "fast.toml") == fast
    # A picture's settings must not make later numbers fast.
    picture = written("a.png", "--dynamic-range=120")
    assert picture == (written("a.png", "--dynamic-range=120", "--precision=fast")[0], "default")


def test_a_users_own_clutter_filter_finds_the_blood_in_pythons_default_images():
    blood = e.analytic([e.plane(0)], ELEMENTS, e.clock(), e.TARGETS[:1] + 1e-4 * e.X).real
    series = np.float32([CLEAN, CLEAN + 1e-3 * blood])
    recording = from_arrays(series, np.zeros((1, len(ELEMENTS))))
    beamformer = glbeam.Beamformer(recording, **GRID)
    assert beamformer.settings["precision"] == "full"
    expected = beamformer(1e-3 * blood)
    assert difference_db(np.diff(beamformer(recording), axis=0), expected) < -50
    assert (
        difference_db(
            np.diff(glbeam.Beamformer(recording, **GRID, precision="fast")(recording), axis=0), expected
        )
        > -30
    )


DAEMONS = """
import threading, time, glbeam
recording = glbeam.demo("plane-wave")
def work():
    while True:
        glbeam.Beamformer(recording, x=(-0.01, 0.01, {points}), z=(0.01, 0.03, {points}))(recording[0:2])
        begun.set()
begun = threading.Event()
for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
{wait}
"""


@pytest.mark.parametrize(("points", "wait"), [(16, "begun.wait()"), (4000, "time.sleep(2)"), (16, "")])
def test_python_exits_cleanly_while_daemon_threads_beamform(points, wait):
    script = DAEMONS.format(points=points, wait=wait)
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
