"""Writes scan.npz for the tutorial: channel data as a lab's own script might save it. Needs only NumPy."""

import numpy as np

FS, FC, C, PITCH, T0 = 20e6, 5e6, 1540.0, 0.3e-3, 6e-6
angles = np.radians(np.linspace(-9, 9, 7))
elements = (np.arange(64) - 31.5) * PITCH

# Speckle, a cyst about x = 4 and z = 20 mm, and wires at x = -4 mm and every 5 mm from z = 10.
random = np.random.default_rng(1)
x, z = random.uniform(-10e-3, 10e-3, 15000), random.uniform(6e-3, 34e-3, 15000)
strength = random.normal(size=x.size) * (np.hypot(x - 4e-3, z - 20e-3) > 3e-3)
x, z = np.append(x, np.full(5, -4e-3)), np.append(z, np.linspace(10e-3, 30e-3, 5))
strength = np.append(strength, np.full(5, 60))

fine = 16 * FS
lag = np.arange(-256, 257) / fine
pulse = np.cos(2 * np.pi * FC * lag) * np.exp(-((lag * FC) ** 2))
rf = np.zeros((900, elements.size, angles.size))
for event, angle in enumerate(angles):
    # The clock starts when the first element fires.
    there = x * np.sin(angle) + z * np.cos(angle) + elements[-1] * abs(np.sin(angle))
    for channel, element in enumerate(elements):
        back = np.hypot(x - element, z)
        arrivals = np.rint(((there + back) / C - T0) * fine).astype(int)
        echoes = np.bincount(arrivals, strength * z / back**2, 16 * len(rf))
        rf[:, channel, event] = np.convolve(echoes, pulse, "same")[: 16 * len(rf) : 16]

np.savez("scan.npz", rf=np.int16(rf * 30000 / abs(rf).max()), fs=FS, t0=T0, pitch=PITCH, angles=angles)
