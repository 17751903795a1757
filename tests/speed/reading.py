"""How fast compressed files reach the GPU on more and more cores, on Linux.

    python tests/speed/reading.py build/python

It needs h5py, hdf5plugin and the program zstd.
"""

import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

FRAMES, CAPTURE_FRAMES = 384, 8
FRAME = np.random.default_rng(1).normal(0, 300, (11, 128, 1024)).astype(np.int16)
DESCRIPTION = """version = 1
data = { array = "rf", axes = ["frame", "event", "channel", "sample"] }
probe = { type = "linear", pitch_mm = 0.3 }
transmit = { type = "plane", angles_deg = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5], time_zero = "origin" }
[timing]
sampling_frequency_mhz = 20
center_frequency_mhz = 5
start_time_us = 0
sound_speed_m_per_s = 1540
"""


def write_hdf5(folder, **storage):
    (folder / "rf.toml").write_text(DESCRIPTION)
    with h5py.File(folder / "rf.h5", "w") as file:
        rf = file.create_dataset("rf", (FRAMES, *FRAME.shape), FRAME.dtype, **storage)
        rf[0] = FRAME
        for frame in range(1, FRAMES):
            if not storage:
                rf[frame] = FRAME
                continue
            for event in range(0, len(FRAME), rf.chunks[1]):  # Compressing each anew would take minutes.
                rf.id.write_direct_chunk((frame, event, 0, 0), rf.id.read_direct_chunk((0, event, 0, 0))[1])
    return [folder / "rf.toml", folder / "rf.h5"]


def write_captures(folder):
    from bp_files import TPW, write_bp

    def sequence(blocks):
        return blocks.add("2i", blocks.add("11f", *range(-5, 6)), blocks.add("11B", *[0x22] * 11))

    path = write_bp(folder / "rf.bp", FRAME, TPW, sequence, version=2)
    header = bytearray(path.read_bytes()[: -4 * FRAME.size])
    struct.pack_into("<I3i", header, 28, CAPTURE_FRAMES, 0, -1, 1)  # int16, in compressed side files
    path.write_bytes(header)
    (folder / "rf.bin").write_bytes(FRAME.transpose(1, 0, 2).tobytes() * CAPTURE_FRAMES)
    subprocess.run(["zstd", "-q", folder / "rf.bin", "-o", folder / "rf_00.zst"], check=True)
    for capture in range(1, FRAMES // CAPTURE_FRAMES):
        shutil.copy(folder / "rf_00.zst", folder / f"rf_{capture:02}.zst")
    return [path]


def gigabytes_a_second(files):
    import glbeam

    recording = glbeam.load(*files)
    beamformer = glbeam.Beamformer(recording, x=(0, 1e-3, 8), y=(0, 0, 1), z=(10e-3, 11e-3, 8))
    beamformer(recording)
    start = time.perf_counter()
    beamformer(recording)
    return FRAMES * FRAME.nbytes / (time.perf_counter() - start) / 1e9


def main(package, *files):
    sys.path[:0] = [package, str(Path(__file__).parents[1] / "python")]
    if files:
        return print(f"{gigabytes_a_second(files):.2f}", end="")
    blosc = hdf5plugin.Blosc("zstd", shuffle=hdf5plugin.Blosc.BITSHUFFLE)
    writers = {
        "HDF5, plain": write_hdf5,
        "HDF5, blosc": lambda folder: write_hdf5(folder, chunks=(1, *FRAME.shape), **blosc),
        "HDF5, gzip": lambda folder: write_hdf5(
            folder, chunks=(1, 1, 128, 1024), compression="gzip", shuffle=True
        ),
        ".bp captures, zstd": write_captures,
    }
    cores = sorted(os.sched_getaffinity(0))
    for name, write in writers.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = write(Path(folder))
            for count in sorted({1, min(4, len(cores)), len(cores)}):
                command = [
                    "taskset",
                    "-c",
                    ",".join(map(str, cores[:count])),
                    sys.executable,
                    __file__,
                    package,
                    *paths,
                ]
                print(f"{name} on {count}: {subprocess.check_output(command, text=True)} GB/s")


if __name__ == "__main__":
    main(*sys.argv[1:])
