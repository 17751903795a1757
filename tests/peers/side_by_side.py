"""Times mach and ffdas beside glbeam on an NVIDIA GPU, and checks that all three make the same images.

    pip install numpy torch mach-beamform "ffdas[cuda13]"
    python tests/peers/side_by_side.py build/glbeam [WORKLOAD...]

Each peer is timed in its fastest of several modes. It starts from complex64 on the GPU, in the layout that
it asks for, with its tables of delays ready. Every frame that it made while being timed is then compared with
glbeam's image of the same noise. Exits with 1 if any image differs, or if a peer ran in no mode.
"""

import argparse
import itertools
import json
import math
import multiprocessing
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

# Independent errors add as powers. glbeam promises -55 dB. The peers round a phase of up to 6000 rad to
# float32 several times (-60 dB), and ffdas rounds samples, weights and products to 11 bits (-60 dB in all).
# That makes -53 dB. A wrong sign or window, a lost channel or a delay off by 0.01 sample is well above this.
LIMIT_DB = -50
# A receiver this near a hard aperture's edge, relatively, may be rounded in or out. Its voxel is left out.
EDGE = 1e-5
WARM_UP_MS = 350
STORED_FRAMES = 2
MM = 1e-3


@dataclass(frozen=True)
class Workload:
    """A scene of app/bench/scenes.cpp. With no angles, each element transmits in turn, as in FORCES."""

    elements: tuple[int, int]
    pitch_mm: float
    angles_deg: tuple[float, ...]
    samples: int
    rate_hz: float
    mixing_hz: float
    axes_mm: tuple[tuple[float, float, int], ...]
    f_number: float
    frames: int = 1
    start_s: float = 0
    sound_speed: float = 1540


