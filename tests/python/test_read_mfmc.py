"""MFMC files, written with h5py in the layout of the format's MATLAB tools."""

import json

import echoes as e
import h5py
import numpy as np
import pytest
from echoes import FC, FS, C

pytest_plugins = ["echoes"]

ELEMENTS, START = e.line(16, 0.6e-3), 3e-6
FULL = np.random.default_rng(0).permutation(list(np.ndindex(16, 16)))
SINGLES = [{"ELEMENT": [number + 1]} for number in range(16)]


def add_probe(root, name="PROBE<1>", elements=ELEMENTS, minor=e.X, **attributes):
    probe = root.create_group(name)
    probe.attrs.update({"TYPE": np.bytes_("PROBE"), "CENTRE_FREQUENCY": [FC]} | attributes)
    probe["ELEMENT_POSITION"] = elements
    # As in the format's own examples, major x minor points backwards.
    probe["ELEMENT_MAJOR"] = 5e-3 * e.Y + 0 * elements
    probe["ELEMENT_MINOR"] = 2e-4 * minor + 0 * elements
    probe["ELEMENT_SHAPE"] = np.ones(len(elements), np.int32)
    return probe


def add_sequence(root, probes, data, pairs, laws=SINGLES, name="SEQUENCE<1>", **more):
    """`data` is (frame, trace, sample), and `pairs` has each trace's transmit and receive law."""
    sequence = root.create_group(name)
    sequence.attrs.update(
        TYPE=np.bytes_("SEQUENCE"), TIME_STEP=[1 / FS], START_TIME=[START], SPECIMEN_VELOCITY=[C / 2, C]
    )
    references = []
    for number, fields in enumerate(laws):
        law = sequence.create_group(f"LAW<{number + 1}>")
        law.attrs["TYPE"] = np.bytes_("LAW")
        owners = [probes[fields.get("PROBE", 0)].ref] * len(fields["ELEMENT"])
        law.update(fields | {"PROBE": np.array(owners, h5py.ref_dtype)})
        references.append(law.ref)
    references = np.array(references, h5py.ref_dtype)
    standard = {
        "MFMC_DATA": data,
        "TRANSMIT_LAW": references[np.array(pairs)[:, 0]],
        "RECEIVE_LAW": references[np.array(pairs)[:, 1]],
        "PROBE_LIST": np.array([probe.ref for probe in probes], h5py.ref_dtype),
        "PROBE_PLACEMENT_INDEX": np.ones(data.shape[:2], np.int32),
        "PROBE_POSITION": np.zeros((1, len(probes), 3)),
    } | more
    still = 0 * np.array(standard["PROBE_POSITION"])
    sequence.update({"PROBE_X_DIRECTION": still + e.X, "PROBE_Y_DIRECTION": still + e.Y} | standard)
    return sequence


def create(path):
    file = h5py.File(path, "w")
    file.attrs.update(TYPE=np.bytes_("MFMC"), VERSION=np.bytes_("2.0.0"))
    return file


def write(path, data, pairs, laws=SINGLES, elements=ELEMENTS, **more):
    with create(path) as file:
        add_sequence(file, [add_probe(file, elements=elements)], data, pairs, laws, **more)
    return path


def traces(pairs, elements=ELEMENTS):
    return e.analytic(map(e.single, elements), elements, e.clock(START))[tuple(np.transpose(pairs))][None]


@pytest.mark.parametrize(
    ("pairs", "count", "channels"),
    [
        (FULL, 256, 16),
        (FULL[FULL[:, 0] <= FULL[:, 1]], 256, 16),
        (FULL[abs(FULL[:, 0] - FULL[:, 1]) < 2], 46, 3),
    ],
    ids=["full", "half", "sparse"],
)
def test_matrices(cli, in_place, tmp_path, pairs, count, channels):
    path = write(tmp_path / "fmc.mfmc", np.int16(1000 * traces(pairs).real), pairs)
    in_place(path, traces=1000 * count)
    assert json.loads(cli("info", path, "--json").stdout)["acquisition"]["channels"] == channels


def test_imaginary_part_dead_elements_and_sequences_in_a_group(in_place, tmp_path):
    signal = traces(FULL)
    signal[0, (FULL == 3).any(1)] = 50
    with h5py.File(tmp_path / "nested.h5", "w") as file:
        root = file.create_group("inspection")
        root.attrs.update(TYPE="MFMC", VERSION="2.0.0")
        probe = add_probe(root)
        probe["DEAD_ELEMENT"] = np.int32(np.arange(16) == 3)
        add_sequence(root, [probe], 0 * signal.real, FULL, name="SEQUENCE<9>")
        add_sequence(root, [probe], signal.real, FULL, name="SEQUENCE<10>", MFMC_DATA_IM=signal.imag)
    result = in_place(tmp_path / "nested.h5", "--acquisition=1", "--interpolation=cubic", traces=15 * 15)
    assert "1 is inspection/SEQUENCE<10>" in result.stderr


