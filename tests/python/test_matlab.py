"""The MATLAB package's images, in Octave, against the program's and the Python package's."""

import re
import subprocess

import echoes as e
import glbeam
import numpy as np
import pytest
import scipy.io
from octave import assert_same
from test_read_verasonics import ALL, SHOTS, save_v7, workspace

pytest_plugins = ["octave"]
pytestmark = pytest.mark.unsanitized

GRID = "grid = struct('x', linspace(-2e-3, 2e-3, 17), 'z', linspace(8e-3, 15e-3, 57));"
OPTIONS = ["--x=-2:2:17", "--z=8:15:57"]
AXES = {"x": (-2e-3, 2e-3, 17), "z": (8e-3, 15e-3, 57)}
ELEMENTS = e.line()
WAVES = [e.fired(e.plane(angle), ELEMENTS) for angle in (-8, 0, 8)]
DELAYS = np.array([wave(ELEMENTS) for wave in WAVES])
PARAM = {"fs": e.FS, "fc": e.FC, "pitch": 0.3e-3, "c": e.C}
TIMING = {"sampling_frequency": e.FS, "center_frequency": e.FC, "sound_speed": e.C}


def frames(count=4):
    """Analytic (frame, event, channel, sample), of targets that sink."""
    return np.array(
        [e.analytic(WAVES, ELEMENTS, e.clock(), np.add(e.TARGETS, [0, 0, 2e-5 * k])) for k in range(count)]
    )


def in_matlab(samples):
    return samples.T


@pytest.fixture
def images(cli, tmp_path):
    def capture(*arguments):
        cli("capture", *arguments, "-o", tmp_path / "expected.npy")
        return np.load(tmp_path / "expected.npy")

    return capture


@pytest.fixture
def scan(tmp_path):
    """A MUST file of 3 events and 4 frames."""
    scipy.io.savemat(
        tmp_path / "scan.mat", {"RF": in_matlab(frames().real), "param": PARAM | {"TXdelay": DELAYS}}
    )
    return tmp_path / "scan.mat"


def assert_targets_in_place(image):
    x, z = (np.linspace(*AXES[name]) for name in "xz")
    for target, rows in zip(e.TARGETS, (slice(0, 28), slice(28, None)), strict=True):
        row, column = np.unravel_index(np.abs(image[rows]).argmax(), image[rows].shape)
        assert (x[column], z[rows][row]) == pytest.approx((target[0], target[2]), abs=1e-9)


def test_a_verasonics_buffer_of_as_many_frames_as_events(either, images, tmp_path):
    saved = workspace(SHOTS, gains=(1, 2, 3))
    expected = images(save_v7(tmp_path / "in order.mat", saved), *OPTIONS)
    saved["Resource"]["RcvBuffer"][0]["lastFrame"] = 1
    save_v7(tmp_path / "ring.mat", saved)
    out = either(
        GRID
        + """
        r = glbeam.fromVerasonics(Trans, TX, TW, Receive, Event, Resource);
        out.facts = [r.shape, r.sampling_frequency, r.sound_speed];
        b = glbeam.Beamformer(r, grid);
        out.buffer = b.beamform(RcvData{1});
        out.second = b.beamform(RcvData{1}(:, :, 2));
        RF = permute(reshape(RcvData{1}(1:3 * 576, :, :), 576, 3, [], 3), [1 3 2 4]);
        out.reshaped = b.beamform(RF);
        out.events = b.beamform(RF(:, :, :, 2));
        out.run_together = b.beamform(RF(:, :, :));
        r = glbeam.load('ring.mat');
        b = glbeam.Beamformer(r, grid);
        out.given = b.beamform(RcvData{1});
        out.own = b.beamform(r);
        """,
        **saved,
    )
    assert out["facts"].tolist() == [[576, 32, 3, 0, e.FS, e.C]]
    assert_targets_in_place(out["second"])
    for name in "buffer", "reshaped":
        assert_same(out[name], expected)
    for name in "second", "events":
        assert_same(out[name], expected[1:2])
    assert_same(out["own"], expected[[1, 2, 0]])
    assert either.warnings == [
        "RF has 9 events, of which this acquisition uses 3; frames go along the fourth axis"
    ]
    assert either.fell_back != either.compiler
    assert_same(out["given"], expected)


