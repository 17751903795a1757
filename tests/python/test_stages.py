"""Users' own stages, against NumPy, through `capture` and Python."""

import json
import shutil

import echoes as e
import glbeam
import glbeam.dask
import numpy as np
import pytest
import scipy.io
from described import ELEMENTS, describe, difference_db
from scipy import ndimage

FRAMES = 6
GRID = {"x": (-3e-3, 3e-3, 25), "z": (8e-3, 15e-3, 57)}
REGION = ["--x=-3:3:25", "--z=8:15:57"]
PLANES = {"type": "plane", "angles_deg": [-4, 5], "time_zero": "origin"}
BOX = """void main() {
  for (int z = -n; z <= n; ++z)
    for (int y = -1; y <= 1; ++y) for (int x = -1; x <= 1; ++x) y_ += image(x, y, z);
}"""


def stage(folder, place, glsl, declarations="output y: complex;", name="own", before=""):
    (folder / f"{name}.glsl").write_text(glsl)
    (folder / f"{name}.meta").write_text(
        f'{before}stage {name} "{name}.glsl" on {place} {{\n{declarations}\n}}\n'
    )
    return folder / f"{name}.meta"


def box_stage(folder, name="box"):
    declared = 'n: int range(0, 9) default(2) help("Half the depth."); output y_: complex;'
    return stage(folder, "image reach 3", BOX, declared, name)


def box_sum(images, n=2):
    return ndimage.correlate(images, np.ones((1, 2 * n + 1, 3, 3)), mode="nearest")


def noise(*shape):
    return np.random.default_rng(1).standard_normal((*shape, 2), np.float32).view(np.complex64)[..., 0]


def iq_file(folder, samples):
    timing = {"demodulation_frequency_mhz": e.FC / 1e6, "start_time_us": 7.3, "frame_rate_hz": 500}
    return describe(folder, samples, PLANES, timing=timing)


@pytest.fixture
def samples():
    return noise(FRAMES, 2, len(ELEMENTS), 301)


@pytest.fixture
def path(tmp_path, samples):
    return iq_file(tmp_path, samples)


def images(path, **keywords):
    recording = glbeam.load(path)
    return glbeam.Beamformer(recording, **(GRID | keywords))(recording)


@pytest.mark.parametrize("memory", [None, 220_000], ids=["whole", "split"])
def test_a_stage_on_the_traces_equals_the_same_change_of_the_samples(tmp_path, path, samples, memory):
    glsl = """void main() {
      y = (trace(0) - 0.5 * trace(2)) * float(1 + channel + 20 * event) * (time * sampling_frequency);
    }"""
    twice = stage(
        tmp_path, "traces", "void main() { y = conjugate(conjugate(2.0 * trace(0))); }", name="twice"
    )
    found = images(
        path, stages=[stage(tmp_path, "traces", glsl), twice], gpu_memory=memory, dead_channels=[3]
    )
    later = np.pad(samples, [(0, 0)] * 3 + [(0, 2)])[..., 2:]
    gains = 1 + np.arange(len(ELEMENTS))[:, None] + 20 * np.arange(2)[:, None, None]
    changed = 2 * (samples - 0.5 * later) * gains * (7.3e-6 * e.FS + np.arange(301))
    assert difference_db(found, images(iq_file(tmp_path, np.complex64(changed)), dead_channels=[3])) < -90


@pytest.mark.parametrize("demo", ["forces", "plane-wave"])
def test_a_stage_that_copies_demodulated_traces_changes_nothing(tmp_path, demo):
    recording = glbeam.demo(demo, transmits=8 if demo == "forces" else 3)
    keywords = GRID | {"frames": range(1), "mute_direct_wave": 3}
    copy = stage(tmp_path, "traces", "void main() { y = trace(0); }")
    found = glbeam.Beamformer(recording, stages=copy, **keywords)(recording)
    assert difference_db(found, glbeam.Beamformer(recording, **keywords)(recording)) < -100


