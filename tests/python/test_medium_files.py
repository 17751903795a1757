"""Media as files and keywords state them, and what is said of bad ones."""

import json
import tomllib

import echoes as e
import glbeam
import h5py
import numpy as np
import pytest
import refraction as r
import scipy.io
import test_read_mfmc as mfmc
import test_read_zea as zea
from described import describe
from refraction import MM, STEEL, STEEL_SHEAR, WATER, WEDGE
from scanner import TARGET, Z, as_int16, forces_echoes

DEMO = ["--demo=fat", "--transmits=2", "--x=-4:4:9", "--z=8:16:9"]
LAYERS = """
[[medium.layer]]
sound_speed_m_per_s = 1450.5
bottom_mm = [[-9, 3.1], [0, 4.25], [9, 3.3]]
[[medium.layer]]
sound_speed_m_per_s = 1600
bottom_mm = 7.3
tilt_deg = -2.5
[[medium.layer]]
sound_speed_m_per_s = 1540
shear_speed_m_per_s = 700
back_wall_mm = 30
back_wall_tilt_deg = 0
"""
SPEEDS = 1500 + np.arange(12.0).reshape(4, 3) ** 2


def image_of(cli, folder, *options):
    cli("capture", *options, "-o", folder / "image.npy")
    return np.load(folder / "image.npy")


def map_file(folder, reference, ends="x_mm = [-6, 6]\nz_mm = [0, 18]"):
    (folder / "map.toml").write_text(f"[medium.map]\nsound_speed_m_per_s = {reference}\n{ends}\n")
    return folder / "map.toml"


def test_a_settings_file_keeps_layers_and_delays(cli, tmp_path):
    (tmp_path / "layers.toml").write_text(LAYERS)
    delays = "--element-delays=" + ",".join(map(str, np.arange(64) % 7 * 3.3))
    saved = tmp_path / "saved.toml"
    first = image_of(
        cli,
        tmp_path,
        *DEMO,
        "--medium",
        tmp_path / "layers.toml",
        "--path=L-T",
        delays,
        "--save-settings",
        saved,
    )
    assert tomllib.loads(saved.read_text())["medium"] == tomllib.loads(LAYERS)["medium"]
    assert np.array_equal(first, image_of(cli, tmp_path, "--demo=fat", "--settings", saved))
    assert np.array_equal(first, image_of(cli, tmp_path, *DEMO, "--medium", saved, "--path=L-T", delays))
    assert (
        "sets another medium than the recording has" in cli("info", "--demo=fat", "--settings", saved).stderr
    )


def test_a_map_is_the_same_however_it_is_given_and_outlives_its_file(cli, tmp_path):
    np.save(tmp_path / "map.npy", SPEEDS)
    saved = tmp_path / "saved.toml"
    first = image_of(
        cli, tmp_path, *DEMO, "--medium", map_file(tmp_path, '{ file = "map.npy" }'), "--save-settings", saved
    )
    (tmp_path / "map.npy").unlink()
    assert np.array_equal(first, image_of(cli, tmp_path, "--demo=fat", "--settings", saved))

    np.save(tmp_path / "columns.npy", np.asfortranarray(SPEEDS))
    scipy.io.savemat(tmp_path / "map.mat", {"c": SPEEDS / 1000})
    for reference in (
        '{ file = "columns.npy" }',
        '{ file = "map.mat", array = "c", scale = 1000 }',
        SPEEDS.tolist(),
    ):
        assert np.array_equal(
            first, image_of(cli, tmp_path, *DEMO, "--medium", map_file(tmp_path, reference))
        )
    turned = map_file(tmp_path, SPEEDS[::-1, ::-1].tolist(), "x_mm = [6, -6]\nz_mm = [18, 0]")
    assert np.array_equal(first, image_of(cli, tmp_path, *DEMO, "--medium", turned))

    source = glbeam.demo("fat", transmits=2)
    region = {"x": (-4 * MM, 4 * MM, 9), "z": (8 * MM, 16 * MM, 9)}
    medium = {"sound_speed": SPEEDS, "x": np.linspace(-6, 6, 3) * MM, "z": (0, 18 * MM)}
    for each in (medium, turned, tomllib.loads(turned.read_text())):
        beamformer = glbeam.Beamformer(source, medium=each, **region)
        assert np.array_equal(first[0], beamformer(source[0]))
    assert np.array_equal(first[0], glbeam.Beamformer(source, **beamformer.settings)(source[0]))