def test_acquisitions_count_from_1(octave, images, tmp_path):
    saved = workspace([SHOTS[0], (e.plane(5), ALL, ALL)])
    saved["Receive"][1]["bufnum"] = 2
    saved["RcvData"] *= 2
    out = octave(
        GRID
        + """
        r = glbeam.fromVerasonics(Trans, TX, TW, Receive, Event, Resource, 'acquisition', 2);
        b = glbeam.Beamformer(r, grid);
        out.image = b.beamform(RcvData{2});
        """,
        **saved,
    )
    assert_same(out["image"], images(save_v7(tmp_path / "two.mat", saved), "--acquisition=1", *OPTIONS))
    (note,) = octave.warnings
    assert re.match(
        r"this is acquisition 2 of 2; pick with 'acquisition': 1 is buffer 1, .*; 2 is buffer 2, 1 x", note
    )


def test_must_parameters_take_rf_or_iq_of_any_length(either, images, scan, tmp_path):
    iq = (frames() * np.exp(-2j * np.pi * e.FC * e.clock()))[:, 1:2, :, :480]
    scipy.io.savemat(tmp_path / "iq.mat", {"IQ": in_matlab(iq), "param": PARAM | {"TXdelay": DELAYS[1]}})
    out = either(
        GRID
        + """
        b = glbeam.Beamformer(glbeam.fromMust(param, delays), grid);
        out.compounded = b.beamform(RF);
        b = glbeam.Beamformer(glbeam.fromMust(param, delays(2, :)), 'x', grid.x);
        out.z_before = b.z;
        out.iq = b.beamform(squeeze(IQ));
        out.z = b.z;
        """,
        param=PARAM,
        delays=DELAYS,
        RF=in_matlab(frames().real),
        IQ=in_matlab(iq),
    )
    assert_same(out["compounded"], images(scan, *OPTIONS))
    assert_targets_in_place(out["compounded"][:, :, 0, 0])
    assert_same(out["iq"], images(tmp_path / "iq.mat", OPTIONS[0]))
    assert out["z_before"].size == 0
    assert out["z"][0] == pytest.approx(glbeam.Beamformer(glbeam.load(tmp_path / "iq.mat")).z)
    assert either.warnings == []


def test_options_are_in_si_units_and_count_from_1(either, root, scan):
    weights = np.random.default_rng(2).uniform(size=(3, 32))
    stage = root / "assets/stages/speckle.meta"
    layers = [{"sound_speed": 1480, "bottom": 4e-3, "tilt": 0.05}, {"sound_speed": 1600}]
    sector = {"azimuth": (-0.2, 0.3, 11), "distance": (8e-3, 15e-3, 29), "apex_z": -1e-3}
    cases = {
        "grid, 'dead_channels', [1 30], 'transmit_list', [1 3], 'per_transmit', 1, 'time_offset', 2e-7": AXES
        | {"dead_channels": [0, 29], "transmit_list": [0, 2], "per_transmit": True, "time_offset": 2e-7},
        "grid, 'y', [0 1e-3], 'trace_weights', weights, 'average', 2, 'center_frequency', 4.5e6": AXES
        | {"y": (0, 1e-3, 2), "trace_weights": weights, "average": 2, "center_frequency": 4.5e6},
        "grid, 'mode', 'velocity', 'frame_rate', 2000, 'clutter_filter', 'none'": AXES
        | {"mode": "velocity", "frame_rate": 2000, "clutter_filter": "none"},
        "'azimuth', linspace(-0.2, 0.3, 11), 'distance', linspace(8e-3, 15e-3, 29), 'apex_z', -1e-3": sector,
        "grid, 'stages', stage, 'speckle_radius', 0.3e-3, 'device', 1, 'gpu_memory', 2e8, "
        "'medium', struct('sound_speed', {1480, 1600}, 'bottom', {4e-3, []}, 'tilt', {0.05, []})": AXES
        | {"stages": [stage], "speckle_radius": 0.3e-3, "medium": layers},
    }
    script = GRID + "r = glbeam.load('scan.mat'); load('scan.mat');"
    for number, options in enumerate(cases):
        script += f"""
        b = glbeam.Beamformer(r, {options});
        b = glbeam.Beamformer(r, b.settings);
        out.case{number} = b.beamform(RF);
        """
    out = either(script, weights=weights, stage=str(stage))
    recording = glbeam.load(scan)
    for number, keywords in enumerate(cases.values()):
        assert_same(out[f"case{number}"], glbeam.Beamformer(recording, **keywords)(recording))