def test_stages_on_the_image_follow_the_average_and_each_other(tmp_path, path):
    volume = {"y": (-1e-3, 1e-3, 4), "average": 2}
    stages = [box_stage(tmp_path), box_stage(tmp_path, "again")]
    found = images(path, stages=stages, box_n=3, **volume)
    assert difference_db(found, box_sum(box_sum(images(path, **volume), 3))) < -110


def test_positions_and_units_are_in_si(tmp_path, path):
    declared = 'depth: real unit("mm") range(0, 50) default(10) help("h"); output y: complex;'
    glsl = """void main() {
      y = vec2(position.z - depth, spacing.x + spacing.y + sound_speed / center_frequency);
    }"""
    found = images(path, stages=[stage(tmp_path, "image", glsl, declared)], own_depth=0.012)[0, :, 0, 0]
    assert found == pytest.approx(np.linspace(-4e-3, 3e-3, 57) + 1j * (0.25e-3 + e.C / e.FC), abs=1e-8)


@pytest.mark.parametrize("memory", [None, 2_500_000], ids=["whole", "slabs"])
def test_a_stage_on_the_image_comes_before_power_doppler(tmp_path, path, memory):
    volume = {"y": (-1e-3, 1e-3, 23)}
    keywords = {"mode": "power", "clutter_filter": "none", "gpu_memory": memory}
    found = images(path, stages=[box_stage(tmp_path)], **volume, **keywords)
    assert difference_db(found[0], (abs(box_sum(images(path, **volume))) ** 2).mean(axis=0)) < -80


@pytest.mark.parametrize("memory", [None, 2_000_000], ids=["whole", "slabs"])
def test_a_stage_on_an_ensemble_gets_filtered_frames(tmp_path, path, memory):
    glsl = """void main() {
      for (int n = 1; n < frames; ++n) y += complex_product(frame(n), conjugate(frame(n - 1)));
      y *= frame_rate * position.z;
    }"""
    keywords = {"y": (-1e-3, 1e-3, 23), "ensemble": 4, "ensemble_step": 2}
    keywords |= {"clutter_filter": "polynomial", "clutter_cutoff": 2}
    found = images(path, stages=[stage(tmp_path, "ensemble", glsl)], gpu_memory=memory, **keywords)
    frames = images(path, **keywords).reshape(2, 4, 57, 23, 25)
    depths = np.linspace(*GRID["z"])[:, None, None]
    assert difference_db(found, (frames[:, 1:] * frames[:, :-1].conj()).sum(axis=1) * 500 * depths) < -80


def test_outputs_are_chosen_written_drawn_and_measured(cli, tmp_path, path):
    declared = """kind: Kind default(plain) help("h"); negative: bool default(false) help("h");
                  output same: complex; output size: real;"""
    glsl = """void main() {
      same = image(0, 0, 0);
      size = length(same) * (kind == Kind_doubled ? 2.0 : 1.0) * (negative ? -1.0 : 1.0);
    }"""
    own = stage(tmp_path, "image", glsl, declared, before="enum Kind { plain, doubled }\n")

    def written(name, *options):
        files = [tmp_path / f"{name}.{extension}" for extension in ("npy", "mat", "csv")]
        outputs = ["-o", files[0], "-o", files[1], "--targets", files[2], "-o", tmp_path / f"{name}.png"]
        cli("capture", path, *REGION, "--frames=0:1", *options, *outputs)
        level = np.genfromtxt(files[2], delimiter=",", skip_header=1)[0, 5]
        return np.load(files[0]), scipy.io.loadmat(files[1])["quantity"][0], level

    plain, _, plain_level = written("plain")
    assert (written("same", "--stage", own)[0] == plain).all()
    choices = ["--set=output=size", "--set", "own_kind=doubled", "--set=negative=true"]
    size, name, level = written("size", "--stage", own, *choices)
    assert (size.dtype, name) == (np.float32, "size")
    assert size == pytest.approx(-2 * abs(plain), rel=1e-5)
    assert level - plain_level == pytest.approx(6.02, abs=0.02)


