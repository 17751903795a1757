"""glbeam.h and `glbeam.live`: frames of any probe, pushed live, give the images that their file gives."""

import logging
import re
import subprocess
import sys

import described as d
import echoes as e
import glbeam
import numpy as np
import pytest
import scanner
import scipy.io
import test_read_mfmc as mfmc
import test_read_verasonics as verasonics
import test_read_zea as zea
from described import GRID, difference_db
from test_live_images import write_bp

DEMOS = ["hercules", "forces", "uhercules", "readi", "chirp", "photoacoustic", "tpw", "vls", "focused"]
DEMOS += ["synthetic-aperture", "convex", "diverging", "matrix", "immersion", "fat"]
FLOW_GRID = {"x": (-2e-3, 2e-3, 12), "z": (10e-3, 14e-3, 16)}


@pytest.fixture
def link(serve):
    serve()
    with glbeam.live.connect(timeout=120) as connected:
        yield connected


def images_of(recording, **keywords):
    return glbeam.Beamformer(recording, **keywords)(recording)


def pushed(link, frames):
    link.push(frames)
    return link.read()


def coarse(recording):
    """The default region, with few voxels."""
    settings = glbeam.Beamformer(recording).settings
    return {name: (*settings[name][:2], min(settings[name][2], 9)) for name in "xyz"}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_kind_of_probe_streams_and_is_recorded_exactly(link, tmp_path):
    for name in DEMOS:
        recording = glbeam.demo(name)
        grid = coarse(recording)
        expected = glbeam.Beamformer(recording, **grid)(recording[0])
        link.describe(recording)
        link.set(**grid)
        link.record(tmp_path / f"{name}.toml")
        np.testing.assert_array_equal(pushed(link, recording[0]), [expected], name)
        link.record(None)
        link.set(x=None, y=None, z=None)

        again = glbeam.load(tmp_path / f"{name}.toml")
        np.testing.assert_array_equal(np.load(tmp_path / f"{name}.npy"), recording[:1])
        assert glbeam.Beamformer(again).settings == glbeam.Beamformer(recording).settings, name
        assert difference_db(images_of(again, settings=tmp_path / f"{name}-settings.toml"), expected) < -100


def test_a_verasonics_workspace_needs_no_samples(link, tmp_path):
    saved = verasonics.workspace(verasonics.SHOTS[:2] * 2, gains=(1, 2))
    expected = images_of(glbeam.load(verasonics.save_v7(tmp_path / "whole.mat", saved)), **GRID)
    assert len(expected) == 4, "each frame of the buffer has the sequence twice"
    buffers = saved.pop("RcvData")[0].T
    workspace = verasonics.save_v73(tmp_path / "workspace.mat", saved)

    link.describe(workspace, buffers.shape[1:], np.int16)
    workspace.unlink()
    link.set(**GRID)
    link.record(tmp_path / "scan.toml")
    found = np.concatenate([pushed(link, buffer) for buffer in buffers])
    assert difference_db(found, expected) < -100
    assert link.first_image == 2
    z, x = np.unravel_index(abs(found[0, :, 0, :12]).argmax(), (57, 12))
    assert (np.linspace(*GRID["x"])[x], np.linspace(*GRID["z"])[z]) == pytest.approx(
        (-1.5e-3, 9e-3), abs=1e-4
    )
    assert difference_db(images_of(glbeam.load(tmp_path / "scan.toml"), **GRID), expected) < -100


@pytest.mark.parametrize(("key", "gains"), [("", [2, 1]), ("frames_in_order = true", [1, 2])])
def test_samples_beside_a_workspace_are_its_ring_unless_they_are_in_order(tmp_path, key, gains):
    saved = verasonics.workspace(verasonics.SHOTS[:1], gains=(1, 2))
    saved["Resource"]["RcvBuffer"][0]["lastFrame"] = 1
    np.save(tmp_path / "buffer.npy", saved.pop("RcvData")[0].T)
    verasonics.save_v7(tmp_path / "workspace.mat", saved)
    data = d.toml_table("data", {"file": "buffer.npy", "axes": ["frame", "channel", "sample"]})
    (tmp_path / "setup.toml").write_text(f'version = 1\nparameters = "workspace.mat"\n{data}{key}')
    peaks = abs(glbeam.load(tmp_path / "setup.toml")[:]).max((1, 2, 3))
    assert peaks / peaks.min() == pytest.approx(gains, rel=0.01)


