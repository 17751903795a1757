"""Verasonics workspaces, written by scipy.io (MAT v7) and by h5py in MATLAB's v7.3 layout."""

import itertools

import echoes as e
import h5py
import numpy as np
import pytest
import scipy.io
from echoes import FC, C

pytest_plugins = ["echoes"]

# The probe's nominal frequency, in whose wavelengths everything counts, is not the pulse's.
PROBE = 5.4e6
WAVELENGTH = C / PROBE
PEAK, LENS, AMPLITUDE = 3.5, 2.2, 2000
ALL = np.arange(32)


def plain(value):
    """For scipy: a list of dicts is a struct array, and a tuple a cell."""
    if isinstance(value, dict):
        return {name: plain(field) for name, field in value.items()}
    if isinstance(value, list):
        rows = [tuple(plain(item).values()) for item in value]
        return np.array(rows, [(name, object) for name in value[0]])
    if isinstance(value, tuple):
        cell = np.empty(len(value), object)
        for index, item in enumerate(value):
            cell[index] = item
        return cell
    return value


def save_v7(path, workspace):
    scipy.io.savemat(path, plain(workspace), do_compression=True)
    return path


def save_v73(path, workspace):
    numbers = itertools.count()

    def references(values):
        return np.array([[put(file["#refs#"], str(next(numbers)), v).ref] for v in values], h5py.ref_dtype)

    def put(group, name, value):
        if isinstance(value, list) and len(value) == 1:
            (value,) = value
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for key, field in value.items():
                put(node, key, field)
        elif isinstance(value, list):
            node, kind = group.create_group(name), "struct"
            for key in value[0]:
                node[key] = references(item[key] for item in value)
        elif isinstance(value, tuple):
            node, kind = group.create_dataset(name, data=references(value)), "cell"
        elif isinstance(value, str):
            node, kind = group.create_dataset(name, data=np.uint16([[ord(c)] for c in value])), "char"
        elif np.size(value) == 0:
            node, kind = group.create_dataset(name, data=np.uint64([0, 0])), "double"
            node.attrs["MATLAB_empty"] = np.uint8(1)
        else:
            kind = "int16" if np.asarray(value).dtype == np.int16 else "double"
            data = np.atleast_2d(value).astype(kind).T
            node = group.create_dataset(name, data=data, compression="gzip" if data.size > 999 else None)
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_group("#refs#")
        for name, value in workspace.items():
            put(file, name, value)
    with open(path, "r+b") as file:
        file.write(b"MATLAB MAT-file".ljust(124) + b"\0\2IM")
    return path


def sample_times(mode):
    kept = {"NS200BW": (1, [0]), "BS100BW": (4, [0, 1]), "BS50BW": (8, [0, 1]), "BS67BW": (3, [0])}[mode]
    return np.array([n for n in range(576) if n % kept[0] in kept[1]]) / (4 * FC), kept[0] / len(kept[1])


def workspace(shots, elements=None, mode="NS200BW", units="mm", gains=(1,), connector=None, **simulation):
    """A shot is (wave, the elements that fire, those that listen). Each frame has a gain."""
    elements = e.line() if elements is None else elements
    count, unit = len(elements), 1e-3 if units == "mm" else WAVELENGTH
    connector = np.random.default_rng(1).permutation(count + 8)[:count] if connector is None else connector
    times, decimation = sample_times(mode)
    rows = len(times)
    data = np.full((rows * len(shots) + 77, connector.max() + 1, len(gains)), 9999, np.int16)
    transmits, receives, events = [], [], []
    for number, (wave, firing, listening) in enumerate(shots):
        wave, delays = e.fired(wave, elements[firing]), np.zeros(count)
        delays[firing] = wave(elements[firing]) * PROBE
        # The TX structs are not in the order in which they are used.
        transmits.insert(
            0,
            {
                "waveform": 1,
                "Apod": 1.0 * np.isin(range(count), firing),
                "Delay": delays,
                "aperture": np.zeros(0),
            },
        )
        late = (PEAK + 2 * LENS - 2 * (2 + number % 2)) / PROBE
        traces = e.analytic([wave], elements, times - late, **simulation)[0].real[listening]
        data[number * rows : (number + 1) * rows, connector[listening]] = (
            AMPLITUDE * traces.T[..., None] * gains
        )
    for frame, (number, shot) in itertools.product(range(len(gains)), enumerate(shots)):
        receives.append(
            {
                "Apod": 1.0 * np.isin(range(count), shot[2]),
                "startDepth": 2 + number % 2,
                "bufnum": 1,
                "framenum": frame + 1,
                "mode": 0,
                "sampleMode": mode,
                "decimSampleRate": 4 * FC / 1e6,
                "quadDecim": decimation,
                "demodFrequency": FC / 1e6,
                "startSample": number * rows + 1,
                "endSample": (number + 1) * rows,
                "aperture": np.zeros(0),
            }
        )
        events.append({"tx": len(shots) - number, "rcv": len(receives), "seqControl": np.array([2, 1])})
    return {
        "Trans": {
            "frequency": PROBE / 1e6,
            "units": units,
            "numelements": count,
            "ElementPos": np.hstack([elements / unit, np.zeros((count, 2))]),
            "lensCorrection": LENS * WAVELENGTH / unit,
            "ConnectorES": connector[:, None] + 1,
        },
        "Resource": {"Parameters": {"speedOfSound": C}, "RcvBuffer": [{"numFrames": len(gains)}]},
        "TW": [{"type": "parametric", "Parameters": np.array([FC / 1e6, 0.67, 2, 1]), "peak": PEAK}],
        "TX": transmits,
        "Receive": receives,
        "Event": [*events, {"tx": 0, "rcv": 0, "seqControl": 0}],
        "SeqControl": [
            {"command": "transferToHost", "argument": np.zeros(0)},
            {"command": "timeToNextAcq", "argument": 200},
        ],
        "RcvData": (data,),
    }


