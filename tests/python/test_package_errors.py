"""The package's errors name Python's arguments in SI units, and its public names are documented."""

import inspect
import os
import re

import glbeam
import glbeam.dask
import numpy as np
import pytest
import scipy.io
from described import ELEMENTS, FULL_MATRIX, GRID, SINGLY, from_arrays

RECORDING = from_arrays(FULL_MATRIX, SINGLY)
BEAMFORMER = glbeam.Beamformer(RECORDING, **GRID)
IMAGE = np.ones(BEAMFORMER.shape)
DISC = ((0, 0, 0.01), 0.001)
LINEAR = {"elements": None, "probe": {"type": "linear", "pitch": 3e-4}}


def beamformer(**keywords):
    return glbeam.Beamformer(**{"recording": RECORDING} | keywords)


def arrays(**keywords):
    return from_arrays(**{"samples": FULL_MATRIX, "delays": SINGLY} | keywords)


def draw(**keywords):
    return BEAMFORMER.draw(**{"image": IMAGE, "width": 16} | keywords)


def contrast(**keywords):
    return BEAMFORMER.contrast(**{"image": IMAGE, "first": DISC, "second": DISC} | keywords)


@pytest.mark.parametrize(
    ("call", "keywords", "message"),
    [
        (beamformer, {"center_frequency": 2.72}, r"^center_frequency=2\.72 .*did you mean 2\.72e6\?"),
        (beamformer, {"time_offset": 0.5}, r"did you mean 0\.5e-6\?"),
        (beamformer, {"f_numbre": 1}, r"did you mean f_number\?"),
        (beamformer, {"gain": 1}, "give it to draw"),
        (beamformer, {"f_number": [1, 2]}, "f_number must be one finite number"),
        (arrays, {"center_frequency": 2.72}, r"did you mean 2\.72e6\?"),
        (arrays, {"sampling_frequency": 20}, r"did you mean 20e6\?"),
        (
            arrays,
            {"chirp": (1e-6, 4e6, 6e6), "transmit_frequency": 2e6},
            "^transmit_frequency does not apply",
        ),
        (arrays, {"probe": LINEAR["probe"]}, "either elements"),
        (arrays, {"transmit": {"type": "none"}}, "either delays"),
        (arrays, LINEAR | {"probe": {"pitch_mm": 0.3}}, r"SI units; did you mean pitch\?"),
        (arrays, LINEAR | {"probe": {"type": "convex", "pitch": 3e-4}}, r'^probe\["radius"\] is missing'),
        (arrays, LINEAR | {"probe": {"type": "linear", "pitch": -0.001}}, r'^probe\["pitch"\] is -1 mm;'),
        (arrays, {"delays": None, "transmit": {"type": "plane", "angles": 10}}, "np.radians"),
        (arrays, {"delays": None, "transmit": {"type": "none", "z": 1}}, r'^transmit\["z"\] does not apply'),
        (arrays, {"weights": np.zeros_like(SINGLY)}, "^weights .* event 0"),
        (draw, {"f_number": 1}, "give it to Beamformer"),
        (draw, {"image": IMAGE[:, 0]}, r"the beamformer's shape \(57, 1, 25\)"),
        (draw, {"image": [IMAGE, IMAGE]}, "2 images; pick one"),
        (contrast, {"second": ((0, 0, 10), 1)}, "in metres"),
        (contrast, {"second": ((0, 0.01), 1)}, r"second must be .*\(\(x, y, z\), radius\)"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(call, keywords, message):
    with pytest.raises(glbeam.InputError, match=message):
        call(**keywords)


def test_a_reader_asks_for_a_keyword_and_leaves_file_names_alone(tmp_path):
    file = tmp_path / os.fsdecode(b"\xff --sound-speed.h5.toml")
    np.save(tmp_path / "rf.npy", FULL_MATRIX)
    file.write_text(
        "version = 1\n[data]\nfile = 'rf.npy'\naxes = ['event', 'channel', 'sample']\n[probe]\n[transmit]\n"
        "[timing]\nsampling_frequency_mhz = 20\nstart_time_us = 0"
    )
    with pytest.raises(glbeam.InputError, match=f"^{re.escape(str(file))}: .* with sound_speed=$"):
        glbeam.load(file)


def test_a_note_s_options_become_keywords(cli, tmp_path):
    param = {
        "fs": 20e6,
        "fc": 5e6,
        "c": 1540,
        "pitch": 3e-4,
        "TXdelay": np.zeros(len(ELEMENTS)),
        "fnumber": 1.5,
    }
    scipy.io.savemat(tmp_path / "a.mat", {"RF": FULL_MATRIX[0].T, "param": param})
    assert any('give f_number=1.5 window="uniform"' in note for note in glbeam.load(tmp_path / "a.mat").notes)
    assert glbeam._messages.reworded("give --time-offset -0.25.") == "give time_offset=-0.25e-6."


def test_no_argument_of_any_type_shows_a_binding_s_signature(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = {
        beamformer: ["recording", "settings", "stages", "device", "gpu_memory", *BEAMFORMER.settings],
        arrays: list(inspect.signature(glbeam.from_arrays).parameters),
        draw: ["image", "width", "axes", "colormap", "slice_x"],
        contrast: ["first"],
        lambda count: BEAMFORMER.targets(IMAGE, count): ["count"],
        lambda file="a.npy", **more: BEAMFORMER.save(IMAGE, file, **more): ["file", "targets", "settings"],
        lambda samples: BEAMFORMER(samples): ["samples"],
        lambda index: RECORDING[index]: ["index"],
        lambda file="none", **more: glbeam.load(file, **more): [
            "file",
            "acquisition",
            "sound_speed",
            "samples",
        ],
        lambda name="none", **more: glbeam.demo(name, **more): ["name", "transmits"],
        lambda value: arrays(elements=None, probe={"type": value, "pitch": 3e-4}): ["value"],
        lambda value: arrays(elements=None, probe={"type": "linear", "pitch": value}): ["value"],
    }
    values = [
        None,
        object(),
        "no\udcff",
        b"no",
        1j,
        -1,
        0,
        1.5,
        2**70,
        np.nan,
        [],
        [[1], [1, 2]],
        {"a": 1},
        np.ones(2),
    ]
    faults = []
    for call, names in calls.items():
        for name, value in ((name, value) for name in names for value in values):
            try:
                call(**{name: value})
            except (glbeam.InputError, IndexError):
                pass
            except Exception as error:
                if not (isinstance(error, TypeError) and re.search(r"must|index a", str(error))):
                    faults.append(f"{name}={value!r}: {error!r}")
    assert faults == []


def test_every_public_name_has_a_docstring():
    public = [
        getattr(module, name) for module in (glbeam, glbeam.dask, glbeam.live) for name in module.__all__
    ]
    public = [each for each in public if not inspect.ismodule(each)]
    members = [member for each in public for name, member in vars(each).items() if not name.startswith("_")]
    assert len(members) > 10
    assert [each for each in public + members if not inspect.getdoc(each)] == []


def test_doubtful_values_that_do_not_spoil_the_image_are_taken():
    with pytest.warns(RuntimeWarning, match="bandwidth should be in Hz"):
        assert arrays(bandwidth=0.6, frame_rate=0).frame_rate is None
