"""A figure from a cardiac probe's diverging waves, on a sector. Give a file of your own, or it takes a demo.

Writes sector.png, and sector.uff with the voxels by angle and distance.
"""

import sys

import glbeam
import numpy as np

recording = glbeam.load(sys.argv[1]) if len(sys.argv) > 1 else glbeam.demo("diverging")
beamformer = glbeam.Beamformer(recording, azimuth=np.radians(np.linspace(-40, 40, 241)), fit_window=True)
image = beamformer(recording[0])  # (distance, elevation, azimuth)

beamformer.save(image, "sector.png", "sector.uff", dynamic_range=60, axes=True, height=700)

x, _, z = (target := beamformer.targets(image, 1)[0]).position
print(f"The brightest echo, at x {x * 1e3:.0f} and z {z * 1e3:.0f} mm, spans {target.widths[0] * 1e3:.2f} mm")
