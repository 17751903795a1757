"""The factorized sum as users meet it."""

import json
import shlex

import echoes as e
import glbeam
import numpy as np
import pytest
from described import difference_db
from desktop import open_window, x_server
from scanner import as_int16, forces_echoes
from test_window import showing

FINE = {"x": (-4e-3, 4e-3, 161), "z": (8e-3, 16e-3, 241)}
DEMO = ["--demo=plane-wave", "--frames=0:1", "--x=-4:4:81", "--z=12:20:161"]


def plane_waves(targets, amplitudes=1):
    """A recording of 21 plane waves on 64 elements."""
    elements, waves = e.line(64), [e.plane(angle) for angle in np.linspace(-12, 12, 21)]
    times = (
        np.array([wave(targets) for wave in waves])[..., None] + e.distance(targets[:, None] - elements) / e.C
    )
    # Impulses on a fine clock, and then the pulse.
    fine, samples = 16, 640
    impulses = np.zeros((len(waves), len(elements), samples * fine))
    where = (
        np.arange(len(waves))[:, None, None],
        np.arange(len(elements)),
        np.rint(times * e.FS * fine).astype(int),
    )
    np.add.at(impulses, where, np.broadcast_to(np.reshape(amplitudes, (-1, 1)), times.shape))
    pulse = e.pulse(np.fft.fftfreq(samples * fine) * samples / e.FS, cycles=0.8).real
    traces = np.fft.irfft(np.fft.rfft(impulses) * np.fft.rfft(pulse))[..., ::fine]
    delays = np.array([wave(elements) for wave in waves])
    known = {"sampling_frequency": e.FS, "center_frequency": e.FC, "sound_speed": e.C}
    return glbeam.from_arrays(traces.astype(np.float32), elements=elements, delays=delays, **known)


def both_sums(recording):
    sums = {"algorithm": "factorized"}, {"interpolation": "cubic"}
    return [abs(glbeam.Beamformer(recording, **FINE, **each)(recording)[0, :, 0]) for each in sums]


def width(profile):
    """At half its height, in points."""
    fine = np.interp(np.arange(0, len(profile), 0.01), np.arange(len(profile)), profile)
    return (fine > fine.max() / 2).sum() / 100


def test_a_point_is_as_wide_as_in_the_direct_image():
    found, direct = both_sums(plane_waves(np.array([[1.1e-3, 0, 11.7e-3]])))
    z, x = np.unravel_index(direct.argmax(), direct.shape)
    assert width(found[z]) == pytest.approx(width(direct[z]), rel=0.02)
    assert width(found[:, x]) == pytest.approx(width(direct[:, x]), rel=0.02)


def test_a_cyst_has_the_contrast_of_the_direct_image():
    random = np.random.default_rng(1)
    points = random.uniform([-5e-3, 0, 7e-3], [5e-3, 0, 17e-3], (4000, 3))
    points = points[np.hypot(points[:, 0], points[:, 2] - 12e-3) > 2e-3]
    radius = np.hypot(np.linspace(*FINE["x"]), np.linspace(*FINE["z"])[:, None] - 12e-3)
    found, direct = (
        10 * np.log10(np.mean(image[radius > 2.5e-3] ** 2) / np.mean(image[radius < 1.5e-3] ** 2))
        for image in both_sums(plane_waves(points, random.standard_normal(len(points))))
    )
    assert direct > 30
    assert found == pytest.approx(direct, abs=0.5)


def test_info_predicts_and_saved_settings_give_the_image_again(cli, tmp_path):
    assert "factorized" not in json.loads(cli("info", *DEMO, "--json").stdout)["plan"]
    plan = json.loads(cli("info", *DEMO, "--algorithm=factorized", "--json").stdout)["plan"]["factorized"]
    assert plan["error_db"] < -33
    assert min(plan["ms"], plan["direct_ms"]) > 0
    assert "predicted error" in cli("info", *DEMO, "--algorithm=factorized").stdout

    saved = tmp_path / "saved.toml"
    cli("capture", *DEMO, "--algorithm=factorized", "-o", tmp_path / "a.npy", "--save-settings", saved)
    cli("capture", DEMO[0], "--settings", saved, "-o", tmp_path / "b.npy")
    assert (tmp_path / "a.npy").read_bytes() == (tmp_path / "b.npy").read_bytes()


def test_what_it_cannot_do_or_does_otherwise_is_told(cli, refusal, tmp_path):
    output = ["-o", tmp_path / "a.npy"]
    assert "the cf beamformer" in refusal(
        "capture", *DEMO, "--algorithm=factorized", "--beamformer=cf", *output
    )
    chosen = cli("info", *DEMO, "--algorithm=auto", "--beamformer=cf", "--json")
    assert json.loads(chosen.stdout)["settings"]["algorithm"] == "direct"
    told = cli("capture", *DEMO, "--algorithm=factorized", "--interpolation=cubic", *output).stderr
    assert "in place of cubic interpolation" in told


def test_a_server_switches_with_no_change_to_its_client(serve, client):
    def image(*options):
        server = serve(*options)
        client.kaiser()
        parameters = client.parameters(output_points=[129, 257, 1, 0], f_number=0.5)
        found = client.beamform(parameters, as_int16(forces_echoes()))
        server.terminate()
        server.wait()
        return found

    assert -60 < difference_db(image("--algorithm=factorized"), image()) < -33


def test_a_server_refuses_parameters_that_it_cannot_factorize(serve, client):
    serve("--algorithm=factorized")
    client.kaiser()
    parameters = client.parameters(output_points=[129, 257, 1, 0], f_number=0.5, coherency_weighting=1)
    assert not client.push_simple_parameters(parameters)
    assert client.error() == "InvalidParameters"


def test_the_window_chooses_and_its_command_says_what(binary, cli, tmp_path):
    large = ["--demo=hercules", "--frames=0:1", "--x=-2:2:40", "--y=-2:2:40", "--z=9:13:40"]
    with x_server(tmp_path) as environment:
        with open_window(binary, large, environment, tmp_path) as window:
            chosen = json.loads(cli("info", *large, "--algorithm=auto", "--json").stdout)
            assert chosen["settings"]["algorithm"] == "factorized"
            showing(window, "--algorithm=factorized")
            command = window.copied("ctrl+c", "--algorithm=factorized")
            window.choose_file("ctrl+e", tmp_path / "exported.npy")
            window.wait_for((tmp_path / "exported.npy").exists, "the export")
            window.quit()
        cli(*shlex.split(command)[1:-1], tmp_path / "again.npy")
        assert (tmp_path / "again.npy").read_bytes() == (tmp_path / "exported.npy").read_bytes()

        (tmp_path / "old.toml").write_text("f_number = 1.5")
        with open_window(
            binary, [*large, "--settings", tmp_path / "old.toml"], environment, tmp_path
        ) as window:
            assert "--algorithm" not in window.copied("ctrl+c", "--f-number=1.5")
            window.quit()
