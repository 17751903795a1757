"""A functional-ultrasound time series: power Doppler through a stimulus, and where it follows that.

The flow demo's first frames, repeated, stand in for an experiment,
with more blood in the upper half while the stimulus is on.
Writes course.png, course.csv and activation.png.
"""

import glbeam
import numpy as np

ENSEMBLE = 16
recording = glbeam.demo("flow")
stimulus = np.array([0, 0, 1, 1, 0, 0, 1, 1], bool)  # for each ensemble

frames = np.tile(recording[: 2 * ENSEMBLE], (4, 1, 1, 1)).astype(
    np.promote_types(recording.dtype, np.float32)
)
# Echoes from above 12 mm come before this sample. A quarter more amplitude is 56 % more power.
shallow = round((2 * 0.012 / recording.sound_speed - recording.start_time) * recording.sampling_frequency)
frames[np.repeat(stimulus, ENSEMBLE), :, :, :shallow] *= 1.25

grid = {"x": (-0.004, 0.004, 41), "z": (0.008, 0.016, 41)}
beamformer = glbeam.Beamformer(recording, **grid, mode="power", ensemble=ENSEMBLE, clutter_cutoff=4)
power = beamformer(frames)  # (ensemble, z, y, x)

change = power[stimulus].mean(axis=0) - power[~stimulus].mean(axis=0)
beamformer.save(np.maximum(change, 0), "activation.png", dynamic_range=15, axes=True)

for name, centre in [("below", (-0.0018, 0, 0.0144)), ("above", (0.0018, 0, 0.0096))]:
    course = beamformer.time_course(frames, (centre, 0.0014))
    rise = course.values[stimulus].mean() / course.values[~stimulus].mean() - 1
    print(f"With the stimulus, the power {name} 12 mm changes by {100 * rise:.1f} %")
course.save("course.png", "course.csv")