def test_focal_laws_with_delays(in_place, tmp_path):
    waves = [e.fired(wave, ELEMENTS) for wave in (e.plane(-7), e.curved((1, 0, -8)))]
    laws = SINGLES + [{"ELEMENT": np.arange(16, 0, -1), "DELAY": wave(ELEMENTS)[::-1]} for wave in waves]
    data = e.analytic(waves, ELEMENTS, e.clock(START)).real.reshape(1, 32, -1)
    pairs = [(16 + wave, element) for wave, element in np.ndindex(2, 16)]
    in_place(write(tmp_path / "laws.mfmc", data, pairs, laws), traces=2 * 16)


def test_two_placed_and_turned_probes(in_place, capture, tmp_path):
    own, turn = e.line(8, 0.6e-3), np.radians([[20], [-20]])
    x_axes = np.hstack([np.cos(turn), 0 * turn, -np.sin(turn)])
    places = np.array([[-4e-3, 0, 0], [4e-3, 0, 1e-3]])
    elements = (places[:, None] + own[:, :1] * x_axes[:, None]).reshape(-1, 3)
    laws = [{"PROBE": number // 8, "ELEMENT": [number % 8 + 1]} for number in range(16)]
    with create(tmp_path / "two.mfmc") as file:
        probes = [add_probe(file, name, own) for name in ("left", "right")]
        placed = {"PROBE_POSITION": places[None], "PROBE_X_DIRECTION": x_axes[None]}
        add_sequence(file, probes, traces(FULL, elements).real, FULL, laws, **placed)
    in_place(tmp_path / "two.mfmc", traces=256)
    # Only elements that face the target see it through a narrow aperture.
    narrow = capture(tmp_path / "two.mfmc", "--x=1:1:1", "--z=14:14:1", "--f-number=2", "--window=uniform")
    assert abs(narrow.values.item()) > 150


def test_one_element_that_scans_within_a_frame_and_frames_that_move(cli, in_place, tmp_path):
    data = np.repeat(traces([(step, step) for step in range(16)]).real, 2, 0)

    def scan(second):
        moves = {
            "PROBE_POSITION": np.vstack([ELEMENTS, second])[:, None],
            "PROBE_PLACEMENT_INDEX": np.arange(1, 33).reshape(2, 16),
        }
        return write(tmp_path / "scan.mfmc", data, [(0, 0)] * 16, SINGLES[:1], np.zeros((1, 3)), **moves)

    result = in_place(scan(ELEMENTS + 1e-3 * e.Y), traces=16, frame=1)
    assert "moves from frame to frame" in result.stderr
    assert "out of focus" not in result.stderr
    assert "in frame 1 than in the first" in e.told(cli, scan(1.1 * ELEMENTS))


def test_a_wedge_is_named(cli, tmp_path):
    path = write(tmp_path / "wedge.mfmc", traces(FULL).real, FULL)
    assert "wedge" not in e.told(cli, path).replace(str(path), "")
    with h5py.File(path, "a") as file:
        file["PROBE<1>"].attrs["WEDGE_SURFACE_POINT"] = [0, 0, 0.01]
    assert "PROBE<1>/@WEDGE_SURFACE_POINT states a wedge" in e.told(cli, path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"laws": [{"ELEMENT": [1, 2]}]}, "LAW<1> receives on 2 elements"),
        ({"laws": [{"ELEMENT": [1], "DELAY": [1e-6]}]}, "LAW<1> receives with a DELAY"),
        ({"laws": [{"ELEMENT": [0]}]}, "ELEMENT holds 0; expected an element from 1 to 16"),
        ({"PROBE_PLACEMENT_INDEX": [[2]]}, "holds 2; expected a placement from 1 to 1"),
        ({"PROBE_X_DIRECTION": [[e.Y]]}, "span no plane"),
        ({"TRANSMIT_LAW": [1]}, "item 1 of SEQUENCE<1>/TRANSMIT_LAW is no reference"),
        ({"pairs": [(0, 0), (0, 1)]}, "TRANSMIT_LAW has 2 references; expected one for each of 1 traces"),
    ],
)
def test_what_cannot_be_imaged_is_refused(refusal, tmp_path, change, message):
    path = write(tmp_path / "bad.mfmc", np.ones((1, 1, 64)), **{"pairs": [(0, 0)]} | change)
    assert message in refusal("info", path)