def test_vectors_have_their_parts_along_a_last_axis(either, scan):
    out = either(
        GRID
        + """
        load('scan.mat');
        b = glbeam.Beamformer(glbeam.load('scan.mat'), grid, 'mode', 'vector', 'frame_rate', 2000, ...
            'clutter_filter', 'none', 'ensemble', 2);
        out.vectors = b.beamform(RF);
        """
    )
    recording, keywords = glbeam.load(scan), {"frame_rate": 2000, "clutter_filter": "none", "ensemble": 2}
    expected = glbeam.Beamformer(recording, **AXES, mode="vector", **keywords)(recording)
    assert expected.any()
    np.testing.assert_array_equal(out["vectors"], expected.transpose(1, 3, 2, 0, 4))


def test_a_map_of_tracks_has_its_own_axes(either, scan):
    out = either(
        GRID
        + """
        load('scan.mat');
        lastwarn('');
        b = glbeam.Beamformer(glbeam.load('scan.mat'), grid, 'mode', 'ulm', 'ulm_min_length', 2, ...
            'clutter_filter', 'none');
        assert(isempty(b.x) && isempty(strfind(lastwarn(), 'effect')));
        out.map = b.beamform(RF);
        out.x = b.x;
        out.z = b.z;
        """
    )
    recording = glbeam.load(scan)
    beamformer = glbeam.Beamformer(recording, **AXES, mode="ulm", ulm_min_length=2, clutter_filter="none")
    np.testing.assert_array_equal(out["map"], beamformer(recording)[0, :, 0])
    np.testing.assert_allclose(out["x"].ravel(), beamformer.x, atol=1e-12)
    np.testing.assert_allclose(out["z"].ravel(), beamformer.z)


def test_calls_are_independent_and_a_settings_file_lies_under_the_options(either, images, scan, tmp_path):
    (tmp_path / "own.toml").write_text('average = 2\nf_number = 3\nprecision = "fast"\nframes = "0:2"\n')
    out = either(
        GRID
        + """
        load('scan.mat');
        r = glbeam.load('scan.mat');
        b = glbeam.Beamformer(r, grid, 'settings', 'own.toml', 'f_number', 0.5, 'frames', 2:4);
        out.stated = [b.settings.average, b.settings.f_number];
        b.beamform(RF(:, :, :, 1:3));
        out.array = b.beamform(RF);
        out.recording = b.beamform(r);
        out.too_few = refusal(@() b.beamform(RF(:, :, :, 1)));
        RF(5, 5, 1, 4) = NaN;
        b.beamform(RF);
        """
    )
    expected = images(scan, *OPTIONS, "--average=2", "--f-number=0.5", "--precision=fast")
    assert out["stated"].tolist() == [[2, 0.5]]
    assert_same(out["array"], expected)
    assert_same(out["recording"], expected[1:])
    assert re.match(r"glbeam:badInput .*average", out["too_few"][0])
    assert either.warnings == ["frame 4: some samples are NaN or infinite, and were taken as 0"]