SHOTS = [(e.plane(-10), ALL, ALL), (e.curved((0, 0, 4)), ALL, ALL), (e.curved((-1, 0, -6)), ALL[4:24], ALL)]


@pytest.mark.parametrize(("save", "units"), [(save_v7, "mm"), (save_v73, "wavelengths")])
def test_units_connector_peak_lens_and_frame_ring(cli, in_place, tmp_path, save, units):
    saved = workspace(SHOTS, units=units, gains=(3, 4, 1, 2))
    saved["Resource"]["RcvBuffer"][0]["lastFrame"] = 2
    path = save(tmp_path / "workspace.mat", saved)
    in_place(path, traces=AMPLITUDE * 3 * 32)
    in_place(path, traces=3 * AMPLITUDE * 3 * 32, frame=2)
    assert "1666.67" in cli("info", path).stdout


@pytest.mark.parametrize("mode", ["BS100BW", "BS67BW", "BS50BW"])
def test_sample_modes(in_place, tmp_path, mode):
    saved = workspace(SHOTS[:2], mode=mode, shape=lambda times: e.pulse(times, cycles=3))
    in_place(save_v7(tmp_path / "mode.mat", saved), "--interpolation=cubic", traces=AMPLITUDE * 2 * 32)


def test_columns_follow_the_connector_and_not_the_signals_before_the_adapter(in_place, tmp_path):
    saved = workspace(SHOTS[:1])
    saved["Trans"] |= {"Connector": saved["Trans"]["ConnectorES"], "ConnectorES": ALL + 1}
    in_place(save_v7(tmp_path / "adapter.mat", saved), traces=AMPLITUDE * 32)


@pytest.mark.parametrize(("short_lists", "adapter"), [(False, False), (True, False), (True, True)])
def test_multiplexer(in_place, tmp_path, short_lists, adapter):
    apertures = [ALL[:24], ALL[8:]]
    saved = workspace([(e.plane(4), active, active) for active in apertures], connector=ALL % 24)
    table = np.stack([np.where(np.isin(ALL, active), ALL % 24 + 1, 0) for active in apertures], 1)
    saved["Trans"] |= {"HVMux": {"ApertureES": table}, "ConnectorES": ALL + 1}
    if adapter:
        saved["Trans"]["HVMux"] = {"Aperture": table, "ApertureES": np.where(table, 25 - table, 0)}
    for number, active in enumerate(apertures):
        for struct in (saved["TX"][1 - number], saved["Receive"][number]):
            struct["aperture"] = number + 1
            for name in {"Apod", "Delay"} & struct.keys() if short_lists else ():
                struct[name] = struct[name][active]
    in_place(save_v7(tmp_path / "mux.mat", saved), traces=AMPLITUDE * 2 * 24)


def test_row_column_probe_has_line_receivers(refusal, in_place, tmp_path):
    elements = np.vstack([e.line(), e.line(along=e.Y)])
    shots = [
        (e.plane(6), ALL, ALL + 32),
        (e.plane(0, -7), ALL + 32, ALL),
        (e.curved((0, 1, -5), e.X), ALL + 32, ALL),
        (e.single(elements[11], e.Y), [11], ALL + 32),
    ]
    saved = workspace(
        shots, elements, targets=3 * e.VOLUME_TARGET * [1, 1, 0.4], axes=np.repeat([e.Y, e.X], 32, 0)
    )
    saved["Trans"]["type"] = 4
    in_place(
        save_v7(tmp_path / "rc.mat", saved),
        traces=AMPLITUDE * 4 * 32,
        targets=3 * e.VOLUME_TARGET * [1, 1, 0.4],
    )
    saved["Trans"]["ElementPos"][5, 1] = 1
    assert "row-column" in refusal("info", save_v7(tmp_path / "odd.mat", saved))


