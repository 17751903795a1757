"""Point targets simulated by PyMUST on its own linear, convex and phased probes."""

import functools

import numpy as np
import pymust

# The probe, its transmit delays, and targets (x, z) in mm.
SCENES = {
    "linear": ("L11-5v", lambda p: pymust.txdelay(p, np.radians(8)), [(-6, 12), (5, 19)]),
    "convex": ("C5-2v", lambda p: np.zeros((1, p.Nelements)), [(0, 35), (24, 40)]),
    "phased": ("P4-2v", lambda p: pymust.txdelay(p, np.radians(10), np.radians(90)), [(-8, 30), (25, 30)]),
}


@functools.cache
def simulate(name):
    """RF, the parameters with their TXdelay, and the targets in mm."""
    probe, delays, targets = SCENES[name]
    param = pymust.getparam(probe)
    param.c, param.fs = 1540.0, 4 * param.fc
    param.TXdelay = delays(param)
    x, z = np.array(targets).T * 1e-3
    return pymust.simus(x, z, np.ones(len(x)), param.TXdelay, param)[0], param, targets


def fields(param):
    return {name: value for name, value in param.items() if value is not None}


def patch(target, wavelength_mm):
    """The axes, in mm, of a small image about a target."""
    return [np.round(middle + np.linspace(-4, 4, 65) * round(wavelength_mm, 1), 4) for middle in target]


def flags(x, z):
    return [f"--x={x[0]}:{x[-1]}:{len(x)}", f"--z={z[0]}:{z[-1]}:{len(z)}"]


def error_db(image, reference):
    """The energy of the difference over the reference's, after the best single complex gain."""
    gain = np.vdot(image, reference) / np.vdot(image, image)
    return 20 * np.log10(np.linalg.norm(gain * image - reference) / np.linalg.norm(reference))