def test_from_arrays_is_pythons(octave):
    rf = frames(3).real
    heard = np.array([np.r_[first : first + 16] for first in (0, 8, 16)])
    walking = np.take_along_axis(rf, heard[None, ..., None], 2)
    heard[0, 3] = -1
    events, elements = np.repeat([2, 0], 32), np.tile(ALL, 2)
    iq = (frames(1) * np.exp(-2j * np.pi * 4e6 * e.clock()))[0]
    points = {"elements": ELEMENTS, "delays": DELAYS}
    linear = {"type": "linear", "pitch": 0.3e-3}
    planes = {"type": "plane", "angles": np.radians([-8, 0, 8]), "time_zero": "first-firing"}
    weighted = {"weights": np.hanning(34)[1:-1] * np.ones((3, 1)), "normals": np.tile([0.2, 0, 1], (32, 1))}
    cases = [
        (
            rf[:1],
            points
            | weighted
            | {"start_time": np.array([0, 1e-7, 2e-7]), "pulse_delay": 1e-7, "bandwidth": 3e6},
        ),
        (iq[None], {"probe": linear, "transmit": planes, "demodulation_frequency": 4e6}),
        (rf[:, 1:2], {"probe": linear, "transmit": planes | {"angles": 0.0}}),
        (walking, points | {"receive_elements": heard}),
        (rf[:, events, elements], points | {"trace_events": events, "trace_elements": elements}),
    ]
    script, given = GRID, {"timing": TIMING}
    for number, (samples, keywords) in enumerate(cases):
        indices = keywords.keys() & {"receive_elements", "trace_events", "trace_elements"}
        given[f"options{number}"] = keywords | {name: keywords[name] + 1 for name in indices}
        given[f"samples{number}"] = in_matlab(samples).squeeze()
        script += f"""
        r = glbeam.fromArrays(samples{number}, timing, options{number});
        b = glbeam.Beamformer(r, grid);
        out.own{number} = b.beamform(r);
        out.given{number} = b.beamform(samples{number});
        """
    out = octave(script, **given)
    for number, (samples, keywords) in enumerate(cases):
        recording = glbeam.from_arrays(samples, **TIMING, **keywords)
        expected = glbeam.Beamformer(recording, **AXES)(recording)
        assert_same(out[f"own{number}"], expected)
        assert_same(out[f"given{number}"], expected)


def test_a_descriptions_channel_map_and_its_estimate_hold_for_other_frames(either, images, tmp_path):
    order = np.random.default_rng(3).permutation(40)[:32]
    stored = np.full((3, 40, 3 * 520), 999, np.int16)
    stored[:, order] = 1000 * frames(3).real.swapaxes(1, 2).reshape(3, 32, -1)
    np.save(tmp_path / "stacked.npy", stored)
    (tmp_path / "stacked.toml").write_text(f"""version = 1
        data = {{file = "stacked.npy", axes = ["frame", "channel", "sample"], samples_per_event = 520, \
                 channel_map = {order.tolist()}}}
        timing = {{sampling_frequency_mhz = 20, start_time_us = 0}}
        probe = {{type = "linear", pitch_mm = 0.3}}
        transmit = {{type = "plane", angles_deg = [-8, 0, 8], time_zero = "first-firing"}}""")
    out = either(
        GRID
        + """
        r = glbeam.load('stacked.toml', 'sound_speed', 1540);
        out.notes = r.notes{1};
        b = glbeam.Beamformer(r, grid);
        out.images = b.beamform(RF);
        """,
        RF=in_matlab(stored),
    )
    assert_same(out["images"], images(tmp_path / "stacked.toml", "--sound-speed=1540", *OPTIONS))
    assert either.warnings == [out["notes"][0]]
    assert "estimated from the spectrum" in out["notes"][0]
    assert "give 'center_frequency')" in out["notes"][0]


def test_the_measured_disc_turns(octave, sample):
    out = octave(
        """
        load(file);
        b = glbeam.Beamformer(glbeam.fromMust(param), 'x', linspace(-5.8e-3, 4.2e-3, 21), ...
            'z', linspace(21.6e-3, 23.6e-3, 21), 'mode', 'velocity', 'clutter_filter', 'none');
        out.fit = polyfit(b.x, median(double(b.beamform(RF))), 1);
        """,
        file=str(sample("PWI_disk.mat")),
    )
    assert out["fit"][0, 0] == pytest.approx(-61.6, rel=0.05)


