"""TOML descriptions of every probe and scheme, over each container."""

import re

import echoes as e
import h5py
import numpy as np
import pytest
import scipy.io
import scipy.linalg
from echoes import FC, C

pytest_plugins = ["echoes"]

TIMING = (
    "sampling_frequency_mhz = 20; start_time_us = 2; sound_speed_m_per_s = 1540; center_frequency_mhz = 5"
)
TIMES = e.clock(2e-6)
NPY = "file = 'rf.npy'; axes = ['event', 'channel', 'sample']"
LINEAR = "type = 'linear'; pitch_mm = 0.3"
TWO_PLANES = "type = 'plane'; angles_deg = [-8, 5]; time_zero = 'origin'"
RF = e.analytic([e.plane(-8), e.plane(5)], e.line(), TIMES).real


def describe(folder, data=NPY, timing=TIMING, probe=LINEAR, transmit=TWO_PLANES):
    text = f"version = 1; [data]; {data}; [timing]; {timing}; [probe]; {probe}; [transmit]; {transmit}; "
    (folder / "rf.toml").write_text(text.replace("; ", "\n"))
    return folder / "rf.toml"


def test_every_container_and_order_gives_the_same_bytes(cli, tmp_path):
    rf = np.float32(np.rint(1000 * RF))
    np.save(tmp_path / "rf.npy", rf)
    np.save(tmp_path / "fortran.npy", np.asfortranarray(rf.astype(">f8")))
    rf.transpose(2, 0, 1).astype("<i4").tofile(tmp_path / "rf.bin")
    cells = np.empty(2, object)
    cells[0], cells[1] = rf[0].T, rf[1].T
    scipy.io.savemat(tmp_path / "v5.mat", {"scan": {"rf": rf.T}, "cells": cells})
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file.create_dataset(
            "a.b/rf", data=rf.transpose(1, 2, 0)[..., None], chunks=(7, 99, 1, 1), compression="gzip"
        )
        file["shot_9"], file["shot_10"] = rf.astype(np.float16)
    images = set()
    for data in [
        NPY,
        NPY.replace("rf.npy", "fortran.npy"),
        "file = 'rf.bin'; type = 'int32'; axes = ['sample', 'event', 'channel']; shape = [-1, 2, 32]",
        "file = 'v5.mat'; array = 'scan.rf'; axes = ['sample', 'channel', 'event', 'frame']",
        "file = 'v5.mat'; array = 'cells{*}'; axes = ['event', 'sample', 'channel']",
        "file = 'rf.h5'; array = 'a.b/rf'; axes = ['channel', 'sample', 'event', 'frame']",
        "file = 'rf.h5'; array = 'shot_*'; axes = ['event', 'channel', 'sample']",
    ]:
        cli("capture", describe(tmp_path, data), "--x=-3:3:21", "--z=8:15:41", "-o", tmp_path / "image.npy")
        images.add((tmp_path / "image.npy").read_bytes())
    assert len(images) == 1
    assert np.abs(np.load(tmp_path / "image.npy")).max() > 1e4


RIGHT = e.line()[12:]
SCENES = {
    "phased": (
        "type = 'phased'; elements = 32; pitch_mm = 0.15",
        "type = 'diverging'; x_mm = [-1, 1]; z_mm = -4; time_zero = 'first-firing'",
        e.line(pitch=0.15e-3),
        [e.fired(e.curved((x, 0, -4)), e.line(pitch=0.15e-3)) for x in (-1, 1)],
    ),
    "convex": (
        "type = 'convex'; pitch_mm = 0.3; radius_mm = 20",
        "type = 'elements'; elements = [3, 28]",
        e.arc(),
        [e.single(e.arc()[3]), e.single(e.arc()[28])],
    ),
    "focused": (
        f"type = 'points'; x_mm = {(1e3 * e.line()[::-1, 0]).tolist()}",
        "type = 'focused'; x_mm = 0.2; z_mm = [4, 30]; time_zero = 'origin'",
        e.line()[::-1],
        [e.curved((0.2, 0, 4)), e.curved((0.2, 0, 30))],
    ),
    "sub-aperture": (
        LINEAR,
        f"type = 'plane'; angles_deg = 9; time_zero = 'first-firing'; apodization = {[0] * 12 + [1] * 20}",
        e.line(),
        [e.fired(e.plane(9), RIGHT)],
    ),
    "photoacoustic": (LINEAR, "type = 'none'", e.line(), [lambda points: 0 * points[:, 0]]),
    "matrix": (
        "type = 'matrix'; elements = [10, 8]; pitch_mm = 0.4",
        "type = 'plane'; angles_deg = [0, 6]; elevation_angles_deg = [-7, 3]; time_zero = 'origin'",
        e.matrix(),
        [e.plane(0, -7), e.plane(6, 3)],
    ),
}


