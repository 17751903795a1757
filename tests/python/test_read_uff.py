"""UFF files written by pyuff-ustb and in MATLAB's layout, and PICMUS files."""

import echoes as e
import h5py
import numpy as np
import pytest
import pyuff_ustb as uff
from echoes import FC, FS, C

pytest_plugins = ["echoes"]


def point(x, y, z):
    r = np.linalg.norm([x, y, z])
    return uff.Point(distance=r, azimuth=np.arctan2(x, z), elevation=np.arcsin(y / r) if r else 0.0)


def wave(source, wavefront=uff.Wavefront.spherical, delay=0.0):
    return uff.Wave(source=source, wavefront=wavefront, delay=float(delay), sound_speed=C)


def plane_wave(azimuth, elevation=0.0, delay=0.0):
    source = uff.Point(distance=np.inf, azimuth=np.radians(azimuth), elevation=np.radians(elevation))
    return wave(source, uff.Wavefront.plane, delay)


def write(path, data, sequence, probe=None, start=0.0, name="channel_data", **more):
    """`data` is ([frame,] event, channel, sample)."""
    fields = {"sampling_frequency": FS, "modulation_frequency": 0.0, "pulse": uff.Pulse(center_frequency=FC)}
    channel_data = uff.ChannelData(
        data=data.T,
        sequence=sequence,
        probe=probe or uff.LinearArray(N=32, pitch=0.3e-3),
        initial_time=start,
        sound_speed=C,
        **fields | more,
    )
    channel_data.write(path, name, ignore_missing_compulsory_fields=True)
    return path


def test_plane_waves_with_delays_and_frames(in_place, tmp_path):
    angles, delays = np.linspace(-10, 10, 11), np.linspace(-1e-6, 1.3e-6, 11)
    data = e.analytic(map(e.plane, angles), e.line(), e.clock(3e-6) + delays[:, None]).real
    sequence = [plane_wave(angle, delay=delay) for angle, delay in zip(angles, delays, strict=True)]
    path = write(tmp_path / "pw.uff", np.stack([0 * data, data]), sequence, start=3e-6)
    in_place(path, traces=11 * 32, frame=1)


def test_diverging_and_focused_waves(in_place, tmp_path):
    sources = [(-2, 0, -8), (0.3, 0, 4), (-0.5, 0, 30)]
    data = e.analytic(map(e.curved, sources), e.line(), e.clock()).real
    sequence = [wave(point(*np.array(source) * 1e-3)) for source in sources]
    in_place(write(tmp_path / "curved.uff", data, sequence), traces=3 * 32)


def test_scan_lines_add_nothing_where_they_never_went(cli, tmp_path):
    foci = [(x, 0, 10) for x in (-3, 0, 3)]
    # Only the right-hand line has echoes, from a target in its beam and from one far outside it.
    data = e.analytic(
        map(e.curved, foci), e.line(), e.clock(), np.array([[3, 0, 14], [-0.5, 0, 4]]) * 1e-3
    ).real
    path = write(
        tmp_path / "lines.uff", data * [[[0]], [[0]], [[1]]], [wave(point(*np.array(f) * 1e-3)) for f in foci]
    )
    result = cli("capture", path, "--x=-0.5:3:2", "--z=4:14:2", "--f-number=0", "-o", tmp_path / "image.npy")
    (outside, _), (_, inside) = np.abs(np.load(tmp_path / "image.npy")[0, :, 0])
    assert inside == pytest.approx(32, rel=0.1)
    assert outside < 0.25 * inside
    assert "f-number 2" in result.stderr


