"""One recording as a description and as `from_arrays`, and the images of both."""

import json

import echoes as e
import glbeam
import numpy as np

ELEMENTS = e.line(16)
GRID = {"x": (-3e-3, 3e-3, 25), "z": (8e-3, 15e-3, 57)}
FULL_MATRIX = e.analytic([e.single(element) for element in ELEMENTS], ELEMENTS, e.clock()).real
SINGLY = np.where(np.eye(len(ELEMENTS)), 0, np.nan)
LINEAR = {"type": "linear", "pitch_mm": 0.3, "elements": len(ELEMENTS)}


def toml_table(name, entries):
    def text(value):
        return json.dumps(np.asarray(value).tolist()).replace("NaN", "nan")

    return f"[{name}]\n" + "".join(f"{key} = {text(value)}\n" for key, value in entries.items())


def describe(folder, samples, transmit, *, data=None, timing=None, probe=LINEAR):
    np.save(folder / "samples.npy", samples)
    tables = {
        "data": {"file": "samples.npy", "axes": ["frame", "event", "channel", "sample"][-samples.ndim :]}
        | (data or {}),
        "timing": {"sampling_frequency_mhz": e.FS / 1e6, "center_frequency_mhz": e.FC / 1e6}
        | {"sound_speed_m_per_s": e.C, "start_time_us": 0}
        | (timing or {}),
        "probe": probe,
        "transmit": transmit,
    }
    (folder / "setup.toml").write_text(
        "version = 1\n" + "".join(toml_table(*each) for each in tables.items())
    )
    return folder / "setup.toml"


def from_arrays(samples, delays, **more):
    known = {"elements": ELEMENTS, "sampling_frequency": e.FS, "center_frequency": e.FC, "sound_speed": e.C}
    return glbeam.from_arrays(samples, delays=delays, **(known | more))


def image(source, **settings):
    """Of the first frame of a recording or a file, as (z, x)."""
    recording = source if isinstance(source, glbeam.Recording) else glbeam.load(source)
    plain = {"transmit_apodization": False, "f_number": 0.7}
    return glbeam.Beamformer(recording, **(GRID | plain | settings))(recording)[0, :, 0]


def difference_db(found, expected):
    assert np.abs(expected).max() > 0
    return 20 * np.log10(np.linalg.norm(found - expected) / np.linalg.norm(expected) + 1e-30)