def test_a_volume_s_map_from_matlab_keeps_its_axes(cli, tmp_path):
    speeds = 1500 + np.arange(24.0).reshape(2, 3, 4)
    scipy.io.savemat(tmp_path / "map.mat", {"c": speeds})
    path = map_file(
        tmp_path, '{ file = "map.mat", array = "c" }', "x_mm = [-6, 6]\ny_mm = [-1, 1]\nz_mm = [0, 18]"
    )
    cli("info", *DEMO, "--medium", path, "--save-settings", tmp_path / "saved.toml")
    assert (
        tomllib.loads((tmp_path / "saved.toml").read_text())["medium"]["map"]["sound_speed_m_per_s"]
        == speeds.tolist()
    )


def layers(*tables):
    return "".join(f"[[medium.layer]]\nsound_speed_m_per_s = {table}\n" for table in tables)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (layers("0"), [], "line 2: medium.layer[0].sound_speed_m_per_s is 0; expected a number above 0"),
        (layers("1.54"), [], "the sound speed of layer 0 is 1.54 m/s; the limits are 100 and 20000"),
        (layers("1480", "5900"), [], "medium.layer[0].bottom_mm is missing"),
        (layers("1480\nbottom_mm = 3"), [], "add a layer, or call it back_wall_mm"),
        (layers("1480\nbottom = 3", "5900"), [], "bottom is an unknown key"),
        (layers("1480\nbottom_mm = nan", "5900"), [], "no finite number"),
        (layers("1480\nbottom_mm = [3, 4]", "5900"), [], "a curve of two or more points"),
        (layers("1480\nbottom_mm = [[0, 3], [2, 3], [1, 4]]", "5900"), [], "turns back at x = 2 mm"),
        (
            layers("1480\nbottom_mm = [[0, 3], [2, 3]]\ntilt_deg = 3", "5900"),
            [],
            "tilt_deg does not apply here",
        ),
        (
            layers("1480\nbottom_mm = 2\ntilt_deg = 30", "5900"),
            [],
            "the probe must lie in the medium's first layer",
        ),
        (
            layers("1480\nbottom_mm = 5", "900\nbottom_mm = 6\ntilt_deg = 20", "1540"),
            [],
            "interfaces cross: at x = -9.45 mm",
        ),
        (layers("1480\nbottom_mm = 5", "900\nbottom_mm = 4", "1540"), [], "interfaces cross"),
        (
            layers("1480\nbottom_mm = [[0, 3], [2, 3]]", "900"),
            ["--y=-1:1:3"],
            "a volume needs parallel layers or a map",
        ),
        (layers("5900\nshear_speed_m_per_s = 6000"), [], "shear speed of layer 0 is 6000"),
        (
            layers("1480\nbottom_mm = [[0, 3], [2, 3]]", "900\nback_wall_mm = 9"),
            [],
            "is one depth under a curve",
        ),
        (layers("5900"), ["--path=T-T"], "needs shear_speed_m_per_s"),
        (layers("5900"), ["--path=LL-L"], "needs back_wall_mm"),
        (layers("5900"), ["--path=LLL"], "such as L-L or LT-T"),
        (layers("5900"), ["--refract-lens"], "which the source does not state"),
        ("tilt_deg = 3\n" + layers("5900"), [], "tilt_deg does not apply here"),
        ("[[layer]]\nsound_speed_m_per_s = 5900", [], "there is no [[medium.layer]] or [medium.map] table"),
        ("[medium.layer]\nsound_speed_m_per_s = 5900", [], "expected tables, each under [[medium.layer]]"),
        (
            "[medium.map]\nsound_speed_m_per_s = [1500, 0]\nz_mm = [0, 30]",
            [],
            "map's sound speed somewhere is 0",
        ),
        (
            "[medium.map]\nsound_speed_m_per_s = [1500, 1600]\nz_mm = [0, 0.03]",
            [],
            "misses the image's region",
        ),
        (
            "[medium.map]\nsound_speed_m_per_s = [[1500, 1600], [1500, 1600]]\nz_mm = [0, 30]",
            [],
            "has 2 axes",
        ),
        (
            "[medium.map]\nsound_speed_m_per_s = [1500, 1600]\nz_mm = [0, 30]",
            ["--sound-speed=auto"],
            "but not a map's",
        ),
    ],
)
def test_a_bad_medium_is_refused(refusal, tmp_path, text, options, message):
    (tmp_path / "bad.toml").write_text(text)
    assert message in refusal("info", *DEMO, "--medium", tmp_path / "bad.toml", *options)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            layers("1480\nbottom_mm = 3", "5900"),
            ["--x=20:40:9", "--z=3.1:5:9"],
            "reached only at the critical angle",
        ),
        (
            layers("1540\nbottom_mm = 8\ntilt_deg = 16", "5900"),
            ["--demo=plane-wave"],
            "of the plane waves cannot enter the last layer",
        ),
        ("[medium.map]\nsound_speed_m_per_s = [1500, 1600]\nz_mm = [0, 8]", [], "covers only z = 0 to 8 mm"),
        (layers("1480"), ["--sound-speed=1500"], "only the speed that angles and foci were programmed for"),
    ],
)
def test_a_doubtful_medium_gets_a_note(cli, tmp_path, text, options, message):
    (tmp_path / "medium.toml").write_text(text)
    assert message in cli("info", *DEMO, "--medium", tmp_path / "medium.toml", *options).stderr
    assert not cli("info", *DEMO).stderr


