"""Echoes of point targets, worked out in NumPy, for the tests that write files for glbeam to read.

PYTEST_DONT_REWRITE, since it is imported before it is named as a plugin.
"""

import functools
import re

import numpy as np
import pytest

C, FC, FS = 1540.0, 5e6, 20e6
TARGETS = np.array([[-1.5, 0, 9], [1.0, 0, 14]]) * 1e-3
VOLUME_TARGET = np.array([[0.8, -0.6, 8]]) * 1e-3
X, Y = np.eye(3)[:2]


def line(count=32, pitch=0.3e-3, along=X):
    return np.outer((np.arange(count) - (count - 1) / 2) * pitch, along)


def arc(count=32, pitch=0.3e-3, radius=20e-3):
    angles = line(count, pitch)[:, 0] / radius
    return radius * np.stack([np.sin(angles), 0 * angles, np.cos(angles) - 1], 1)


def matrix(columns=10, rows=8, pitch=0.4e-3):
    return (line(rows, pitch, Y)[:, None] + line(columns, pitch)).reshape(-1, 3)


def distance(offsets, axis=0.0):
    """To a point, or to a line along x or y."""
    return np.linalg.norm(offsets * (1 - axis), axis=-1)


# A wave is a function from points to the time at which it is there; it passes the origin at time 0.


def plane(azimuth, elevation=0.0):
    a, e = np.radians([azimuth, elevation])
    return lambda points: points @ [np.sin(a) * np.cos(e), np.sin(e), np.cos(a) * np.cos(e)] / C


def curved(source_mm, axis=0.0):
    source = np.array(source_mm) * 1e-3

    def time(points):
        side = np.where(points[:, 2] < source[2], -1, 1)
        return (np.sign(source[2]) * distance(source, axis) + side * distance(points - source, axis)) / C

    return time


def fired(wave, elements):
    """The same wave, on a clock that starts when the first of `elements` fires."""
    return lambda points: wave(points) - wave(elements).min()


def single(element, axis=0.0):
    return lambda points: distance(points - element, axis) / C


def pulse(times, cycles=1.5):
    return np.exp(-((times * FC / cycles) ** 2) + 2j * np.pi * FC * times)


def analytic(waves, receivers, times, targets=TARGETS, axes=0.0, shape=pulse):
    """Complex traces (event, channel, sample) of unit amplitude. `times` may have a row for each event."""
    back = distance(targets[:, None] - receivers, axes) / C
    delays = np.array([wave(targets) for wave in waves])[:, :, None] + back
    return shape(np.atleast_2d(times)[:, None, None] - delays[..., None]).sum(1)


def clock(start=0.0, samples=520, rate=FS):
    return start + np.arange(samples) / rate


def assert_in_place(cli, *source, traces, targets=TARGETS, frame=0, folder):
    """Each target peaks where it is, and as high as `traces` echoes that add in phase."""
    volume = targets[:, 1].any()
    step = np.array([0.1, 0.1, 0.025])
    first = targets.min(0) * 1e3 - step * [5, 5 * volume, 20]
    last = targets.max(0) * 1e3 + step * [5, 5 * volume, 20]
    counts = np.rint((last - first) / step).astype(int) + 1
    grid = [f"--{name}={a:.4f}:{b:.4f}:{n}" for name, a, b, n in zip("xyz", first, last, counts, strict=True)]
    plain = ["--f-number=0", "--transmit-apodization=false", f"--frames={frame}:{frame + 1}"]
    result = cli("capture", *source, *grid, *plain, "-o", folder / "image.npy")
    image = np.abs(np.load(folder / "image.npy")[0]).T
    for target in targets * 1e3:
        index = np.rint((target - first) / step).astype(int)
        near = image[:, :, index[2] - 20 : index[2] + 21]
        peak = np.add(np.unravel_index(near.argmax(), near.shape), [0, 0, index[2] - 20])
        assert np.abs(peak - index).max() <= 1, f"the target at {target} is at {first + peak * step}"
        height = image[tuple(index)] / traces
        assert 0.85 < height < 1.05, f"the target at {target} has {height} of its full height"
    return result


@pytest.fixture
def in_place(cli, tmp_path):
    """in_place(*source_and_options, traces=N); a test module gets it by naming this one as a plugin."""
    return functools.partial(assert_in_place, cli, folder=tmp_path)


def reported_frequency(result):
    """The estimate in MHz that a run of glbeam reported."""
    return float(re.search(r"estimated from the spectrum as ([0-9.]+) MHz", result.stderr)[1])


def told(cli, *source):
    """All that `glbeam info` says of a source."""
    result = cli("info", *source)
    return result.stdout + result.stderr
