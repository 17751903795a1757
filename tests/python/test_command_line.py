"""Options, settings files, comparisons, exit codes, and outputs that appear whole or not at all."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time
import tomllib

import numpy as np
import pytest

SMALL = ["--demo=plane-wave", "--transmits=1", "--x=-4:4:21", "--z=15:25:33"]

DESCRIPTION = """
version = 1
data = { file = "samples.npy", axes = ["event", "channel", "sample"] }
probe = { type = "linear", pitch_mm = 0.3 }
transmit = { type = "plane", angles_deg = [0], time_zero = "origin" }

[timing]
sampling_frequency_mhz = 20
center_frequency_mhz = 5
start_time_us = 0
sound_speed_m_per_s = 1540
"""


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def recording(cli, tmp_path_factory):
    file = tmp_path_factory.mktemp("recording") / "plane wave 超音波.uff"
    cli("simulate", "--demo=plane-wave", "--transmits=1", "--frames=0:3", "-o", file)
    return file


def test_help_names_commands_and_demos_and_version(cli):
    text = cli("--help").stdout
    for word in ("capture", "info", "simulate", "bench", "hercules", "forces", "plane-wave", "--f-number"):
        assert word in text
    assert re.fullmatch(r"glbeam \d+\.\d+\.\d+\n", cli("--version").stdout)


def test_the_manual_has_every_option(cli, root):
    manual = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    for command in ("capture", "info", "simulate", "bench", "serve"):
        options = set(re.findall(r"(?<![\w-])--(?!no-)[a-z][a-z-]*", cli(command, "--help").stdout))
        assert [option for option in options if not re.search(rf"{option}(?![\w-])", manual)] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.mat"], "missing.mat"),
        (["two\nlines.mat"], "lines.mat"),
        (["--demo=nothing"], "nothing"),
        (["--demo=forces", "a.mat"], "--demo"),
        (["--demo=forces", "--transmits=7"], "7"),
        ([*SMALL, "--bogus"], "--bogus"),
        ([*SMALL, "--sound-speed=1.54"], "--sound-speed"),
        ([*SMALL, "--interpolation=sinc"], "nearest|linear|cubic"),
        ([*SMALL, "--frames=100000:"], "100000"),
        ([*SMALL, "--acquisition=3"], "acquisition 3"),
        ([*SMALL, "--x=-4:4:100000", "--z=1:9:100000"], "limit"),
        ([*SMALL, "--device=99"], "device 99"),
        ([*SMALL, "--gpu-memory=lots"], "--gpu-memory"),
        ([*SMALL, "--shaders=nowhere"], "nowhere"),
        ([*SMALL, "--settings=nothing.toml"], "nothing.toml"),
        ([*SMALL, "--tolerance=40"], "--compare"),
        ([*SMALL, "--compare=nothing.npy"], "nothing.npy"),
        ([*SMALL, "-o", "image.jpg"], ".png"),
        ([*SMALL, "-o", "nowhere/image.png"], "nowhere/image.png"),
        ([*SMALL, "--targets=image.npy"], "two outputs"),
        ([*SMALL, "--x=-4:4:15000", "--z=1:9:15000", "--frames=0:2", "-o", "big.mat"], "2 GiB"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(refusal, arguments, cause):
    assert cause in refusal("capture", "-o", "image.npy", *arguments)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["capture", "--demo=forces"],
        ["simulate", "-o", "a.bp", "--f-number=1"],
        ["info", "--f-number=1"],
        ["-o", "a.png"],
    ],
)
def test_no_option_is_ignored(refusal, arguments):
    assert refusal(*arguments)


def test_without_usable_gl_it_says_so(cli):
    no_driver = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    (line,) = cli("capture", *SMALL, "-o", "a.png", status=1, env=no_driver).stderr.splitlines()
    assert "GL" in line
    assert os.listdir() == []


def test_without_a_display_the_window_writes_a_new_picture(cli, tmp_path):
    (tmp_path / "glbeam.png").write_text("mine")
    assert str(tmp_path / "glbeam-2.png") in cli(*SMALL).stderr
    assert (tmp_path / "glbeam-2.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "glbeam.png").read_text() == "mine"
    for _ in range(2):
        cli(*SMALL, "--frames=0:2")
    assert len(os.listdir()) == 6


def test_info_describes_the_acquisition_settings_and_plan(cli, recording):
    info = json.loads(cli("info", recording, "--json", "--x", "-4:4:21", "--sound-speed", "1480").stdout)
    assert info["acquisition"]["frames"] == 3
    assert info["acquisition"]["events"] == 1
    assert info["settings"]["x"] == {"first": -4, "last": 4, "count": 21}
    assert info["settings"]["sound_speed"] == 1480
    assert info["images"]["shape"] == [3, info["settings"]["z"]["count"], 1, 21]
    assert info["plan"]["passes"]
    assert "1480 m/s" in cli("info", recording, "--sound-speed=1480").stdout


def test_a_long_recording_is_planned_in_batches_for_the_ensemble_kernel(cli):
    def plan(frames):
        options = ["--demo=plane-wave", "--transmits=1", f"--frames=0:{frames}", "--json"]
        return json.loads(cli("info", *options).stdout)["plan"]

    one, many = plan(1), plan(32)
    assert one["passes"][-1]["baked"]["KERNEL"] != "ensemble"
    assert many["passes"][-1]["baked"]["KERNEL"] == "ensemble"
    assert many["memory_bytes"] > 16 * one["memory_bytes"]


def test_info_without_a_source_lists_the_devices(cli):
    devices = json.loads(cli("info", "--json").stdout)["devices"]
    assert f"0: {devices[0]['renderer']}" in cli("info").stdout


def test_info_lists_the_arrays_of_a_file_it_cannot_interpret(cli):
    np.save("samples.npy", np.zeros((3, 17, 100), np.int16))
    assert "3 x 17 x 100" in cli("info", "samples.npy", status=2).stdout


def test_bench_reports_the_time_and_error_of_named_workloads(cli, refusal):
    report = json.loads(cli("bench", "decode-16", "forces-linear", "--json", "--core-gl").stdout)
    decode, forces = report["workloads"]
    assert (decode["name"], forces["name"]) == ("decode-16", "forces-linear")
    assert min(report["copy_gb_s"], decode["ms"], forces["ms"]) > 0
    assert decode["error_db"] < -120
    assert forces["error_db"] < -55
    assert "forces-linear" in cli("bench", "--help").stdout
    assert "nothing" in refusal("bench", "nothing")


def test_frames_default_to_all_for_data_and_one_for_pictures_and_demos(cli, recording):
    cli("capture", recording, *SMALL[2:], "-o", "all.npy", "-o", "first.png")
    cli("capture", recording, *SMALL[2:], "--frames=1:", "-o", "rest.npy", "-o", "rest.png")
    cli("capture", *SMALL, "-o", "demo.npy")
    assert sorted(name for name in os.listdir() if "png" in name) == [
        "first.png",
        "rest_0000.png",
        "rest_0001.png",
    ]
    assert [len(np.load(f"{name}.npy")) for name in ("all", "rest", "demo")] == [3, 2, 1]
    assert json.loads(cli("info", *SMALL, "--json").stdout)["images"]["shape"][0] == 1
    whole = np.load("all.npy")
    np.testing.assert_allclose(np.load("rest.npy"), whole[1:], atol=2e-3 * np.abs(whole).max())


def test_saved_settings_reproduce_a_figure_and_flags_override_them(cli, recording, tmp_path):
    cli("capture", recording, "--dynamic-range=41.5", "--axes", "--save-settings=a.toml", "-o", "a.png")
    saved = tomllib.loads((tmp_path / "a.toml").read_text())
    assert (saved["version"], saved["dynamic_range"], saved["axes"]) == (1, 41.5, True)
    assert "default" not in [saved[key] for key in ("x", "z", "f_number", "decimation", "white_level")]

    cli("capture", recording, "--settings=a.toml", "--save-settings=b.toml", "-o", "b.png")
    assert (tmp_path / "b.png").read_bytes() == (tmp_path / "a.png").read_bytes()
    assert (tmp_path / "b.toml").read_text() == (tmp_path / "a.toml").read_text()

    cli("capture", recording, "--no-axes", "--f-number=2.25", "--settings=a.toml", "--save-settings=c.toml")
    assert tomllib.loads((tmp_path / "c.toml").read_text()) == {**saved, "axes": False, "f_number": 2.25}


def test_compare_exits_3_past_the_tolerance(cli):
    cli("capture", *SMALL, "--frames=0:2", "-o", "reference.npy")
    compare = ["capture", *SMALL, "--frames=0:2", "--compare=reference.npy"]
    assert "exactly" in cli(*compare).stdout

    reference = np.load("reference.npy").astype(np.complex128)
    reference[1] /= 1.01
    np.save("reference.npy", reference)
    assert "-40.0 dB in frame 1" in cli(*compare, status=3).stdout
    cli(*compare, "--tolerance", "-39")
    cli(*compare, "--tolerance", "41", status=3)
    assert "it holds 2 x 33 x 1 x 21" in cli(*compare, "--frames=0:1", status=3).stdout

    reference[0, 0, 0, 0] = np.nan
    np.save("reference.npy", reference)
    cli(*compare, "--tolerance=1", status=3)


def test_an_input_is_never_replaced(cli, refusal, recording, tmp_path):
    shutil.copy(recording, "in.uff")
    os.symlink("in.uff", "link.uff")
    cli("capture", *SMALL, "--save-settings=in.toml", "-o", "in.npy")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "is an input" in refusal("capture", "in.uff", "-o", "./link.uff")
    assert "is an input" in refusal("capture", *SMALL, "--compare=in.npy", "-o", "in.npy")
    assert "is an input" in refusal("capture", *SMALL, "--settings=in.toml", "--save-settings=in.toml")
    assert "is an input" in refusal("info", "in.uff", "--save-settings=in.uff")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_description_protects_the_file_it_points_at(refusal, tmp_path):
    np.save("samples.npy", np.zeros((1, 8, 100), np.int16))
    (tmp_path / "setup.toml").write_text(DESCRIPTION)
    assert "is an input" in refusal("capture", "setup.toml", "-o", "samples.npy")


def test_non_finite_samples_are_reported_and_do_not_blank_the_image(cli, tmp_path):
    samples = np.random.default_rng(1).standard_normal((1, 8, 100), np.float32)
    samples[0, 3, 50] = np.nan
    np.save("samples.npy", samples)
    (tmp_path / "setup.toml").write_text(DESCRIPTION)
    assert "NaN" in cli("capture", "setup.toml", "-o", "image.npy").stderr
    assert 0 < np.abs(np.load("image.npy")).max() < np.inf


@pytest.mark.parametrize("extension", ["png", "npy", "mat", "uff", "nrrd"])
def test_a_write_that_fails_leaves_the_old_file(cli, tmp_path, extension):
    old = tmp_path / f"image.{extension}"
    old.write_text("old")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = cli("capture", *SMALL, "--targets=t.csv", "-o", old.name, status=1, preexec_fn=limit_file_size)
    (line,) = result.stderr.splitlines()
    assert f"cannot write {old.name}" in line
    assert os.listdir() == [old.name]
    assert old.read_text() == "old"


def test_a_terminal_shows_progress_and_ctrl_c_leaves_nothing(binary):
    terminal, errors = pty.openpty()
    slow = ["--demo=hercules", "--x=-4:4:200", "--y=-4:4:200", "--z=4:11:200", "-o", "a.npy", "-o", "a.png"]
    with subprocess.Popen(
        [binary, "capture", *slow],
        stderr=errors,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(errors)
        shown, deadline = b"", time.monotonic() + 120
        while b" %" not in shown and time.monotonic() < deadline:
            shown += os.read(terminal, 1000)
        unfinished = os.listdir()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert b"s left" in shown
    assert b"interrupted" in os.read(terminal, 10000)
    os.close(terminal)
    assert len(unfinished) == 2
    assert os.listdir() == []


def test_the_installed_program_runs_outside_the_checkout(build, tmp_path):
    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path], check=True, capture_output=True)
    subprocess.run([tmp_path / "bin/glbeam", "capture", *SMALL, "--axes", "-o", "a.png"], check=True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "Icon=glbeam" in (tmp_path / "share/applications/glbeam.desktop").read_text()
    assert (tmp_path / "share/icons/hicolor/scalable/apps/glbeam.svg").is_file()
