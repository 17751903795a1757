"""Echoes through layers, by a search over every crossing, and what the tests of media share."""

import echoes as e
import glbeam
import numpy as np

MM = 1e-3
WATER, WEDGE, STEEL, STEEL_SHEAR = 1480.0, 2330.0, 5900.0, 3230.0
CROSSINGS = np.linspace(-30, 30, 2401) * MM


def plane(depth_mm, tilt_deg=0.0):
    return lambda x: depth_mm * MM + x * np.tan(np.radians(tilt_deg))


def one_way(elements, target, speeds, surfaces):
    """The time from each element to a target in their plane, by way of each surface in turn."""
    points, times = np.array([[target[0]], [target[-1]]]), np.zeros(1)
    stations = [np.array([CROSSINGS, surface(CROSSINGS)]) for surface in surfaces]
    for station, speed in zip([*stations[::-1], elements[:, ::2].T], speeds[::-1], strict=True):
        lengths = np.hypot(*(station[:, :, None] - points[:, None]))
        points, times = station, (lengths / speed + times).min(axis=1)
    return times


def full_matrix(there, back=None, samples=700):
    """RF traces (sender, receiver, sample) of targets of amplitude 1, from times (target, element)."""
    there = np.atleast_2d(there)
    back = there if back is None else np.atleast_2d(back)
    delays = there[:, :, None] + back[:, None]
    return e.pulse(e.clock(samples=samples) - delays[..., None]).real.sum(axis=0)


def recording(samples, elements, sound_speed, delays=None, **more):
    delays = np.where(np.eye(len(elements)), 0, np.nan) if delays is None else delays
    known = {"sampling_frequency": e.FS, "center_frequency": e.FC, "sound_speed": sound_speed}
    return glbeam.from_arrays(samples, elements=elements, delays=delays, **known, **more)


def peak_near(source, target, wavelength, **settings):
    """How far the peak is from the target, in wavelengths, and its height, with every trace in full."""
    x, z = (target[axis] + wavelength * np.linspace(-1.5, 1.5, 49) for axis in (0, -1))
    plain = {"f_number": 0, "transmit_apodization": False, "interpolation": "cubic"}
    image = np.abs(glbeam.Beamformer(source, x=x, z=z, **(plain | settings))(source)[0, :, 0])
    row, column = np.unravel_index(image.argmax(), image.shape)
    return np.hypot(x[column] - target[0], z[row] - target[-1]) / wavelength, image.max()


def assert_focused(source, target, speed, ideal, **settings):
    """Within a quarter wavelength, and within 1 dB."""
    miss, height = peak_near(source, target, speed / e.FC, **settings)
    assert miss < 0.25, miss
    assert abs(20 * np.log10(height / ideal)) < 1, height / ideal


def travel_times(elements, **settings):
    """Parts of a period, as (z, y, x, element): a flash and constant IQ leave only the phase."""
    x, y, z = (elements[:, axis] for axis in range(3))
    source = glbeam.from_arrays(
        np.ones((1, len(elements), 600), np.complex64),
        sampling_frequency=10e6,
        demodulation_frequency=e.FC,
        center_frequency=e.FC,
        start_time=-1e-6,
        sound_speed=e.C,
        probe={"type": "points", "x": x, "y": y, "z": z},
        transmit={"type": "none"},
    )
    return np.angle(glbeam.Beamformer(source, **settings).channels(source[0], weighted=False)) / (2 * np.pi)


def worst_periods(found, seconds):
    return np.abs((found - seconds * e.FC + 0.5) % 1 - 0.5).max()
