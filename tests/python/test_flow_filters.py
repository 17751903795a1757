"""Clutter filters on images in NumPy, against SciPy and NumPy, and the times that outputs carry."""

import tomllib

import glbeam
import h5py
import nrrd
import numpy as np
import pytest
import scipy.io
import scipy.signal
from described import difference_db
from PIL import Image
from pyuff_ustb import Uff

GRID = {"x": (-0.002, 0.002, 13), "z": (0.010, 0.014, 17)}
FLAGS = ["--demo=flow", "--x=-2:2:13", "--z=10:14:17"]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=(*shape, 2)) @ [1, 1j]


def tissue(frames, shape, rank, seed):
    """40 to 60 dB above `noise`."""
    series = noise(frames, rank, seed=seed) * np.geomspace(1000, 100, rank)
    return np.tensordot(series, noise(rank, *shape, seed=seed + 1), 1)


def test_the_svd_of_images_keeps_a_band_of_components():
    images = np.complex64(tissue(48, (9, 30), 4, 1) / 5 + noise(48, 9, 30))
    found = glbeam.filter_clutter(images, ensemble=24, clutter_cutoff=2, clutter_upper_cutoff=4)
    assert (found.images.shape, found.singular_values.shape) == (images.shape, (2, 24))
    for ensemble in range(2):
        part = slice(24 * ensemble, 24 * ensemble + 24)
        u, values, v = np.linalg.svd(np.complex128(images[part]).reshape(24, -1), full_matrices=False)
        assert difference_db(found.images[part].reshape(24, -1), u[:, 2:4] * values[2:4] @ v[2:4]) < -80
        np.testing.assert_allclose(found.singular_values[ensemble], values, rtol=0.05)


@pytest.mark.parametrize("rank", [1, 5, 12])
def test_the_automatic_cutoff_finds_the_tissues_rank(rank):
    images = tissue(64, (2000,), rank, 2) + noise(64, 2000)
    with pytest.warns(RuntimeWarning, match=f"the automatic cut-off is {rank}$"):
        power = glbeam.filter_clutter(images, auto_cutoff=True, mode="power").images
    assert power.mean() == pytest.approx(2 * (1 - rank / 64), rel=0.03)


@pytest.mark.parametrize(("order", "frequency"), [(4, 100), (2, 60), (7, 300)])
def test_the_butterworth_filter_is_scipys(order, frequency):
    images = noise(200, 5, 6) + 300 * np.exp(2j * np.pi * 0.004 * np.arange(200))[:, None, None]
    keywords = {"clutter_frequency": frequency, "clutter_order": order, "frame_rate": 1000}
    found = glbeam.filter_clutter(images, clutter_filter="butterworth", **keywords)
    sections = scipy.signal.butter(order, frequency, "highpass", fs=1000, output="sos")
    assert difference_db(found.images, scipy.signal.sosfiltfilt(sections, images, axis=0, padlen=199)) < -65
    assert found.singular_values is None


def test_blocks_remove_tissue_that_moves_differently_in_each_place():
    frames, turn = 32, np.exp(2j * np.pi * 0.3 * np.arange(32))[:, None, None]
    blood = noise(64, 96) * turn + 0.1 * noise(frames, 64, 96, seed=5)
    images = blood + np.concatenate([tissue(frames, (64, 32), 2, seed) for seed in (10, 20, 30)], 2)
    keywords = {"clutter_cutoff": 4, "sound_speed": 1540, "center_frequency": 5e6, "frame_rate": 1000}
    truth = np.mean(abs(blood) ** 2)
    assert glbeam.filter_clutter(images, mode="power", **keywords).images.mean() > 1000 * truth
    # Away from the seams a block has only two components of tissue, and loses the blood's own with the four.
    keywords |= {"clutter_block": 16, "clutter_cutoff": 2}
    power = glbeam.filter_clutter(images, mode="power", **keywords).images
    assert power[0, :, 40:56].mean() == pytest.approx(truth, rel=0.2)
    velocity = glbeam.filter_clutter(images, mode="velocity", **keywords).images
    assert np.median(velocity[0, :, 40:56]) == pytest.approx(0.3 * 1000 * 1540 / (2 * 5e6), rel=0.03)


@pytest.mark.parametrize(
    ("images", "keywords", "cause"),
    [
        (np.ones((8, 4)), {}, "must be complex"),
        (noise(8, 4) * np.nan, {}, "must all be finite"),
        (noise(8, 40), {"f_number": 1}, "no setting of a clutter filter"),
        (noise(8, 40), {"mode": "vector"}, "mode must be"),
        (noise(8, 40), {"mode": "velocity", "frame_rate": 1}, "velocity needs sound_speed"),
        (noise(8, 40), {"clutter_cutoff": 3, "clutter_upper_cutoff": 3}, "nothing under the upper one"),
        (noise(8, 40), {"clutter_block": 4}, "make clutter_block larger"),
        (noise(8, 40), {"clutter_filter": "butterworth", "clutter_frequency": 5}, "needs the frame rate"),
        (
            noise(8, 40),
            {"clutter_filter": "butterworth", "clutter_frequency": 5, "frame_rate": 10},
            "leaves nothing",
        ),
    ],
)
def test_what_cannot_be_filtered_is_refused(images, keywords, cause):
    with pytest.raises(glbeam.InputError, match=cause):
        glbeam.filter_clutter(images, **keywords)


