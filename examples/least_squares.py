"""Finds the scatterers that best explain one plane wave's echoes, which is sharper than delay-and-sum.

Writes delay_and_sum.png and least_squares.png.
"""

import glbeam
import numpy as np
from scipy.sparse.linalg import lsqr

# Two wires 0.5 mm apart and 20 mm deep, under 64 elements. The samples are IQ about 5 MHz.
c, frequency, rate = 1540, 5e6, 5e6
x = (np.arange(64) - 31.5) * 0.3e-3
times = 24e-6 + np.arange(40) / rate
delays = [(0.020 + np.hypot(x - wire, 0.020))[:, None] / c for wire in (-0.25e-3, 0.25e-3)]
iq = sum(np.exp(-(((times - delay) / 0.2e-6) ** 2) - 2j * np.pi * frequency * delay) for delay in delays)
recording = glbeam.from_arrays(
    iq[None],
    probe={"type": "linear", "pitch": 0.3e-3},
    transmit={"type": "plane", "angles": 0, "time_zero": "origin"},
    start_time=times[0],
    sampling_frequency=rate,
    center_frequency=frequency,
    demodulation_frequency=frequency,
    sound_speed=c,
)
beamformer = glbeam.Beamformer(recording, x=(-2e-3, 2e-3, 81), z=(0.019, 0.021, 41), f_number=0)

# The adjoint of beamforming sends each voxel's echo to the receivers, so it is the model to fit.
model = beamformer.operator().H
fitted = lsqr(model, recording[0].ravel(), damp=1, iter_lim=30)[0].reshape(beamformer.shape)

for name, image in ("delay_and_sum", beamformer(recording[0])), ("least_squares", fitted):
    beamformer.save(image, f"{name}.png", dynamic_range=30, axes=True)
    profile = abs(image[20, 0])
    print(f"{name}: between the wires it is at {20 * np.log10(profile[40] / profile.max()):.1f} dB")