def test_a_map_a_demo_and_the_programs_formats(octave, scan, tmp_path):
    speeds = np.array([[1500.0, 1520, 1560], [1540, 1600, 1580]])
    out = octave(
        GRID
        + """
        r = glbeam.demo('plane-wave', 'transmits', 4);
        b = glbeam.Beamformer(r, grid, 'frames', 2);
        out.demo = b.beamform(r);
        r = glbeam.load('scan.mat');
        map = struct('sound_speed', speeds, 'x', [-5e-3 0 5e-3], 'z', [0 20e-3]);
        b = glbeam.Beamformer(r, grid, 'frames', 2:3, 'medium', map);
        b.save(r, {'a.npy', 'a.png'}, 'width', 99, 'targets', 'a.csv', 'settings', 'a.toml');
        b = glbeam.Beamformer(r, b.settings, 'frames', 2:3);
        out.images = b.beamform(r);
        """,
        speeds=speeds,
    )
    demo, recording = glbeam.demo("plane-wave", transmits=4), glbeam.load(scan)
    assert_same(out["demo"], glbeam.Beamformer(demo, **AXES)(demo[1:2]))
    medium = {"sound_speed": speeds, "x": [-5e-3, 5e-3], "z": [0, 20e-3]}
    assert_same(out["images"], glbeam.Beamformer(recording, medium=medium, **AXES)(recording[1:3]))
    assert_same(out["images"], np.load(tmp_path / "a.npy"))
    assert "width = 99" in (tmp_path / "a.toml").read_text()
    assert all((tmp_path / name).stat().st_size for name in ("a_0000.png", "a_0001.png", "a.csv"))


REFUSALS = {
    "glbeam.load('absent.mat')": r"/absent.mat: .*[Nn]o such",
    "glbeam.load(3)": "name must be text",
    "glbeam.load('scan.mat', 'acquisition', 0)": "acquisition counts from 1, and cannot be 0",
    "glbeam.load('scan.mat', 'acquisition', 2)": "there is no acquisition 2; the file holds 1: 1 is RF",
    "glbeam.load('scan.mat', 'f_number', 1)": "f_number is not an option here; there are acquisition",
    "glbeam.demo('nothing')": "nothing",
    "glbeam.Beamformer(RF)": "the recording must come from glbeam.load",
    "glbeam.Beamformer(r, 'f_number')": "f_number has no value",
    "glbeam.Beamformer(r, 'fnumber', 1)": "did you mean f_number",
    "glbeam.Beamformer(r, 'gain', 1)": "gain is a setting of pictures",
    "glbeam.Beamformer(r, 'center_frequency', 5)": r"in SI units; for 5 MHz, give 5e\+06",
    "glbeam.Beamformer(r, 'z', [0.01 0.03 200])": "z must be one position or evenly spaced",
    "glbeam.Beamformer(r, 'z', '10:30:200')": "z must be given as numbers",
    "glbeam.Beamformer(r, 'azimuth', -30:30)": "azimuth is in radians",
    "glbeam.Beamformer(r, 'window', 'round')": "^'window' must be .*hann",
    "glbeam.Beamformer(r, 'dead_channels', [0 1])": "dead_channels counts from 1",
    "glbeam.Beamformer(r, 'dead_channels', true(1, 32))": "not a mask",
    "glbeam.Beamformer(r, 'dead_channels', 33)": "no channel 32 .* counts from 0, and MATLAB from 1",
    "glbeam.Beamformer(r, 'transmit_list', find([0 0]))": "transmit_list is empty",
    "glbeam.Beamformer(r, 'trace_weights', ones(32, 3))": r"must be \(event, channel\)",
    "glbeam.Beamformer(r, 'frames', [1 3])": "frames must be successive",
    "b.beamform(RF(:, :, 1:2, 1))": r"\[520 32 2\], .* x 32 channels x 3 events: it has 2 event",
    "b.beamform(RF(1:500, :, :, :))": "it gives 500 x 32 x 3",
    "b.beamform(RF(:, 1:31, :, :))": "^RF has size [^/]*(/TXdelay)[^/]*$",
    "b.beamform(1i * RF)": "RF must be real",
    "b.beamform({RF})": "RF must be numbers",
    "b.beamform(glbeam.fromMust(param))": "no samples of its own",
    "glbeam.Beamformer(r, 'frames', 4:6).beamform(r)": "^frames 4:6 are not among .* 1:4$",
    "glbeam.Beamformer(r, 'mode', 'power').beamform(RF(:, :, :, 1))": "need at least 2 frames",
    "arrays(RF, 'delays', param.TXdelay(1, :))": "with one transmit",
    "b.save(r, 'a.bmp')": "bmp",
    "glbeam.Viewer(r, 'device', 1)": "device cannot be chosen",
    "glbeam.fromMust(rmfield(param, 'fs'))": "^param/fs is missing",
    "glbeam.fromMust(setfield(param, 'Nelements', 32), ones(1, 30))": "expected a row of 32",
    "glbeam.fromVerasonics(struct('ElementPos', 0), param, param, param, param, param)": "VSX fills it in",
    "arrays(RF, 'delays', param.TXdelay, 'sampling_frequency', 20)": "for MHz, give 20e6",
    "arrays(RF, 'delays', param.TXdelay(1:2, :))": "^delays .*3",
    "arrays(RF, 'transmit', struct('type', 'plane', 'angles', [-8 0 8]))": "angles is in radians",
    "arrays(RF, 'transmit', struct('type', 'plane', 'angles', [-0.1 0 0.1]))": "^transmit.time_zero is",
    "arrays(1i * RF, 'delays', param.TXdelay)": "give demodulation_frequency",
}