def test_a_beamformer_filters_as_that_does_and_gives_its_singular_values(cli):
    recording = glbeam.demo("flow")
    frames = glbeam.Beamformer(recording, **GRID)(recording[:24])
    beamformer = glbeam.Beamformer(recording, **GRID, mode="power", ensemble=12, clutter_cutoff=3)
    assert beamformer.singular_values is None
    expected = glbeam.filter_clutter(frames, mode="power", ensemble=12, clutter_cutoff=3)
    assert difference_db(beamformer(recording[:24]), expected.images) < -50
    # Those more than 70 dB down are rounding, and a GPU may use another kernel for plain frames.
    floor = 10 ** (-70 / 20) * expected.singular_values[:, :1]
    found, wanted = (np.maximum(each.singular_values, floor) for each in (beamformer, expected))
    assert (wanted > floor).sum() >= 14
    np.testing.assert_allclose(found, wanted, rtol=0.01)
    np.testing.assert_allclose(beamformer.times(recording[:24]), [0.0055, 0.0175])
    said = cli("info", *FLAGS, "--mode=power", "--clutter-order=2", "--vector-smoothing=1").stderr
    assert "clutter_order has an effect only" in said
    assert "vector_smoothing has an effect only" in said


def test_a_streams_default_cutoff_follows_its_pushes():
    recording, keywords = glbeam.demo("flow"), {**GRID, "mode": "power", "clutter_upper_cutoff": 8}
    with glbeam.live.start() as link:
        link.describe(recording)
        link.set(**keywords)
        link.push(recording[:12])
        np.testing.assert_array_equal(link.read(), glbeam.Beamformer(recording, **keywords)(recording[:12]))


def test_outputs_carry_their_times_and_settings(cli, tmp_path):
    options = [
        *FLAGS,
        "--frames=4:16",
        "--mode=power",
        "--ensemble=6",
        "--ensemble-step=3",
        "--f-number=1.25",
    ]
    outputs = [f"--output=a.{kind}" for kind in ("mat", "uff", "nrrd", "png", "npy")]
    cli("capture", *options, *outputs, "--times=times.csv", cwd=tmp_path)
    times = [0.0065, 0.0095, 0.0125]
    mat, header = scipy.io.loadmat(tmp_path / "a.mat"), nrrd.read_header(str(tmp_path / "a.nrrd"))
    pictures = [Image.open(tmp_path / f"a_000{index}.png").text for index in range(3)]
    with h5py.File(tmp_path / "a.uff") as uff:
        found = [
            (mat["time"][0], mat["settings"][0]),
            (uff.attrs["time_s"][0], uff.attrs["settings"][0]),
            (header["time_s"].split(), header["settings"].replace("\\n", "\n")),
            ([picture["time_s"] for picture in pictures], pictures[2]["settings"]),
        ]
    for seconds, settings in found:
        np.testing.assert_allclose(np.float64(seconds), times)
        assert tomllib.loads(settings)["f_number"] == 1.25
    np.testing.assert_allclose(np.loadtxt(tmp_path / "times.csv", delimiter=",", skiprows=1)[:, 2], times)
    assert Uff(str(tmp_path / "a.uff")).read("beamformed_data").data.shape[0] == 3

    (tmp_path / "again.toml").write_text(mat["settings"][0])
    cli("capture", "--demo=flow", "--settings=again.toml", "-o", "again.npy", cwd=tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "again.npy"), np.load(tmp_path / "a.npy"))


def test_the_settings_in_an_output_keep_a_stages_name(cli, root, tmp_path):
    folder = tmp_path / "größe \\ 1"
    folder.mkdir()
    for file in (root / "assets/stages").glob("speckle.*"):
        (folder / file.name).write_bytes(file.read_bytes())
    cli("capture", *FLAGS, "--stage", folder / "speckle.meta", "-o", tmp_path / "a.mat")
    mat = scipy.io.loadmat(tmp_path / "a.mat")
    assert tomllib.loads(mat["settings"][0])["stages"] == [str(folder / "speckle.meta")]


def test_the_target_table_has_a_length_and_a_threshold(cli, tmp_path):
    def levels(*options):
        cli("capture", *FLAGS, *options, "--targets", tmp_path / "targets.csv")
        return np.loadtxt(tmp_path / "targets.csv", delimiter=",", skiprows=1, usecols=5, ndmin=1)

    everything = levels("--target-count=1000")
    assert len(everything) > 8
    assert len(levels("--target-count=3")) == 3
    within = everything[everything >= everything[0] - 4]
    assert 1 < len(within) < len(everything)
    np.testing.assert_array_equal(levels("--target-threshold=4"), within)
    recording = glbeam.demo("flow")
    assert len(glbeam.Beamformer(recording, **GRID).targets(recording, threshold=4)) == len(within)