@pytest.mark.parametrize("name", SCENES)
def test_probes_and_waves(in_place, tmp_path, name):
    probe, transmit, elements, waves = SCENES[name]
    targets = e.VOLUME_TARGET if name == "matrix" else e.TARGETS
    np.save(tmp_path / "rf.npy", e.analytic(waves, elements, TIMES, targets).real)
    in_place(
        describe(tmp_path, probe=probe, transmit=transmit), traces=len(waves) * len(elements), targets=targets
    )


def test_parameters_from_another_file_iq_and_pulse_delay(in_place, tmp_path):
    waves = [e.fired(wave, e.line()) for wave in (e.plane(7), e.curved((0, 0, 4)))]
    delays = np.array([wave(e.line()) for wave in waves])
    scipy.io.savemat(
        tmp_path / "setup.mat", {"p": {"delays": delays, "fs": 20e6, "map": np.arange(32, 0, -1)}}
    )
    iq = (e.analytic(waves, e.line(), TIMES - 0.8e-6) * np.exp(-2j * np.pi * FC * TIMES))[:, ::-1]
    with h5py.File(tmp_path / "iq.h5", "w") as file:
        file["iq"] = iq
    path = describe(
        tmp_path,
        "file = 'iq.h5'; array = 'iq'; axes = ['event', 'channel', 'sample']; "
        "channel_map = { file = 'setup.mat', array = 'p.map', offset = -1 }",
        TIMING.replace("= 20", "= { file = 'setup.mat', array = 'p.fs', scale = 1e-6 }")
        + "; demodulation_frequency_mhz = 5; pulse_delay_us = 0.8",
        transmit="type = 'delays'; delays_us = { file = 'setup.mat', array = 'p.delays', scale = 1e6 }",
    )
    in_place(path, traces=2 * 32)


def test_chirp(in_place, tmp_path):
    def chirp(t):
        return np.where(abs(t) < 2e-6, np.exp(2j * np.pi * (5.5e6 * t + 0.375e12 * t**2)), 0)

    np.save(tmp_path / "rf.npy", e.analytic([e.plane(-8), e.plane(5)], e.line(), TIMES, shape=chirp).real)
    timing = TIMING + "; chirp_duration_us = 4; chirp_start_mhz = 4; chirp_end_mhz = 7"
    path = describe(tmp_path, timing=timing.replace("; center_frequency_mhz = 5", ""))
    in_place(path, "--interpolation=cubic", traces=2 * 32 * 1.03)


def encode(traces):
    return np.einsum("ek,kcs->ecs", scipy.linalg.hadamard(len(traces)), traces.real)


COLUMNS, ROWS = e.line(16, 0.4e-3), e.line(16, 0.4e-3, e.Y)
ROW_COLUMN = "type = 'row-column'; pitch_mm = 0.4"
SPARSE = [1, 6, 13]


def lines_fired(columns):
    return e.analytic([e.single(column, e.Y) for column in columns], COLUMNS, TIMES, axes=e.Y)


def patches_heard(wave, rows):
    return np.concatenate([e.analytic([wave], COLUMNS + row, TIMES, e.VOLUME_TARGET) for row in rows])


def crossed(waves, receive):
    sides = {"rows": (ROWS, e.X), "columns": (COLUMNS, e.Y)}
    heard = [
        e.analytic([wave], sides[side][0], TIMES, e.VOLUME_TARGET, sides[side][1])
        for wave, side in zip(waves, receive, strict=True)
    ]
    return np.concatenate(heard).real


