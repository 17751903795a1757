"""What is past a limit is refused by name before it is allocated, under a cap on memory and time."""

import os
import resource
import struct

import h5py
import numpy as np
import pytest

pytestmark = pytest.mark.unsanitized

TIMING = {
    "sampling_frequency_mhz": 20,
    "center_frequency_mhz": 5,
    "start_time_us": 0,
    "sound_speed_m_per_s": 1540,
}


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Each of the software renderer's threads has a stack, which counts against the cap.
    monkeypatch.setenv("LP_NUM_THREADS", "2")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.fixture
def refused(refusal):
    def run(*arguments):
        before = set(os.listdir())
        line = refusal("capture", *arguments, "-o", "image.npy", preexec_fn=capped)
        assert set(os.listdir()) == before
        return line

    return run


def described(shape=(1, 1, 8, 100), chunks=None, pitch_mm=0.3, **timing):
    """HDF5 stores nothing of an array that was never written, so it may have any size."""
    with h5py.File("rf.h5", "w") as file:
        file.create_dataset("rf", shape, np.int16, chunks=chunks, compression="gzip" if chunks else None)
    with open("rf.toml", "w") as file:
        file.write(f"""version = 1
data = {{ file = "rf.h5", array = "rf", axes = ["frame", "event", "channel", "sample"] }}
probe = {{ type = "linear", pitch_mm = {pitch_mm} }}
transmit = {{ type = "plane", angles_deg = 0 }}
[timing]
""")
        file.writelines(f"{key} = {value}\n" for key, value in (TIMING | timing).items())
    return "rf.toml"


def test_an_ordinary_recording_passes_under_the_same_cap(cli):
    cli("capture", described(), "-o", "image.npy", preexec_fn=capped)


@pytest.mark.parametrize(
    ("description", "limit"),
    [
        ({"shape": (1, 1, 20_000, 100)}, "channels are more than the limit of 16384"),
        ({"shape": (1, 20_000, 8, 100)}, "events are more than the limit of 16384"),
        ({"shape": (1, 1, 8, 2_000_000)}, "samples in a trace are more than the limit of 1048576"),
        ({"shape": (1, 8192, 8192, 4)}, "traces in a frame are more than the limit of 16777216"),
        ({"shape": (1, 1024, 1024, 4096)}, "the limit is 2000 MB"),
        ({"shape": (1 << 21, 1, 8, 100), "chunks": (1 << 21, 1, 8, 100)}, "the limit is 2000000000"),
        ({"sampling_frequency_mhz": 20e6}, "the sampling frequency is 2e+07 MHz; the limits"),
        ({"center_frequency_mhz": 5e6}, "the centre frequency is 5e+06 MHz; the limits"),
        ({"sound_speed_m_per_s": 1.54}, "the sound speed is 1.54 m/s; the limits"),
        ({"start_time_us": 1e30}, "the start time is 1e+24 s; the limits"),
        ({"pitch_mm": 1e9}, "the limits are 0 and 100 m"),
        ({"chirp_duration_us": 1e5, "chirp_start_mhz": 4, "chirp_end_mhz": 6}, "8191 taps"),
    ],
)
def test_a_recording_past_a_limit(refused, description, limit):
    assert limit in refused(described(**description))


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        (["--x=0:1:70000"], "limit of 65535"),
        (["--x=0:1:1000", "--y=0:1:1000", "--z=1:2:1000"], "limit of 250000000"),
        (["--x=0:1:15000", "--z=1:2:15000", "--gpu-memory=1G"], "1024 MiB of GPU memory"),
    ],
)
def test_a_grid_past_a_limit(refused, options, limit):
    assert limit in refused(described(), *options)


def test_an_average_larger_than_the_gpu_s_memory(refused):
    options = ["--x=0:1:1000", "--z=1:2:1000", "--average=200", "--gpu-memory=1G"]
    assert "limit is 1024 MiB" in refused(described((200, 1, 8, 100)), *options)


def test_an_output_larger_than_the_disk(refused):
    assert "MB free" in refused(described((1 << 30, 1, 8, 100)), "--x=0:1:1000", "--z=1:2:1000")


def test_a_short_bp_file_that_claims_millions_of_traces(refused, cli, tmp_path):
    cli("simulate", "--demo=hercules", "--transmits=4", "-o", "scan.bp")
    header = bytearray((tmp_path / "scan.bp").read_bytes())
    struct.pack_into("<2I", header, 16, 4096 * 8, 4096)
    struct.pack_into("<i3I", header, 64, -1, 8, 4096, 4096)
    (tmp_path / "scan.bp").write_bytes(header)
    assert "the dimensions call for" in refused("scan.bp")


def test_memory_that_really_runs_out_is_reported_and_leaves_nothing(cli):
    if "llvmpipe" not in cli("info").stdout.splitlines()[0]:
        pytest.skip("only a software renderer's memory can be capped")
    grid = ["--x=0:1:9000", "--z=1:2:9000"]
    result = cli("capture", described(), *grid, "-o", "image.npy", status=1, preexec_fn=capped)
    assert "the GPU ran out of memory while allocating" in result.stderr
    assert sorted(os.listdir()) == ["rf.h5", "rf.toml"]