def test_settings_files_keep_stages_but_run_none_unasked(cli, refusal, capture, tmp_path, path):
    folder = tmp_path / 'Zoë\'s "stages"'
    folder.mkdir()
    box, saved = box_stage(folder), tmp_path / "saved.toml"
    first = capture(path, *REGION, "--stage", box, "--set=n=1", "--save-settings", saved).values
    assert "box_n = 1" in saved.read_text()
    assert "--stage" in refusal("capture", path, "--settings", saved, "-o", tmp_path / "a.npy")
    with pytest.raises(glbeam.InputError, match=r"box\.meta"):
        images(path, settings=saved)

    moved = shutil.move(folder, tmp_path / "moved") / "box.meta"
    assert (capture(path, "--settings", saved, "--stage", moved).values == first).all()
    assert (images(path, settings=saved, stages=[moved]) == first).all()
    report = json.loads(cli("info", path, "--settings", saved, "--stage", moved, "--json").stdout)
    assert report["settings"]["box_n"] == 1


def test_settings_give_the_same_beamformer_and_dask_uses_them(tmp_path, path):
    recording = glbeam.load(path)
    keywords = GRID | {"stages": [box_stage(tmp_path)], "box_n": 1}
    beamformer = glbeam.Beamformer(recording, **keywords)
    expected = beamformer(recording)
    assert (glbeam.Beamformer(recording, **beamformer.settings)(recording) == expected).all()
    chunked = glbeam.dask.beamform(recording, chunk_frames=2, **keywords).compute(scheduler="synchronous")
    assert difference_db(chunked, expected) < -80
    with pytest.raises(glbeam.InputError, match="the stages have box_n"):
        glbeam.Beamformer(recording, stages=keywords["stages"], n=1)


def test_reading_beyond_the_reach_gets_a_warning(tmp_path, path):
    with pytest.warns(RuntimeWarning, match="box reads beyond its reach of 3"):
        images(path, stages=[box_stage(tmp_path)], box_n=4)


@pytest.mark.parametrize(("place", "value"), [("image", "image(0, 0, 0)"), ("ensemble", "frame(0)")])
def test_a_nan_gets_a_warning(tmp_path, path, place, value):
    with pytest.warns(RuntimeWarning, match="own gives NaN"):
        images(path, stages=[stage(tmp_path, place, f"void main() {{ y.y = sqrt(-length({value})); }}")])


def test_files_as_a_windows_editor_saves_them(tmp_path, path):
    box = box_stage(tmp_path)
    expected = images(path, stages=[box])
    for file in (box, box.with_suffix(".glsl")):
        file.write_bytes(("\ufeff// 5 µs\n" + file.read_text()).replace("\n", "\r\n").encode())
    assert (images(path, stages=[box]) == expected).all()


COPY = "void main() { y = image(0, 0, 0); }"
OUTPUT = "output y: complex;"


@pytest.mark.parametrize(
    ("place", "glsl", "declared", "options", "cause"),
    [
        ("image", "void main() {\n\n  y = nonsense;\n}", OUTPUT, [], "own.glsl:3"),
        ("image", "vec2 f();\nvoid main() { y = f(); }", OUTPUT, [], "own.glsl: error"),
        ("image", "vec2 f() { return vec2(1); }", OUTPUT, [], "own.glsl:1: a stage needs the function"),
        ("image", COPY, OUTPUT + '\nposition: int range(0, 1) default(0) help("h");', [], "own.meta:3"),
        (
            "image",
            "void main() { length = length(image(0, 0, 0)); }",
            "output length: real;",
            [],
            "own.meta:2: 'length' hides the function",
        ),
        ("image", COPY, "output y: vec2;", [], "own.meta:2:11: error: 'vec2' is not complex or real"),
        ("image", COPY, 'a: real range(0, 1) help("h");' + OUTPUT, [], "'a' has no default"),
        ("voxels", COPY, OUTPUT, [], "'voxels' is not traces, channels, image or ensemble"),
        ("traces", "void main() {}", "output y: real;", [], "as a trace must be"),
        ("image", COPY, 'a: real range(0, 1e-3) default(0) help("h");' + OUTPUT, ["--set=a=1"], "0 to 0.001"),
        ("image", COPY, OUTPUT, ["--set=a=1"], "a is not a setting"),
        ("image", "void main() {}", "output y: real;", ["--mode=power"], "needs complex frames"),
        ("ensemble", "void main() {}", OUTPUT, ["--mode=power"], "takes the place of power"),
        ("ensemble", "void main() {}", OUTPUT, ["--frames=0:1"], "needs at least 2 frames"),
    ],
)
def test_what_cannot_work_is_refused_by_name(refusal, tmp_path, path, place, glsl, declared, options, cause):
    own = stage(tmp_path, place, glsl, declared)
    assert cause in refusal("capture", path, *REGION, "--stage", own, *options, "-o", tmp_path / "a.npy")