def test_each_format_takes_frames_in_place_of_its_samples(link, cli, tmp_path):
    cli("simulate", "--demo=convex", "--transmits=4", "-o", tmp_path / "convex.uff")
    traces = np.float32(mfmc.traces(mfmc.FULL).real)
    raw = zea.raw_data(0)
    sources = [
        (tmp_path / "convex.uff", glbeam.load(tmp_path / "convex.uff")[0], None),
        (zea.write(tmp_path / "zea.hdf5", raw, {}), raw[0, ..., 0], ("event", "sample", "channel")),
        (mfmc.write(tmp_path / "fmc.mfmc", traces, mfmc.FULL), traces[0], ("trace", "sample")),
    ]
    link.set(**GRID)
    for file, frame, axes in sources:
        link.describe(file, frame.shape, frame.dtype, axes)
        assert difference_db(pushed(link, 2 * frame), 2 * images_of(glbeam.load(file), **GRID)[:1]) < -100, (
            file
        )


def test_a_bp_file_takes_its_rows_or_its_events(link, tmp_path):
    frame = scanner.as_int16(scanner.forces_echoes())
    write_bp(tmp_path / "forces.bp", frame)
    expected = images_of(glbeam.load(tmp_path / "forces.bp"), **GRID)
    link.set(**GRID)
    for given, axes in [
        (frame, ("channel", "event", "sample")),
        (frame.reshape(len(frame), -1), None),
        (np.float64(frame.transpose(1, 0, 2)), None),
    ]:
        link.describe(tmp_path / "forces.bp", given.shape, given.dtype, axes)
        assert difference_db(pushed(link, given), expected) < -90
    with pytest.raises(glbeam.InputError, match=r"has 511 sample.*expected 512"):
        link.describe(tmp_path / "forces.bp", (16, 16, 511), np.int16)
    with pytest.raises(glbeam.InputError, match="is complex"):
        link.describe(tmp_path / "forces.bp", (16, 16, 512), np.complex64)


@pytest.mark.parametrize("has_data_file", [True, False])
def test_a_description_keeps_its_channel_map_and_contrast(link, tmp_path, has_data_file):
    order = np.random.default_rng(3).permutation(20)[:16]
    stored = np.full((32, 20, d.FULL_MATRIX.shape[-1]), 99, np.float32)
    stored[:, order] = np.repeat(d.FULL_MATRIX, 2, 0) * np.tile([0.25, 0.75], 16)[:, None, None]
    data = {"channel_map": order, "contrast": "a2"}
    file = d.describe(tmp_path, stored, {"type": "elements"}, data=data)
    expected = images_of(d.from_arrays(d.FULL_MATRIX, d.SINGLY), **GRID)
    (tmp_path / "samples.npy").unlink()
    if not has_data_file:
        file.write_text(re.sub(r"(file|axes) = .*\n", "", file.read_text()))

    link.set(**GRID)
    link.describe(file, stored.shape, stored.dtype)
    link.record(tmp_path / "scan.toml")
    assert difference_db(pushed(link, stored), expected) < -90
    assert difference_db(images_of(glbeam.load(tmp_path / "scan.toml"), **GRID), expected) < -90
    assert difference_db(images_of(glbeam.load(file, samples=stored), **GRID), expected) < -90


def test_iq_comes_as_complex_numbers_or_along_an_axis(link, tmp_path):
    times = e.clock()
    iq = e.analytic([e.plane(0)], d.ELEMENTS, times) * np.exp(-2j * np.pi * e.FC * times)
    pairs = np.int16(np.stack([iq.real, iq.imag], -1) * 1000)
    iq = np.complex64(pairs @ [1, 1j])
    file = d.describe(
        tmp_path, iq, {"type": "plane", "angles_deg": 0}, timing={"demodulation_frequency_mhz": 5}
    )
    expected = images_of(glbeam.load(file), **GRID)
    link.set(**GRID)
    for number, (frame, axes) in enumerate([(iq, None), (pairs, ("event", "channel", "sample", "iq"))]):
        link.describe(file, frame.shape, frame.dtype, axes)
        link.record(tmp_path / f"{number}.toml")
        assert difference_db(pushed(link, frame), expected) < -90
        np.testing.assert_array_equal(np.load(tmp_path / f"{number}.npy"), [iq])


