"""An adaptive beamformer of your own, in NumPy: a Wiener post-filter on the delayed channels.

Writes delay_and_sum.png and wiener.png.
"""

import glbeam
import numpy as np
from scipy.ndimage import uniform_filter1d

recording = glbeam.demo("plane-wave")
beamformer = glbeam.Beamformer(recording, window="uniform")
channels = beamformer.channels(recording[0])  # (z, y, x, receiver), zero outside each voxel's aperture

# What the receivers agree on is the echo, and the rest is noise and clutter.
counts = np.maximum(np.count_nonzero(channels, axis=-1), 1)
plain = channels.sum(axis=-1)
signal = abs(plain) ** 2
noise = counts * (abs(channels) ** 2).sum(axis=-1) - signal
signal, noise = (uniform_filter1d(power, 5, axis=0) for power in (signal, noise))  # over 5 depths
filtered = plain * signal / np.maximum(signal + noise / 4, np.finfo(np.float32).tiny)

for name, image in ("delay_and_sum", plain), ("wiener", filtered):
    beamformer.save(image, f"{name}.png", dynamic_range=60, axes=True)
    print(f"{name}: the brightest wire is {beamformer.targets(image, 1)[0].widths[0] * 1e3:.3f} mm wide")