def test_a_name_that_is_taken_is_refused(refusal, tmp_path, path):
    clash = stage(tmp_path, "image", COPY, 'number: int range(0, 1) default(0) help("h");' + OUTPUT, "f")
    assert "there is a setting f_number already" in refusal("info", path, "--stage", clash)
    box = box_stage(tmp_path)
    assert "named box already" in refusal("info", path, "--stage", box, "--stage", box)
    assert "box_n, other_n" in refusal(
        "info", path, "--stage", box, "--stage", box_stage(tmp_path, "other"), "--set=n=1"
    )


def test_an_unknown_shader_gets_a_hint(cli, tmp_path, path):
    (tmp_path / "shaders").mkdir()
    for name in ("mine.comp", "pack.comp"):
        (tmp_path / "shaders" / name).write_text("void main() {}")
    said = cli("capture", path, *REGION, "--shaders", tmp_path / "shaders", "-o", tmp_path / "a.npy").stderr
    assert "mine.comp is none of glbeam's shaders" in said
    assert "--stage" in said
    assert "front_end/pack.comp" in said


@pytest.mark.parametrize("name", ["band_pass", "speckle", "temporal"])
def test_each_example_changes_the_image_of_the_disc(root, sample, name):
    recording = glbeam.load(sample("PWI_disk.mat"))
    keywords = {"frames": range(4), "x": (-5e-3, 5e-3, 81), "z": (17e-3, 27e-3, 101)}
    plain = abs(glbeam.Beamformer(recording, **keywords)(recording))
    own = abs(glbeam.Beamformer(recording, stages=root / f"assets/stages/{name}.meta", **keywords)(recording))
    assert -40 < difference_db(own[0], plain[0]) < -3
    if name != "band_pass":
        assert own[0].std() / own[0].mean() < plain[0].std() / plain[0].mean()


def test_the_band_pass_keeps_its_centre_and_halves_its_edges(root, tmp_path):
    times = 7.3e-6 + np.arange(301) / e.FS
    keywords = {"band_pass_downshift": 0, "band_pass_bandwidth": 0.4, "z": (10e-3, 12e-3, 9)}
    for offset, gain in ((0, 1), (0.2, 0.5), (-0.2, 0.5)):
        tone = np.broadcast_to(np.exp(2j * np.pi * offset * e.FC * times), (2, len(ELEMENTS), 301))
        path = iq_file(tmp_path, np.complex64(tone))
        found = images(path, stages=root / "assets/stages/band_pass.meta", **keywords)
        assert difference_db(found, gain * images(path, z=keywords["z"])) < -40


def test_the_manual_s_stage_runs_as_printed(root, capture, tmp_path, path):
    blocks = (root / "docs/stages.md").read_text().split("```")
    for language in ("meta", "glsl"):
        last = [block for block in blocks if block.startswith(language + "\n") and "sharpen" in block][-1]
        (tmp_path / f"sharpen.{language}").write_text(last.removeprefix(language))
    found = capture(path, *REGION, "--stage", tmp_path / "sharpen.meta", "--set=amount=2").values
    envelope = abs(capture(path, *REGION).values)
    mean = ndimage.uniform_filter(envelope, (1, 5, 1, 5), mode="nearest")
    assert difference_db(found, np.maximum(envelope + 2 * (envelope - mean), 0)) < -100