def test_a_code_in_the_weights_a_lens_and_moving_receivers_are_recorded(link, tmp_path):
    weights = np.random.default_rng(2).normal(size=(16, 16)) + 4 * np.eye(16)
    coded = d.from_arrays(
        np.einsum("ek,kcs->ecs", weights, d.FULL_MATRIX), np.zeros((16, 16)), weights=weights
    )
    assert coded.code == "matrix"
    heard = (np.arange(16)[:, None] + np.arange(6)) % 16
    probe = d.LINEAR | {"lens_thickness_mm": 0.5, "lens_sound_speed_m_per_s": 1000}
    walking = d.describe(
        tmp_path,
        np.take_along_axis(d.FULL_MATRIX, heard[..., None], 1),
        {"type": "elements"},
        data={"receive_elements": heard},
        timing={"start_time_us": np.linspace(0, 0.3, 16)},
        probe=probe,
    )
    for number, (recording, more) in enumerate([(coded, {}), (glbeam.load(walking), {"refract_lens": True})]):
        link.describe(recording)
        link.set(**GRID, **more)
        link.record(tmp_path / f"{number}.toml")
        expected = images_of(recording, **GRID, **more)
        np.testing.assert_array_equal(pushed(link, recording[0]), expected)
        np.testing.assert_array_equal(
            images_of(glbeam.load(tmp_path / f"{number}.toml"), **GRID, **more), expected
        )


@pytest.mark.parametrize(
    "keywords",
    [
        {"average": 3},
        {"mode": "power", "ensemble": 6, "clutter_cutoff": 1},
        {"mode": "velocity", "ensemble": 6, "ensemble_step": 2, "clutter_filter": "polynomial"},
        {"mode": "power", "ensemble": 4, "ensemble_step": 7, "clutter_cutoff": 1},
        {"clutter_filter": "svd", "ensemble": 5, "clutter_cutoff": 1},
        {"per_transmit": True},
        {"beamformer": "slsc"},
    ],
    ids=lambda keywords: "-".join(map(str, keywords.values())),
)
@pytest.mark.filterwarnings("ignore:.*left over")
def test_however_frames_are_pushed_they_give_a_files_images(link, keywords):
    recording = glbeam.demo("flow")
    frames = recording[:20]
    expected = glbeam.Beamformer(recording, **FLOW_GRID, **keywords)(frames).reshape(-1, 16, 1, 12)
    link.describe(recording)
    link.set(**FLOW_GRID, **keywords)
    for cuts in ([], range(1, 20), [1, 8, 9, 13]):
        link.restart()
        for part in np.split(frames, cuts):
            link.push(part)
        found = link.read()
        assert (found.shape, found.dtype, link.first_image) == (expected.shape, expected.dtype, 0)
        assert difference_db(found, expected) < -70
        assert len(link.read()) == 0


def test_each_push_is_an_ensemble_unless_that_is_set(link, caplog):
    recording = glbeam.demo("flow")
    beamformer = glbeam.Beamformer(recording, **FLOW_GRID, mode="power")
    link.describe(recording)
    link.set(**FLOW_GRID, mode="power")
    assert link.settings["ensemble"] is None
    for number, frames in enumerate([recording[:12], recording[12:24], recording[24:32]]):
        assert difference_db(pushed(link, frames), beamformer(frames)) < -70
        assert (link.first_image, link.settings["ensemble"]) == (number, len(frames))
    with pytest.raises(RuntimeError, match="one frame is no ensemble; set ensemble"):
        pushed(link, recording[0])

    link.set(ensemble=10)
    with caplog.at_level(logging.WARNING, "glbeam"):
        assert len(pushed(link, recording[:13])) == 1
    assert "the last 3 of the frames" in caplog.text
    link.restart()
    assert len(pushed(link, recording[13:20])) == 0, "the three are forgotten"


