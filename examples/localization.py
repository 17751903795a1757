"""Localization microscopy beside power Doppler. Give a file of your own, or it takes a demo.

Writes power.png, density.png, speed.png and density.nrrd.
"""

import sys

import glbeam
import numpy as np

recording = glbeam.load(sys.argv[1]) if len(sys.argv) > 1 else glbeam.demo("bubbles")

ulm = glbeam.Beamformer(recording, mode="ulm")
density, speed, points = ulm.localize(recording)  # The maps are (z, y, x), at ulm.z, ulm.y and ulm.x.
ulm.save(density, "density.png", "density.nrrd", axes=True, height=700)
glbeam.Beamformer(recording, mode="ulm", ulm_map="speed").save(speed, "speed.png", height=700)

same_filter = {name: ulm.settings[name] for name in ("ensemble", "clutter_cutoff")}
doppler = glbeam.Beamformer(recording, mode="power", **same_filter)
doppler.save(doppler(recording).mean(axis=0), "power.png", axes=True, height=700, dynamic_range=20)

tracked = points[points["track"] >= 0]
print(
    f"{len(np.unique(tracked['track']))} tracks hold {100 * len(tracked) / len(points):.1f} % of the points"
)
print(f"The median speed is {np.median(speed[density > 0]) * 1e3:.1f} mm/s")