FLAT = (0, 0, 1)
FAN = tuple(np.linspace(-16, 16, 75).tolist())
WORKLOADS = {
    "disk": Workload(
        (128, 1), 0.298, (0,), 334, 6.667e6, 5e6, ((-12.5, 12.5, 251), FLAT, (10, 35, 251)), 1,
        frames=32, start_s=9.95e-6, sound_speed=1480,
    ),
    "matrix": Workload(
        (32, 32), 0.5, (0,), 512, 3.08e6, 3.08e6, ((-8, 8, 64), (-8, 8, 64), (10, 26, 64)), 0.5, frames=128
    ),
    "pw75": Workload((128, 1), 0.3, FAN, 832, 5.208e6, 5.208e6, ((-19, 19, 387), FLAT, (5, 50, 609)), 1.75),
    "forces-linear": Workload(
        (128, 1), 0.3, (), 2048, 10e6, 5e6, ((-30, 30, 512), FLAT, (10, 140, 1024)), 0.5
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Mode:
    order: str
    window: str = "uniform"
    algorithm: str = ""
    half: bool = False
    batch: int = 0

    def __str__(self):
        kernel = f"{self.algorithm} fp{16 if self.half else 32}" if self.algorithm else self.window
        return f"{kernel}, {self.order}" + (f", {self.batch} frames a call" if self.batch else "")


def modes_of(peer, work):
    orders = ["x first", "tiles"]
    if peer == "mach":
        return [Mode(order, window) for window in ("uniform", "hann") for order in orders]
    kernels = [("ALG1", 0)]
    if work.frames > 1:  # The others are made for batches, and take over four times as long on one frame.
        kernels += [("ALG4", 0), ("ALG2", 0)]
    if work.frames > 64:
        kernels.append(("ALG2", 64))
    return [
        Mode(order, "uniform", algorithm, half, batch)
        for (algorithm, batch), half, order in itertools.product(kernels, (False, True), orders)
    ]


def description_of(work):
    if not work.angles_deg:
        probe, transmit = 'type = "row-column"', 'type = "forces"\nreceive_on = "columns"\ncode = "none"'
    else:
        matrix = work.elements[1] > 1
        probe = f'type = "matrix"\nelements = {list(work.elements)}' if matrix else 'type = "linear"'
        transmit = f'type = "plane"\nangles_deg = {list(work.angles_deg)}\ntime_zero = "origin"'
    return f"""version = 1
[data]
file = "iq.npy"
axes = ["frame", "event", "channel", "sample"]
[timing]
sampling_frequency_mhz = {work.rate_hz / 1e6}
start_time_us = {work.start_s * 1e6}
sound_speed_m_per_s = {work.sound_speed}
center_frequency_mhz = {work.mixing_hz / 1e6}
demodulation_frequency_mhz = {work.mixing_hz / 1e6}
[probe]
{probe}
pitch_mm = {work.pitch_mm}
[transmit]
{transmit}
"""


def capture(glbeam, work, folder):
    """Writes band-limited noise, and glbeam's images of it with each window that a peer has."""
    channels = math.prod(work.elements)
    shape = (min(work.frames, STORED_FRAMES), len(work.angles_deg) or channels, channels, work.samples)
    spectrum = np.random.default_rng(1).standard_normal((*shape, 2), np.float32).view(np.complex64)[..., 0]
    band = np.exp(-((np.fft.fftfreq(work.samples) / 0.2) ** 2))
    np.save(folder / "iq.npy", np.fft.ifft(spectrum * band, norm="ortho").astype(np.complex64))
    (folder / "scan.toml").write_text(description_of(work))
    grid = [f"--{name}={a}:{b}:{n}" for name, (a, b, n) in zip("xyz", work.axes_mm, strict=True)]
    for window in ("uniform", "hann"):
        options = [*grid, f"--f-number={work.f_number}", f"--window={window}", "-o", folder / f"{window}.npy"]
        subprocess.run(
            [glbeam, "capture", folder / "scan.toml", *options], check=True, stdout=subprocess.PIPE
        )


def on_gpu(array):
    return torch.from_numpy(array).cuda()


def voxel_order(work, order):
    """The peers take voxels as a list, and run faster when neighbours in it read the same samples."""
    z, y, x = np.indices([count for _, _, count in reversed(work.axes_mm)]).reshape(3, -1)
    keys = {"x first": (x, y, z), "tiles": (x, y, z, x // 4, y // 4, z // 8)}
    return np.lexsort(keys[order])


class Scene:
    """A workload on the GPU, in metres and float64, with glbeam's images of it."""

    def __init__(self, work, folder, mode):
        self.work = work
        order = voxel_order(work, mode.order)
        z, y, x = np.meshgrid(*(np.linspace(*axis) * MM for axis in reversed(work.axes_mm)), indexing="ij")
        self.voxels = on_gpu(np.stack([x, y, z], -1).reshape(-1, 3)[order])
        x, y = np.meshgrid(*((np.arange(n) - (n - 1) / 2) * work.pitch_mm * MM for n in work.elements))
        self.elements = on_gpu(np.stack([x, y, 0 * x], -1).reshape(-1, 3))

        if work.angles_deg:
            angles = np.radians(work.angles_deg)
            paths = on_gpu(np.stack([np.sin(angles), 0 * angles, np.cos(angles)], -1)) @ self.voxels.T
        else:
            paths = (self.voxels - self.elements[:, None]).norm(dim=-1)
        self.arrivals_s = paths / work.sound_speed

        self.iq = self.ensemble(np.load(folder / "iq.npy"))
        images = np.load(folder / f"{mode.window}.npy")
        self.expected = self.ensemble(images.reshape(len(images), -1)[:, order])
        aside = (self.voxels[:, None, :2] - self.elements[:, :2]).norm(dim=-1)
        self.compared = (2 * work.f_number * aside / self.voxels[:, 2:] - 1).abs().amin(1) > EDGE

    def ensemble(self, stored):
        """Repeats the stored frames, each time with another phase, so that no two are alike."""
        stored = on_gpu(stored)
        return torch.stack(
            [stored[i % len(stored)] * complex(np.exp(1j * i)) for i in range(self.work.frames)]
        )

    def worst_frame_db(self, images):
        expected = self.expected[:, self.compared]
        difference = images[:, self.compared] - expected
        return 20 * (difference.norm(dim=1) / expected.norm(dim=1)).log10().max().item()


def mach_calls(scene, mode):
    # mach's documentation offers this binding to those who want to save its wrapper's 0.1 ms a call.
    from mach.kernel import nb_beamform

    work = scene.work
    events = list(zip(scene.iq.permute(1, 2, 3, 0).contiguous(), scene.arrivals_s.float(), strict=True))
    elements, voxels = scene.elements.float(), scene.voxels.float()
    out = scene.iq.new_zeros((len(voxels), work.frames))
    numbers = (work.f_number, work.start_s, work.rate_hz, work.sound_speed, work.mixing_hz)
    tukey_alpha = float(mode.window == "hann")

    def run():
        out.zero_()
        for iq, arrivals_s in events:
            nb_beamform(iq, elements, voxels, arrivals_s, out, *numbers, tukey_alpha)

    return run, lambda: out.T


def ffdas_calls(scene, mode):
    # The binding under ffdas.das, which in 0.1.1 fails on PyTorch's tensors.
    from ffdas._core import _ffdas, library

    work = scene.work
    batch = mode.batch or work.frames
    iq = scene.iq.transpose(1, 2).clone(memory_format=torch.contiguous_format)
    out = iq.new_zeros((len(iq), len(scene.voxels)))
    samples_a_metre = work.rate_hz / work.sound_speed
    elements, voxels = (scene.elements * samples_a_metre).float(), (scene.voxels * samples_a_metre).float()
    offsets = ((scene.arrivals_s - work.start_s) * work.rate_hz).float()
    weights = torch.ones_like(offsets)
    cones = elements.new_tensor([[0, 0, 1, math.cos(math.atan(0.5 / work.f_number))]] * len(elements))
    wavenum = 2 * math.pi * work.mixing_hz / work.rate_hz
    inputs = (elements, voxels, offsets, weights, cones, wavenum, np.zeros(1, np.complex64))
    kernel = (_ffdas.Algorithm[mode.algorithm], _ffdas.ComputeType["FP16" if mode.half else "FP32"])
    batches = list(zip(iq.split(batch), out.split(batch), strict=True))

    def run():
        for frames, images in batches:
            _ffdas.das(library.get_library_handle(), frames, *inputs, images, *kernel, False)

    # ffdas counts the carrier's phase from the first sample, not from time zero.
    return run, lambda: out * complex(np.exp(2j * math.pi * work.mixing_hz * work.start_s))


PEERS = {"mach": mach_calls, "ffdas": ffdas_calls}


def elapsed_ms(run):
    start = time.perf_counter()
    run()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e3


def gpu_ms(run, repeats):
    """The time of each run in kernels and copies alone, so that Python and launches cost a peer nothing."""
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CUDA], acc_events=True
    ) as profile:
        for _ in range(repeats):
            elapsed_ms(run)
    events = [event for event in profile.events() if event.device_type == torch.autograd.DeviceType.CUDA]
    events.sort(key=lambda event: event.time_range.start)
    return [part.sum() for part in np.array_split([event.device_time / 1e3 for event in events], repeats)]


class Result(NamedTuple):
    gpu_ms: float
    elapsed_ms: float
    difference_db: float
    mode: str


def measure(peer, name, folder, mode):
    scene = Scene(WORKLOADS[name], folder, mode)
    run, images = PEERS[peer](scene, mode)
    torch.cuda.synchronize()  # ffdas has a stream of its own.
    elapsed_ms(run)
    warm_up = []
    while sum(warm_up) < WARM_UP_MS:
        warm_up.append(elapsed_ms(run))
    times = gpu_ms(run, min(max(len(warm_up) // 2, 3), 15))
    return Result(
        float(np.median(times)), float(np.median(warm_up)), scene.worst_frame_db(images()), str(mode)
    )


class Worker:
    """Measures in another process, which is replaced after a failure, since a CUDA fault spoils it."""

    def __init__(self):
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["torch"])
        self.pool = ProcessPoolExecutor(1, self.context)
        self.mismatches = 0

    def measure(self, peer, name, folder, mode):
        """Returns nothing unless the mode ran and its images agree."""
        label = f"{name:14}{peer:6}{mode!s:38}"
        try:
            result = self.pool.submit(measure, peer, name, folder, mode).result()
        except Exception as error:
            print(f"{label}did not run: {error!r:.200}", flush=True)
            self.pool.shutdown()
            self.pool = ProcessPoolExecutor(1, self.context)
            return None
        agrees = result.difference_db <= LIMIT_DB
        self.mismatches += not agrees
        figures = "{:8.3f} ms ({:8.3f} elapsed) {:6.1f} dB".format(*result)
        print(label + figures + ("" if agrees else "  DIFFERS"), flush=True)
        return result if agrees else None

    def best(self, peer, name, folder):
        results = [self.measure(peer, name, folder, mode) for mode in modes_of(peer, WORKLOADS[name])]
        return min(filter(None, results), default=None)


def print_table(glbeam_ms, best):
    print("\n| Workload | glbeam, ms | Peer | GPU, ms | Elapsed, ms | Difference, dB | Best mode | Ratio |")
    print("|---" * 8 + "|")
    for (name, peer), result in best.items():
        cells = "| | | none ran and agreed |"
        if result:
            cells = "{:.3f} | {:.3f} | {:.1f} | {} | {:.1f}".format(*result, result.gpu_ms / glbeam_ms[name])
        print(f"| {name} | {glbeam_ms[name]:.3f} | {peer} | {cells} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("glbeam", help="the program")
    parser.add_argument("workloads", nargs="*", help=f"default: {' '.join(WORKLOADS)}")
    arguments = parser.parse_args()
    names = arguments.workloads or list(WORKLOADS)
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"unknown workloads: {' '.join(sorted(unknown))}")

    bench = json.loads(subprocess.check_output([arguments.glbeam, "bench", *names, "--json"]))
    glbeam_ms = {workload["name"]: workload["from_complex64_ms"] for workload in bench["workloads"]}
    print(f"glbeam on {bench['device']}: {glbeam_ms}")
    print(", ".join(f"{package} {version(package)}" for package in ("mach-beamform", "ffdas", "torch")))

    worker, best = Worker(), {}
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            capture(arguments.glbeam, WORKLOADS[name], Path(folder))
            for peer in PEERS:
                best[name, peer] = worker.best(peer, name, Path(folder))

    print_table(glbeam_ms, best)
    print(f"\n{worker.mismatches} modes differ from glbeam by more than {LIMIT_DB} dB.")
    return 1 if worker.mismatches or not all(best.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