# What [transmit] says, the samples, and how many traces add up. HERCULES weighs its first line by 1/4.
SCHEMES = {
    "forces": ("receive_on = 'columns'", lambda: encode(lines_fired(COLUMNS)), 256),
    "uforces": (
        f"receive_on = 'columns'; sparse_elements = {SPARSE}",
        lambda: encode(lines_fired(COLUMNS[[8, *SPARSE]])),
        48,
    ),
    "hercules": (
        "receive_on = 'columns'; angles_deg = 5; time_zero = 'first-firing'",
        lambda: encode(patches_heard(e.fired(e.plane(0, 5), ROWS), ROWS)),
        244,
    ),
    "uhercules": (
        f"receive_on = 'columns'; sparse_elements = {SPARSE}",
        lambda: encode(patches_heard(e.plane(0), ROWS[[8, *SPARSE]])),
        48,
    ),
    "hero-pa": (
        "receive_on = 'columns'",
        lambda: encode(patches_heard(lambda points: 0 * points[:, 0], ROWS)),
        244,
    ),
    "tpw": (
        "receive_on = ['columns', 'rows']; angles_deg = [6, -9]; time_zero = 'origin'",
        lambda: crossed([e.plane(0, 6), e.plane(-9)], ["columns", "rows"]),
        32,
    ),
    "vls": (
        "receive_on = ['columns', 'rows']; focus_depth_mm = -5; focus_offset_mm = [1, -2]; "
        "time_zero = 'origin'",
        lambda: crossed([e.curved((0, 1, -5), e.X), e.curved((-2, 0, -5), e.Y)], ["columns", "rows"]),
        32,
    ),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_row_column_schemes(in_place, tmp_path, scheme):
    transmit, samples, traces = SCHEMES[scheme]
    np.save(tmp_path / "rf.npy", samples())
    path = describe(tmp_path, probe=ROW_COLUMN, transmit=f"type = '{scheme}'; {transmit}")
    in_place(path, traces=traces, targets=e.TARGETS if "forces" in scheme else e.VOLUME_TARGET)


def test_row_column_data_with_a_channel_for_every_line(in_place, tmp_path):
    columns, rows = crossed([e.plane(0), e.plane(0)], ["columns", "rows"])
    np.save(tmp_path / "rf.npy", [np.vstack([columns, 0 * rows]), np.vstack([0 * columns, rows])])
    transmit = "type = 'flash'; receive_on = ['columns', 'rows']"
    path = describe(tmp_path, probe=ROW_COLUMN + "; elements = [16, 16]", transmit=transmit)
    in_place(path, traces=32, targets=e.VOLUME_TARGET)


def test_hadamard_coded_elements(in_place, tmp_path):
    np.save(tmp_path / "rf.npy", encode(e.analytic(map(e.single, e.line()), e.line(), TIMES)))
    in_place(describe(tmp_path, transmit="type = 'elements'; code = 'hadamard'"), traces=32 * 32)


def test_info_lists_the_arrays_and_its_description_works(cli, refusal, in_place, tmp_path):
    scipy.io.savemat(tmp_path / "lab.mat", {"run": {"echoes": RF.T, "speed": C, "by": "text"}})
    assert "glbeam info" in refusal("capture", tmp_path / "lab.mat", "-o", tmp_path / "image.png")
    text = cli("info", tmp_path / "lab.mat", status=2).stdout
    assert re.search(r"run/echoes +520 x 32 x 2 float64\n.*run/speed +1 x 1 float64 = 1540\n", text)
    values = iter(["20", "2", "1540", "5", "0.3", "-8, 5", "'origin'"])
    (tmp_path / "lab.toml").write_text(re.sub(r'(?<!each )"\?"', lambda _: next(values), text))
    in_place(tmp_path / "lab.toml", traces=2 * 32)


def test_an_output_never_replaces_the_described_samples(refusal, tmp_path):
    np.save(tmp_path / "rf.npy", RF)
    assert "input" in refusal("capture", describe(tmp_path), "-o", tmp_path / "rf.npy")
    assert np.array_equal(np.load(tmp_path / "rf.npy"), RF)


def test_damaged_and_unknown_compression_get_one_line(refusal, tmp_path):
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file.create_dataset(
            "damaged", RF.shape, "f4", chunks=RF.shape, compression="gzip"
        ).id.write_direct_chunk((0, 0, 0), b"no")
        unknown = file.create_dataset(
            "unknown", RF.shape, "f4", chunks=RF.shape, compression=40000, allow_unknown_filter=True
        )
        unknown.id.write_direct_chunk((0, 0, 0), b"no")
    for array, message in [("damaged", "damaged cannot be read"), ("unknown", "filter 40000")]:
        path = describe(tmp_path, NPY.replace("'rf.npy'", f"'rf.h5'; array = '{array}'"))
        assert message in refusal("capture", path, "-o", tmp_path / "image.npy")
    assert not (tmp_path / "image.npy").exists()