def test_bad_input_is_named_in_matlabs_words(octave, scan):
    script = """
        load('scan.mat');
        r = glbeam.load('scan.mat');
        b = glbeam.Beamformer(r);
        arrays = @(RF, varargin) glbeam.fromArrays(RF, timing, 'elements', elements, varargin{:});
        """
    script += "\n".join(f"out.case{number} = refusal(@() {call});" for number, call in enumerate(REFUSALS))
    out = octave(script, timing=TIMING, elements=ELEMENTS)
    wrong = []
    for (call, expected), (found,) in zip(REFUSALS.items(), out.values(), strict=True):
        identifier, _, message = found.partition(" ")
        if identifier != "glbeam:badInput" or not re.search(expected, message) or "--" in message:
            wrong.append((call, found))
    assert wrong == []


def test_the_manuals_examples_run(octave, cli, root, tmp_path):
    page = (root / "docs/matlab.md").read_text()
    command = re.search(r"`glbeam (simulate [^`]*)`", page)[1]
    cli(*command.split(), cwd=tmp_path)
    examples = re.findall(r"```matlab\n(.*?)```", page, re.DOTALL)
    octave("\n".join(examples[:3]))
    assert scipy.io.loadmat(tmp_path / "series.mat")["data"].shape == (201, 101, 1, 2)
    # The viewer's test runs the other two.
    assert len(examples) == 5
    assert examples[3] == (root / "examples/glbeamShow.m").read_text()


HOSTILE = 'it\'s "é 声" $(touch run) `touch run` %PATH% & %s;*'


def test_an_installed_package_with_hostile_names(either, build, images, scan, tmp_path):
    prefix, temporary = tmp_path / f"prefix {HOSTILE}", tmp_path / f"temporary {HOSTILE}"
    subprocess.run(
        ["cmake", "--install", build, "--prefix", tmp_path / "plain"], check=True, capture_output=True
    )
    (tmp_path / "plain").rename(prefix)
    installed = sorted(prefix.rglob("*"))
    temporary.mkdir()
    (tmp_path / f"--{HOSTILE}.mat").write_bytes(scan.read_bytes())
    (tmp_path / f"{HOSTILE}.toml").write_text("f_number = 2\n")
    either.environment |= {
        "PACKAGE": f"{prefix.name}/share/glbeam/matlab",
        "TMPDIR": str(temporary),
        "XDG_CACHE_HOME": str(tmp_path / f"cache {HOSTILE}"),
        "NAME": HOSTILE,
    }
    out = either(
        GRID
        + """
        load('scan.mat');
        name = getenv('NAME');
        b = glbeam.Beamformer(glbeam.load(['--' name '.mat']), grid, 'settings', [name '.toml']);
        out.images = b.beamform(RF);
        b.save(RF, [name '.npy']);
        out.named = strfind(refusal(@() glbeam.load(name)), [pwd '/' name ':']);
        out.made = refusal(@() glbeam.fromMust(rmfield(param, 'fs')));
        """
    )
    assert_same(out["images"], images(scan, *OPTIONS, "--f-number=2"))
    assert_same(out["images"], np.load(tmp_path / f"{HOSTILE}.npy"))
    assert out["named"].size == 1
    assert out["made"][0].startswith("glbeam:badInput param/fs")
    assert either.fell_back != either.compiler
    assert either.warnings == []
    assert not list(tmp_path.rglob("run"))
    assert sorted(prefix.rglob("*")) == installed