@pytest.mark.parametrize(
    ("foci", "window", "f_number"),
    [
        ([-3, 0, 3], uff.Window.tukey50, 5),
        ([-3, 0, 3], uff.Window.none, 5),
        ([0, 1], uff.Window.boxcar, 1.25),
    ],
)
def test_a_stated_f_number_is_the_aperture_that_it_spans(capture, tmp_path, foci, window, f_number):
    foci = e.line()[np.int32(foci) * 3 + 16] + [0, 0, 10e-3]
    data = np.random.default_rng(0).normal(size=(len(foci), 32, 520))

    def image(name, apodization):
        sequence = [wave(point(*focus)) for focus in foci]
        for each, focus in zip(sequence, foci, strict=True):
            each.apodization = apodization(focus)
        return capture(write(tmp_path / name, data, sequence), "--x=-4:4:21", "--z=2:16:21").values

    def listed(width):
        return lambda focus: uff.Apodization(
            apodization_vector=1.0 * (abs(e.line() - focus)[:, 0] <= width / 2)
        )

    stated = image("stated", lambda _: uff.Apodization(window=window, f_number=np.full(2, f_number)))
    np.testing.assert_array_equal(stated, image("listed", listed(10e-3 / f_number)))
    assert abs(stated - image("guessed", listed(10e-3 / 2))).max() > 0.1 * abs(stated).max()


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("sequence/sequence_0002/sound_speed", 1480, "sound_speed of 1480 m/s is not used"),
        ("sequence/sequence_0002/event", 1, "event numbers are not in order"),
        ("probe/origin/distance", 0.01, "probe/origin is not 0"),
        ("pulse/waveform", np.cos(np.arange(200) ** 2 / 200), "not compressed"),
    ],
)
def test_unused_fields_are_named(cli, tmp_path, field, value, message):
    sequence = [plane_wave(0), plane_wave(1)]
    sequence[0].event, sequence[1].event = 1, 2
    path = write(tmp_path / "fields.uff", np.ones((2, 32, 64)), sequence)
    assert message not in e.told(cli, path)
    with h5py.File(path, "a") as file:
        file["channel_data"].pop(field, None)
        file["channel_data"][field] = value
    assert message in e.told(cli, path)


def test_a_wave_with_a_probe_of_its_own_lights_only_what_is_under_that(capture, tmp_path):
    sent = plane_wave(0)
    sent.probe = uff.LinearArray(N=4, pitch=0.3e-3)
    data = e.analytic([e.plane(0)], e.line(), e.clock(), np.array([[0, 0, 9], [4, 0, 9]]) * 1e-3).real
    options = ["--x=0:4:2", "--z=9:9:1", "--f-number=0", "--transmit-apodization=true"]
    under, beside = abs(capture(write(tmp_path / "own.uff", data, sent), *options).values.ravel())
    assert (under, beside) == pytest.approx((32, 0), abs=4)


def test_synthetic_aperture_with_rounded_angles(in_place, tmp_path):
    elements = e.line()[[0, 9, 20, 31]]
    data = e.analytic(map(e.single, elements), e.line(), e.clock()).real
    # In 32 bits, a right angle puts the source just behind the face.
    sources = [
        uff.Point(distance=abs(x), azimuth=float(np.float32(np.sign(x) * np.pi / 2)), elevation=0.0)
        for x in elements[:, 0]
    ]
    sequence = [wave(source, delay=source.distance / C) for source in sources]
    in_place(write(tmp_path / "sta.uff", data, sequence), traces=4 * 32)


@pytest.mark.parametrize(("z_mm", "noted"), [(-0.5, True), (-2, False)])
def test_a_source_that_ustb_s_versions_time_differently_gets_a_note(cli, in_place, tmp_path, z_mm, noted):
    data = e.analytic([e.curved((1, 0, z_mm))], e.line(), e.clock()).real
    path = write(tmp_path / "near.uff", data, wave(point(1e-3, 0, z_mm * 1e-3)))
    in_place(path, traces=32)
    assert ("USTB's versions" in cli("info", path).stdout) == noted


def test_convex_and_matrix_probes(in_place, tmp_path):
    data = e.analytic([e.curved((0, 0, -20))], e.arc(), e.clock()).real
    probe = uff.CurvilinearArray(N=32, pitch=0.3e-3, radius=20e-3)
    in_place(write(tmp_path / "convex.uff", data, wave(point(0, 0, -20e-3)), probe), traces=32)

    data = e.analytic([e.plane(5, -8), e.plane(0, 6)], e.matrix(9, 9), e.clock(), e.VOLUME_TARGET).real
    probe = uff.MatrixArray(N_x=9, N_y=9, pitch_x=0.4e-3, pitch_y=0.4e-3)
    path = write(tmp_path / "matrix.uff", data, [plane_wave(5, -8), plane_wave(0, 6)], probe)
    in_place(path, traces=2 * 81, targets=e.VOLUME_TARGET)