def test_options_are_those_of_a_settings_file(link, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recording = d.from_arrays(d.FULL_MATRIX, d.SINGLY)
    link.describe(recording)
    (tmp_path / "saved.toml").write_text(
        'f_number = 2\nwindow = "uniform"\nprecision = "fast"\nframes = "0:1"'
    )
    stage = root / "assets/stages/speckle.meta"
    steps = [
        GRID,
        {"sound_speed": 1500, "dead_channels": [3, 4], "transmit_apodization": False},
        {"settings": "saved.toml", "f_number": 0.8, "sound_speed": None},
        {"stages": [stage], "speckle_radius": 1e-3, "settings": None},
        {"stages": [], "medium": [{"sound_speed": 1450, "bottom": 3e-3}, {"sound_speed": 1600}]},
        {"medium": None, "sound_speed": "auto"},
    ]
    keywords = {}
    for step in steps:
        link.set(**step)
        keywords = {name: value for name, value in (keywords | step).items() if value is not None}
        if not keywords.get("stages"):
            keywords.pop("speckle_radius", None)
        beamformer = glbeam.Beamformer(recording, **keywords)
        np.testing.assert_array_equal(pushed(link, recording[0]), beamformer(recording[:1]), str(step))
        found, expected = link.settings, beamformer.settings
        assert [name for name in found if name != "frames" and found[name] != expected[name]] == [], step


def test_the_servers_options_lie_under_a_clients(serve, tmp_path):
    medium = tmp_path / "water.toml"
    medium.write_text("[[medium.layer]]\nsound_speed_m_per_s = 1400\n")
    serve("--medium", medium)
    recording = d.from_arrays(d.FULL_MATRIX, d.SINGLY)
    with glbeam.live.connect() as link:
        link.describe(recording)
        link.set(**GRID)
        np.testing.assert_array_equal(pushed(link, recording[0]), images_of(recording, **GRID, medium=medium))
        link.set(medium="none")
        np.testing.assert_array_equal(pushed(link, recording[0]), images_of(recording, **GRID))


def test_notes_and_faulty_frames_reach_the_client_and_the_log(serve, tmp_path, caplog):
    server = serve()
    scipy.io.savemat(
        tmp_path / "must.mat", {"param": {"fs": e.FS, "fc": e.FC, "pitch": 0.3e-3, "TXangle": 0}}
    )
    frames = np.float32([e.analytic([e.plane(0)], d.ELEMENTS, e.clock()).real] * 4)
    frames[2, 0, 3, 100] = np.nan
    with glbeam.live.connect() as link, caplog.at_level(logging.WARNING, "glbeam"):
        link.describe(tmp_path / "must.mat", frames.shape[1:], frames.dtype)
        assert "MUST's default of 1540 m/s" in caplog.text
        link.set(**GRID)
        link.push(frames[:2])
        with pytest.warns(RuntimeWarning, match="frame 2: some samples are NaN"):
            pushed(link, frames[2:])
    assert caplog.text.count("MUST's default") == 1
    assert "frame 2: some samples are NaN" in server.stderr.readline()


@pytest.mark.unsanitized
def test_the_library_needs_only_libc_and_exports_its_header(root, build):
    def listed(*command):
        return subprocess.run([*command, build / "libglbeam.so"], capture_output=True, text=True).stdout

    needed = re.findall(r"NEEDED.*\[(.*?)\.so", listed("readelf", "--dynamic"))
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc"]
    declared = re.findall(
        r"^\w.*?(glbeam_\w+)\(", (root / "bindings/link/glbeam.h").read_text(), re.MULTILINE
    )
    assert sorted(listed("nm", "--dynamic", "--defined-only", "-j").split()) == sorted(declared)


@pytest.mark.unsanitized
def test_the_manuals_examples(serve, root, build, capture, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    page = (root / "docs/live.md").read_text()
    for language, file in (("toml", "convex.toml"), ("c", "stream.c"), ("python", "stream.py")):
        (tmp_path / file).write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    for part in ("client", "link"):
        run("cmake", "--install", build / "bindings" / part, "--prefix", "installed")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(stream C)\nfind_package(glbeam REQUIRED)\n"
        "add_executable(stream stream.c)\ntarget_link_libraries(stream glbeam::link)\n"
        "target_compile_options(stream PRIVATE -std=c99 -Wall -Wextra -Wpedantic -Werror)\n"
    )
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={tmp_path / 'installed'}", "-GNinja")
    run("cmake", "--build", "out")

    elements = e.arc(64, 0.3e-3, 20e-3)
    waves = [e.curved((x, 0, -20)) for x in (-3, 0, 3)]
    frame = 1000 * e.analytic(waves, elements, e.clock(samples=1024), np.array([[4e-3, 0, 22e-3]])).real
    np.int16([frame, frame]).tofile(tmp_path / "frames.bin")
    serve()
    assert run("out/stream") == "brightest at x = 4.0, z = 22.0 mm\n" * 2
    assert run(sys.executable, "stream.py") == "brightest at x = 4.0, z = 22.0 mm\n" * 2
    again = capture(tmp_path / "scan.toml", "--settings", tmp_path / "scan-settings.toml")
    assert [again.peak(frame) for frame in range(len(again.values))] == [pytest.approx((4, 0, 22))] * 2
