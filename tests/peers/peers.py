"""Runs mach and ffdas in each of their modes, times them, and checks their images."""

import itertools
import math
import multiprocessing
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from workloads import EDGE, WORKLOADS

# Independent errors add as powers. glbeam promises -55 dB. The peers round a phase of up to 6000 rad to
# float32 several times (-60 dB), and ffdas rounds samples, weights and products to 11 bits (-60 dB in all).
# That makes -53 dB. A wrong sign or window, a lost channel or a delay off by 0.01 sample is well above this.
LIMIT_DB = -50
WARM_UP_MS = 350


@dataclass(frozen=True)
class Mode:
    order: str
    window: str = "uniform"
    algorithm: str = ""
    half: bool = False
    batch: int = 0

    @property
    def precision(self):
        return "fp16" if self.half else "fp32"

    def __str__(self):
        kernel = f"{self.algorithm} {self.precision}" if self.algorithm else self.window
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
        self.order = voxel_order(work, mode.order)
        self.voxels = on_gpu(work.voxels()[self.order])
        self.elements = on_gpu(work.element_positions())

        if work.angles_deg:
            paths = on_gpu(work.directions()) @ self.voxels.T
        else:
            paths = (self.voxels - self.elements[:, None]).norm(dim=-1)
        self.arrivals_s = paths / work.sound_speed

        self.iq = self.ensemble(np.load(folder / "iq.npy"))
        images = np.load(folder / f"{mode.window}.npy")
        self.expected = self.ensemble(images.reshape(len(images), -1)[:, self.order])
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

    def first_image(self, images):
        """Back in glbeam's order of voxels."""
        image = np.empty(len(self.order), np.complex64)
        image[self.order] = images[0].cpu().numpy()
        return image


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
    difference_db: float  # From glbeam's direct image.
    error_db: float  # From the ideal sum.
    mode: str


def measure(peer, name, folder, ideal, mode):
    scene = Scene(WORKLOADS[name], folder, mode)
    run, images = PEERS[peer](scene, mode)
    torch.cuda.synchronize()  # ffdas has a stream of its own.
    elapsed_ms(run)
    warm_up = []
    while sum(warm_up) < WARM_UP_MS:
        warm_up.append(elapsed_ms(run))
    times = gpu_ms(run, min(max(len(warm_up) // 2, 3), 15))
    made = images()
    return Result(
        float(np.median(times)),
        float(np.median(warm_up)),
        scene.worst_frame_db(made),
        ideal.error_db(scene.first_image(made), mode.window),
        str(mode),
    )


class Worker:
    """Measures in another process, which is replaced after a failure, since a CUDA fault spoils it."""

    def __init__(self):
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["torch"])
        self.pool = ProcessPoolExecutor(1, self.context)
        self.mismatches = 0

    def measure(self, peer, name, folder, ideal, mode):
        """Returns nothing unless the mode ran and its images agree."""
        label = f"{name:14}{peer:6}{mode!s:38}"
        try:
            result = self.pool.submit(measure, peer, name, folder, ideal, mode).result()
        except Exception as error:
            print(f"{label}did not run: {error!r:.200}", flush=True)
            self.pool.shutdown()
            self.pool = ProcessPoolExecutor(1, self.context)
            return None
        agrees = result.difference_db <= LIMIT_DB
        self.mismatches += not agrees
        figures = "{:8.3f} ms ({:8.3f} elapsed) {:6.1f} dB from glbeam, {:5.1f} from the ideal".format(
            *result
        )
        print(label + figures + ("" if agrees else "  DIFFERS"), flush=True)
        return result if agrees else None

    def best(self, peer, name, folder, ideal):
        """The fastest result in each of the peer's precisions, or None where no mode ran and agreed."""
        results = defaultdict(list)
        for mode in modes_of(peer, WORKLOADS[name]):
            results[mode.precision].append(self.measure(peer, name, folder, ideal, mode))
        return {precision: min(filter(None, found), default=None) for precision, found in results.items()}