def test_rf_and_its_iq_give_one_complex_image_also_when_cut(cli, tmp_path):
    times, sequence = e.clock(1.03e-6), [plane_wave(-6, delay=0.37e-6), plane_wave(6)]
    signal = e.analytic([e.plane(-6), e.plane(6)], e.line(), times + np.array([[0.37e-6], [0]]))
    iq = signal * np.exp(-2j * np.pi * FC * times)
    paths = [
        write(tmp_path / "rf.uff", signal.real, sequence, start=times[0]),
        write(tmp_path / "iq.uff", iq, sequence, start=times[0], modulation_frequency=FC),
        write(tmp_path / "late.uff", signal.real[..., 101:], sequence, start=times[101]),
    ]
    images = []
    for path in paths:
        cli("capture", path, "--x=-3:3:31", "--z=8:15:71", "--interpolation=cubic", "-o", tmp_path / "x.npy")
        images.append(np.load(tmp_path / "x.npy"))
    for image in images[1:]:
        assert np.abs(image - images[0]).max() < 0.02 * np.abs(images[0]).max()


def test_several_data_sets_are_listed_and_picked(cli, refusal, in_place, tmp_path):
    data = e.analytic([e.plane(0)], e.line(), e.clock()).real
    write(tmp_path / "two.uff", 0 * data, plane_wave(0), name="before")
    path = write(tmp_path / "two.uff", data, plane_wave(0), name="later")
    assert "1 is later" in cli("info", path).stdout
    in_place(path, "--acquisition=1", traces=32)
    assert "0 is before" in refusal("info", path, "--acquisition=2")


def test_matlab_layout_without_pulse_or_wavefront(in_place, tmp_path):
    """Everything is float32 of rank 2 or more, one wave has no wrapper, and the pulse is not stated."""
    with h5py.File(tmp_path / "matlab.uff", "w") as file:
        group = file.create_group("acquisition one")
        group.attrs["class"] = np.bytes_(b"uff.channel_data\0")
        for name, value in {
            "data": e.analytic([e.plane(8)], e.line(), e.clock(2e-6)).real[0],
            "sampling_frequency": FS,
            "initial_time": 2e-6,
            "sound_speed": C,
            "probe/geometry": np.vstack([e.line().T, np.zeros((2, 32)), np.full((2, 32), 3e-4)]),
            "sequence/source/distance": np.inf,
            "sequence/source/azimuth": np.radians(8),
        }.items():
            group[name] = np.atleast_2d(value).astype(np.float32)
    assert e.reported_frequency(in_place(tmp_path / "matlab.uff", traces=32)) == pytest.approx(5, rel=0.02)


def write_picmus(path, iq):
    times = e.clock(1e-6, 130, FS / 4) if iq else e.clock(1e-6)
    signal = e.analytic(map(e.plane, [-12, 0, 12]), e.line(), times)
    data = signal * np.exp(-2j * np.pi * FC * times) if iq else signal.real
    with h5py.File(path, "w") as file:
        for name, value in {
            "data/real": data.real,
            "data/imag": data.imag,
            "angles": np.radians([-12, 0, 12]),
            "probe_geometry": e.line().T,
            "sound_speed": [C],
            "initial_time": [1e-6],
            "sampling_frequency": [FS / 4 if iq else FS],
            "modulation_frequency": [FC * iq],
            "PRF": [100],
        }.items():
            file[f"US/US_DATASET0000/{name}"] = np.float32(value)
    return path


@pytest.mark.parametrize("iq", [False, True])
def test_picmus(in_place, tmp_path, iq):
    in_place(write_picmus(tmp_path / "dataset.hdf5", iq), "--interpolation=cubic", traces=3 * 32)


def test_bad_files_get_one_line(refusal, tmp_path):
    path = write_picmus(tmp_path / "dataset.hdf5", False)
    (tmp_path / "cut.hdf5").write_bytes(path.read_bytes()[:50000])
    assert "truncated" in refusal("info", tmp_path / "cut.hdf5")
    with h5py.File(path, "a") as file:
        del file["US/US_DATASET0000/sound_speed"]
    assert "sound_speed is missing; give the speed of sound with --sound-speed" in refusal("info", path)
    with h5py.File(path, "a") as file:
        del file["US/US_DATASET0000/probe_geometry"]
    assert "a scan, a phantom or an image" in refusal("info", path)

    message = refusal(
        "info", write(tmp_path / "short.uff", np.ones((3, 32, 64)), [plane_wave(0), plane_wave(1)])
    )
    assert "short.uff: channel_data/data is 3 x 32 x 64 float64, which has 3 event(s); expected 2" in message