@pytest.mark.parametrize(
    ("medium", "message"),
    [
        ([{"speed": 1500}], "speed is not a key of this medium; did you mean"),
        ([{"sound_speed": 1500, "bottom": 0.01, "tilt": 15}, {"sound_speed": 1600}], "tilt is in radians"),
        ([1500], "each layer of medium must be a dict"),
        (SPEEDS, "medium must be a file's name, a list of layers, or a dict"),
        ({"sound_speed": SPEEDS, "x": np.arange(4) * MM, "z": np.arange(3) * MM}, r"is taken as \(z, x\)"),
        ({"sound_speed": SPEEDS, "x": [0, 1e-3, 3e-3], "z": (0, 0.02)}, "x must be evenly spaced"),
    ],
)
def test_a_bad_keyword_is_refused(medium, message):
    with pytest.raises(glbeam.InputError, match=message):
        glbeam.Beamformer(glbeam.demo("fat", transmits=2), medium=medium)


ELEMENTS = mfmc.ELEMENTS
HOLE = np.array([-4, 22]) * MM


def hole_of(cli, path, *options):
    result = cli("capture", path, *options, "--targets", path.with_suffix(".csv"))
    assert "not modelled" not in result.stderr
    return np.genfromtxt(path.with_suffix(".csv"), delimiter=",", skip_header=1, ndmin=2)[0, [2, 4]] * MM


def test_brain_under_water_opens_right(cli, tmp_path):
    angle, standoff = np.radians(4), 10 * MM
    depth = (standoff - ELEMENTS[0, 0] * np.sin(angle)) / np.cos(angle)
    way = r.one_way(ELEMENTS, HOLE, [WATER, STEEL], [r.plane(depth / MM, 4)])
    tx, rx = np.triu_indices(len(ELEMENTS))
    data = {
        "time_data": r.full_matrix(way + 0.2e-6, samples=500)[tx, rx].T,
        "tx": tx + 1,
        "rx": rx + 1,
        "time": e.clock(samples=500),
        "array": dict(zip(["el_xc", "el_yc", "el_zc"], ELEMENTS.T, strict=True)) | {"centre_freq": e.FC},
        "ph_velocity": STEEL,
        "location": {"standoff": standoff, "angle1": 4, "angle2": 0},
        "instrument_delay": 0.4e-6,
        "material_T_velocity": STEEL_SHEAR,
        "material_thickness": 20 * MM,
    }
    scipy.io.savemat(tmp_path / "tank.mat", {"exp_data": data})
    assert np.abs(hole_of(cli, tmp_path / "tank.mat") - HOLE).max() < 0.1 * MM
    medium = json.loads(cli("info", tmp_path / "tank.mat", "--json").stdout)["settings"]["medium"]
    assert "shear_speed_m_per_s = 3230, back_wall_mm = 30.3" in medium


