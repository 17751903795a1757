"""The bench's scenes, noise for them, and the ideal sum of that noise. It shares no code with glbeam."""

import math
from dataclasses import dataclass

import numpy as np

# The noise's, at -6 dB, over the sampling rate. The factorized sum designs its taps for it.
BANDWIDTH = 0.333
STORED_FRAMES = 2
# A receiver this near a hard aperture's edge, relatively, may be rounded in or out. Its voxel is left out.
EDGE = 1e-5
IDEAL_VOXELS = 1000
# A cubic through samples this much denser is within -75 dB of the band-limited value.
OVERSAMPLING = 4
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

    def voxels(self):
        """Positions in metres, x running fastest."""
        z, y, x = np.meshgrid(*(np.linspace(*axis) * MM for axis in reversed(self.axes_mm)), indexing="ij")
        return np.stack([x, y, z], -1).reshape(-1, 3)

    def element_positions(self):
        x, y = np.meshgrid(*((np.arange(n) - (n - 1) / 2) * self.pitch_mm * MM for n in self.elements))
        return np.stack([x, y, 0 * x], -1).reshape(-1, 3)

    def directions(self):
        angles = np.radians(self.angles_deg)
        return np.stack([np.sin(angles), 0 * angles, np.cos(angles)], -1)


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
bandwidth_percent = {100 * BANDWIDTH * work.rate_hz / work.mixing_hz}
demodulation_frequency_mhz = {work.mixing_hz / 1e6}
[probe]
{probe}
pitch_mm = {work.pitch_mm}
[transmit]
{transmit}
"""


def noise_of(work):
    """Band-limited IQ, by frame, event, channel and sample."""
    channels = math.prod(work.elements)
    shape = (min(work.frames, STORED_FRAMES), len(work.angles_deg) or channels, channels, work.samples)
    spectrum = np.random.default_rng(1).standard_normal((*shape, 2), np.float32).view(np.complex64)[..., 0]
    band = np.exp(-((np.fft.fftfreq(work.samples) / 0.2) ** 2))
    return np.fft.ifft(spectrum * band, norm="ortho").astype(np.complex64)


def band_limited(traces, places):
    """Each trace at its row of places, in samples. The noise is periodic, and no echo falls off its ends."""
    samples = traces.shape[1]
    spectrum = np.zeros((len(traces), samples * OVERSAMPLING), complex)
    bins = np.fft.ifftshift(np.arange(samples) - samples // 2)
    spectrum[:, bins] = np.fft.fft(traces.astype(complex), norm="forward")
    dense = np.fft.ifft(spectrum, norm="forward")
    whole = (places * OVERSAMPLING).astype(int)
    t = places * OVERSAMPLING - whole
    a, b, c, d = (np.take_along_axis(dense, whole + tap, 1) for tap in (-1, 0, 1, 2))
    return t * (t - 1) / 6 * ((t + 1) * d - (t - 2) * a) + (t + 1) * (t - 2) / 2 * ((t - 1) * b - t * c)


def difference_db(values, expected):
    return float(20 * np.log10(np.linalg.norm(values - expected) / np.linalg.norm(expected)))


class IdealSum:
    """One frame's delay-and-sum in float64 with band-limited interpolation, on voxels drawn from a seed."""

    def __init__(self, work, frame):
        voxels, elements = work.voxels(), work.element_positions()
        drawn = np.random.default_rng(2).permutation(len(voxels))[:IDEAL_VOXELS]
        voxels = voxels[drawn]
        offsets = voxels - elements[:, None]
        ways_back = np.linalg.norm(offsets, axis=-1)
        ways_out = work.directions() @ voxels.T if work.angles_deg else ways_back

        heard = np.zeros(ways_back.shape, complex)
        for traces, way_out in zip(frame, ways_out, strict=True):
            times = (way_out + ways_back) / work.sound_speed
            echoes = band_limited(traces, (times - work.start_s) * work.rate_hz)
            heard += echoes * np.exp(2j * np.pi * work.mixing_hz * times)

        radii = 2 * work.f_number * np.linalg.norm(offsets[..., :2], axis=-1) / voxels[:, 2]  # 1 at the edge
        kept = np.abs(radii - 1).min(0) > EDGE
        weights = {"uniform": radii < 1, "hann": (radii < 1) * np.cos(np.pi / 2 * radii) ** 2}
        self.indices = drawn[kept]
        self.values = {window: (weight * heard).sum(0)[kept] for window, weight in weights.items()}

    def error_db(self, image, window):
        """Takes the whole image of that frame, x running fastest."""
        return difference_db(image.reshape(-1)[self.indices], self.values[window])