def test_ensembles_become_frames_and_buffers_acquisitions(cli, in_place, tmp_path):
    saved, doppler = workspace(SHOTS), workspace(SHOTS[:2] * 3, gains=(1, 1))
    doppler["RcvData"][0][2 * 576 : 4 * 576, :, 1] //= 2
    for event in doppler["Event"][:-1]:
        saved["Event"].append(event | {"tx": event["tx"] + 3, "rcv": event["rcv"] + 3})
    saved["TX"] += doppler["TX"]
    saved["Receive"] += [receive | {"bufnum": 2} for receive in doppler["Receive"]]
    saved["RcvData"] += doppler["RcvData"]
    path = save_v7(tmp_path / "duplex.mat", saved)
    assert "1 is buffer 2, 6 x 576 samples" in cli("info", path).stdout
    in_place(path, "--acquisition=1", traces=AMPLITUDE * 32, frame=4)


def test_photoacoustic_and_accumulating_events(in_place, tmp_path):
    saved = workspace(SHOTS)
    # The last rows hold a flash's echoes, which pass the lens once. A further event adds to the first rows.
    times = sample_times("NS200BW")[0] + (2 * 2 - LENS) / PROBE
    flash = e.analytic([lambda points: 0 * points[:, 0]], e.line(), times)[0].real
    saved["RcvData"][0][2 * 576 : 3 * 576, saved["Trans"]["ConnectorES"][:, 0] - 1, 0] = AMPLITUDE * flash.T
    saved["Event"][2]["tx"] = 0
    saved["Receive"].append(saved["Receive"][0] | {"mode": 1})
    saved["Event"][3] |= {"tx": 1, "rcv": 4}
    path = save_v73(tmp_path / "mixed.mat", saved)
    assert (
        "1 is buffer 1, 1 x 576 samples NS200BW, no transmit"
        in in_place(path, traces=AMPLITUDE * 2 * 32).stderr
    )
    in_place(path, "--acquisition=1", traces=AMPLITUDE * 32)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda w: w["Receive"][1].update(w["Receive"][0], mode=1), "transmits with different delays"),
        (lambda w: w["Receive"][1].update(Apod=(-1.0) ** ALL), "some elements the opposite sign"),
        (lambda w: w["Receive"][1].update(Apod=np.full(32, -1)), "that sign is left in"),
        (lambda w: w.update(RcvData=(w["RcvData"][0][:, :32],)), "taken to be in the elements' order"),
    ],
)
def test_doubtful_fields_are_named(cli, tmp_path, change, message):
    saved = workspace(SHOTS)
    assert message not in e.told(cli, save_v7(tmp_path / "plain.mat", saved))
    change(saved)
    assert message in e.told(cli, save_v7(tmp_path / "odd.mat", saved))


def test_a_flat_ring_faces_as_its_angles_say(capture, tmp_path):
    angles = ALL * np.pi / 16
    ring = 2e-3 * np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)
    path = save_v7(tmp_path / "ring.mat", workspace([(e.plane(0), ALL, ALL)], ring, targets=e.VOLUME_TARGET))
    image = capture(path, "--x=0.8:0.8:1", "--y=-0.6:-0.6:1", "--z=8:8:1", "--f-number=1", "--window=uniform")
    assert abs(image.values.item()) == pytest.approx(AMPLITUDE * 32, rel=0.15)


def test_parameters_from_a_workspace_and_samples_from_a_raw_file(refusal, in_place, tmp_path):
    saved = workspace(SHOTS, gains=(0, 1))
    (data,) = saved.pop("RcvData")
    data.T.tofile(tmp_path / "rf.bin")
    assert "RcvData is missing" in refusal("info", "--json", save_v7(tmp_path / "setup.mat", saved))
    (tmp_path / "rf.toml").write_text(
        'version = 1\nparameters = "setup.mat"\n[data]\nfile = "rf.bin"\ntype = "int16"\n'
        f'axes = ["frame", "channel", "sample"]\nshape = [-1, {data.shape[1]}, {data.shape[0]}]\n'
    )
    in_place(tmp_path / "rf.toml", traces=AMPLITUDE * 3 * 32, frame=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda w: w["Trans"].update(units="inch"), "Trans/units is 'inch'; expected 'mm' or 'wavelengths'"),
        (lambda w: w["Receive"][0].update(sampleMode="NS200BWI"), "sampleMode is 'NS200BWI'"),
        (lambda w: w["Event"][0].update(tx=9), "TX has 3 items, but item 9"),
        (lambda w: w["Event"][4].update(tx=1), "frame 2 of buffer 1 has other transmits"),
        (lambda w: w.update(RcvData=(w["RcvData"][0][:999],)), "expected at least 1728"),
        (lambda w: w.update(RcvData=(w["RcvData"][0][:, :20],)), "the samples have 20 columns"),
    ],
)
def test_inconsistent_workspaces_are_refused(refusal, tmp_path, change, message):
    saved = workspace(SHOTS, gains=(1, 1))
    change(saved)
    assert message in refusal("info", save_v7(tmp_path / "bad.mat", saved))
