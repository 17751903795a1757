"""What an output may replace, and what it leaves behind."""

import signal
import stat
import subprocess
import time

import numpy as np
import pytest
import scipy.io
from test_read_description import RF, describe

SMALL = ["--x=-2:2:5", "--z=8:15:8"]
DEMO = ["--demo=plane-wave", "--transmits=1", *SMALL]


@pytest.mark.parametrize("extension", ["npy", "uff", "png"])
def test_an_output_keeps_the_mode_and_spares_a_write_protected_file(cli, refusal, tmp_path, extension):
    output = tmp_path / f"image.{extension}"
    output.write_text("old")
    output.chmod(0o444)
    assert "write-protected" in refusal("capture", *DEMO, "-o", output)
    assert output.read_text() == "old"
    output.chmod(0o660)
    cli("capture", *DEMO, "-o", output)
    assert output.read_bytes() != b"old"
    assert stat.S_IMODE(output.stat().st_mode) == 0o660
    assert list(tmp_path.iterdir()) == [output]


def write_runs(cli, folder, extension):
    """Three recordings of unequal length, and what must come before them on the command line."""
    files = [folder / f"run_{frames}.{extension}" for frames in (1, 2, 3)]
    for frames, file in enumerate(files, 1):
        data = np.float32([RF] * frames)
        if extension == "npy":
            np.save(file, data)
        elif extension == "mat":
            scipy.io.savemat(file, {"data": data})
        else:
            cli("simulate", *DEMO[:2], f"--frames=0:{frames}", "-o", file)
    array = "array = 'data'; " * (extension == "mat")
    description = describe(folder, f"{array}axes = ['frame', 'event', 'channel', 'sample']")
    return [description] * (extension != "uff"), files


@pytest.mark.parametrize("extension", ["npy", "mat", "uff"])
def test_a_forgotten_output_name_costs_no_recording(cli, refusal, tmp_path, extension):
    first, files = write_runs(cli, tmp_path, extension)
    before = files[0].read_bytes()
    for option, count in [("-o", 3), ("-o", 2), ("--targets", 3), ("--save-settings", 3)]:
        message = refusal("capture", *first, *SMALL, option, *files[:count])
        assert f"run_1.{extension}: it holds channel data" in message
    assert files[0].read_bytes() == before

    image = tmp_path / f"image.{extension}"
    cli("capture", *first, *files, *SMALL, "-o", image)
    all_three = image.read_bytes()
    cli("capture", *first, *files[1:], *SMALL, "-o", image)
    assert image.read_bytes() != all_three


def test_an_image_like_the_one_compared_with_is_replaced(cli, tmp_path):
    np.save(tmp_path / "rf.npy", RF)
    capture = ["capture", describe(tmp_path), *SMALL, "-o", tmp_path / "new.npy"]
    cli(*capture, "-o", tmp_path / "old.npy")
    cli(*capture, "--compare", tmp_path / "old.npy")


@pytest.fixture
def writing(binary, tmp_path):
    """A capture that has been stopped, and its partial file."""
    endless = ["--demo=plane-wave", "--frames=0:32", "--x=-9:9:400", "--z=5:40:1000"]
    command = [binary, "capture", *endless, "-o", tmp_path / "long.npy"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (partials := list(tmp_path.glob(".*.partial"))):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        yield process, partials[0]
        process.kill()


def test_only_the_partial_files_of_this_machine_s_dead_processes_are_removed(cli, writing, tmp_path):
    process, partial = writing
    machine = partial.name.split("-")[1]
    foreign = partial.with_name(partial.name.replace(machine, "0" * len(machine)))
    foreign.touch()
    cli("capture", *DEMO, "-o", tmp_path / "a.npy")
    assert partial.exists()
    process.kill()
    process.wait()
    cli("capture", *DEMO, "-o", tmp_path / "a.npy")
    assert sorted(tmp_path.iterdir()) == [foreign, tmp_path / "a.npy"]


def test_a_crash_leaves_no_partial_file(writing, tmp_path):
    process, _ = writing
    process.send_signal(signal.SIGABRT)
    process.send_signal(signal.SIGCONT)
    assert process.stderr.read() == "glbeam: crashed: Aborted\n"
    assert process.wait() == -signal.SIGABRT
    assert list(tmp_path.iterdir()) == []