def test_mfmc_on_a_wedge_opens_right(cli, tmp_path):
    """The probe is turned and the specimen level, as a scanner's coordinates have it."""
    turn = np.radians(-12)
    x_axis, z_axis = np.array([[np.cos(turn), 0, -np.sin(turn)], [np.sin(turn), 0, np.cos(turn)]])
    placed = ELEMENTS[:, :1] * x_axis
    hole = np.array([-8, 20]) * MM
    way = r.one_way(placed, hole, [WEDGE, STEEL], [r.plane(9)])
    traces = r.full_matrix(way - mfmc.START / 2, samples=400)[tuple(mfmc.FULL.T)]
    to_probe = np.array([x_axis, e.Y, z_axis])
    with mfmc.create(tmp_path / "wedge.mfmc") as file:
        surface = {
            "WEDGE_SURFACE_POINT": to_probe @ [0.003, 0, 9 * MM],
            "WEDGE_SURFACE_NORMAL": to_probe @ [0, 0, -1],
        }
        probe = mfmc.add_probe(file, **surface)
        sequence = mfmc.add_sequence(file, [probe], traces[None], mfmc.FULL, PROBE_X_DIRECTION=[[x_axis]])
        sequence.attrs.update(SPECIMEN_VELOCITY=[STEEL_SHEAR, STEEL], WEDGE_VELOCITY=[1100, WEDGE])
    assert np.abs(hole_of(cli, tmp_path / "wedge.mfmc") - hole).max() < 0.1 * MM


def test_zea_s_lens_can_be_refracted(tmp_path):
    elements, target = e.line(), np.array([1, 6]) * MM
    traces = r.full_matrix(r.one_way(elements, target, [1000, e.C], [r.plane(1.5)]), samples=400)
    with h5py.File(tmp_path / "zea.hdf5", "w") as file:
        file["data/raw_data"] = np.float32(traces.transpose(0, 2, 1)[None, ..., None])
        zea.put(
            file.create_group("probe"),
            {"probe_geometry": elements, "lens_thickness": 1.5 * MM, "lens_sound_speed": 1000},
        )
        events = {
            "t0_delays": np.zeros((32, 32)),
            "tx_apodizations": np.eye(32),
            "initial_times": np.zeros(32),
        }
        rates = {"sampling_frequency": e.FS, "center_frequency": e.FC, "sound_speed": e.C}
        zea.put(file.create_group("scan"), events | rates)
    r.assert_focused(glbeam.load(tmp_path / "zea.hdf5"), target, e.C, 32**2, refract_lens=True)


def test_the_files_of_a_series_share_one_medium(refusal, tmp_path):
    paths = []
    for name, speed in (("one", 1500), ("other", 1600)):
        (tmp_path / name).mkdir()
        paths.append(describe(tmp_path / name, np.ones((16, 16, 64)), {"type": "elements"}))
        paths[-1].write_text(paths[-1].read_text() + layers(speed))
    assert "the medium is not as in" in refusal("info", *paths)


def test_a_server_s_medium_is_in_its_client_s_images(serve, client):
    serve("--medium={layer = [{sound_speed_m_per_s = 1232, bottom_mm = 4}, {sound_speed_m_per_s = 1540}]}")
    client.kaiser()
    image = np.abs(client.beamform(client.parameters(), as_int16(forces_echoes(TARGET))))
    # The slow layer takes as long as 5 mm of the rest.
    assert Z[image.max(axis=1).argmax()] == pytest.approx(TARGET[2] - 1 * MM, abs=0.13 * MM)
