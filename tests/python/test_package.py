"""The Python package, from the build folder."""

import gc
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import distributed
import glbeam
import glbeam.dask
import numpy as np
import pytest

GRID = {"x": (-0.004, 0.004, 41), "z": (0.015, 0.025, 101)}
GRID_FLAGS = ["--x=-4:4:41", "--z=15:25:101"]
TARGET = (0.0014, 0.0192)
SLOW = {"x": (-0.004, 0.004, 200), "y": (-0.004, 0.004, 200), "z": (0.004, 0.011, 200)}


def point_echoes():
    """Two tilted plane waves and one point, with the description that `from_arrays` takes."""
    x = (np.arange(32) - 15.5) * 3e-4
    angles = np.radians([-4, 7])[:, None]
    times = 1e-5 + np.arange(600) / 20e6
    path = TARGET[0] * np.sin(angles) + TARGET[1] * np.cos(angles) + np.hypot(x - TARGET[0], TARGET[1])
    lag = times - path[..., None] / 1500
    samples = 1000 * np.exp(-((lag / 3e-7) ** 2)) * np.cos(2 * np.pi * 5e6 * lag)
    return samples, {
        "elements": np.stack([x, 0 * x, 0 * x], axis=1),
        "delays": x * np.sin(angles) / 1500,
        "sampling_frequency": 20e6,
        "center_frequency": 5e6,
        "sound_speed": 1500,
        "start_time": 1e-5,
    }


def assert_close(image, expected):
    assert image.shape == expected.shape
    assert np.linalg.norm(image - expected) < 10 ** (-55 / 20) * np.linalg.norm(expected)


@pytest.fixture(scope="module")
def samples():
    return point_echoes()[0]


@pytest.fixture(scope="module")
def beamformer():
    samples, description = point_echoes()
    return glbeam.Beamformer(glbeam.from_arrays(samples, **description), f_number=0, **GRID)


@pytest.fixture(scope="module")
def file(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "recording.uff"
    cli("simulate", "--demo=plane-wave", "--transmits=1", "--frames=0:7", "-o", path)
    return path


def test_arrays_give_their_target_in_place_and_at_full_amplitude(beamformer, samples):
    image = beamformer(samples)
    assert (image.shape, image.dtype) == ((101, 1, 41), np.complex64)
    iz, _, ix = np.unravel_index(np.abs(image).argmax(), image.shape)
    assert (beamformer.x[ix], beamformer.z[iz]) == pytest.approx(TARGET)
    assert beamformer.positions()[iz, 0, ix] == pytest.approx([TARGET[0], 0, TARGET[1]])
    assert 20 * np.log10(np.abs(image).max() / (1000 * 2 * 32)) == pytest.approx(0, abs=1)


def test_iq_gives_the_image_of_its_rf(beamformer):
    samples, description = point_echoes()
    times = 1e-5 + np.arange(600) / 20e6
    spectrum = np.fft.fft(samples) * 2 * (np.fft.fftfreq(600) > 0)
    iq = np.fft.ifft(spectrum) * np.exp(-2j * np.pi * 5e6 * times)
    recording = glbeam.from_arrays(iq, demodulation_frequency=5e6, **description)
    image, expected = glbeam.Beamformer(recording, f_number=0, **GRID)(iq), beamformer(samples)
    assert np.abs(image - expected).max() < 0.1 * np.abs(expected).max()


def test_any_strides_and_number_types(beamformer, samples):
    whole = samples.round()
    expected = beamformer(whole)
    wide = np.zeros((2, 64, 600), np.float32)
    wide[:, ::-2] = whole
    for view in (np.asfortranarray(whole), wide[:, ::-2], whole.astype(">f8"), whole.tolist()):
        np.testing.assert_array_equal(beamformer(view), expected)
    for kind in (np.int16, np.int32, np.float16):
        assert_close(beamformer(whole.astype(kind)), expected)
    assert_close(beamformer(np.broadcast_to(whole, (3, 2, 32, 600))), np.stack([expected] * 3))


def test_a_reused_buffer_is_read_again_and_nothing_is_compiled(tmp_path):
    script = """
import glbeam, numpy as np, os, shutil
recording = glbeam.demo("plane-wave", transmits=1)
beamformer, frame = glbeam.Beamformer(recording, x=(0, 0.002, 9), z=(0.01, 0.02, 9)), recording[0]
first = beamformer(frame)
programs = os.environ["XDG_CACHE_HOME"] + "/glbeam"
shutil.rmtree(programs)
frame[...] = recording[2]
assert not np.array_equal(beamformer(frame), first)
assert not os.path.exists(programs)
"""
    subprocess.run(
        [sys.executable, "-c", script], check=True, env={**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    )


def test_a_file_gives_what_capture_gives(capture, file):
    recording = glbeam.load(file)
    keywords = {"frames": range(2, 6), "interpolation": "cubic", "time_offset": 2e-7, "dead_channels": [3, 4]}
    flags = ["--frames=2:6", "--interpolation=cubic", "--time-offset=0.2", "--dead-channels=3-4"]
    images = glbeam.Beamformer(recording, **keywords, **GRID)(recording)
    np.testing.assert_array_equal(images, capture(file, *flags, *GRID_FLAGS).values)


def test_frames_come_without_padding_or_channel_map(sample):
    recording = glbeam.load(sample("forces_48.bp"))
    assert recording[0].shape[:2] == (48, 48)
    beamformer = glbeam.Beamformer(recording, x=np.linspace(-0.004, -0.002, 21), z=(0.011, 0.013, 21))
    assert_close(beamformer(recording[-1]), beamformer(recording)[-1])


def test_a_recording_is_a_sequence_of_frames(file):
    recording = glbeam.load(file)
    assert len(recording) == len(list(recording)) == 7
    np.testing.assert_array_equal(recording[5::-2][1], recording[-4])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(recording))[3], recording[3])
    with pytest.raises(IndexError):
        recording[7]


def test_settings_come_from_a_file_and_go_back_in(cli, file, tmp_path):
    cli(
        "info",
        file,
        *GRID_FLAGS,
        "--f-number=1.25",
        "--time-offset=0.3",
        "--save-settings",
        tmp_path / "a.toml",
    )
    recording = glbeam.load(file)
    settings = glbeam.Beamformer(recording, settings=tmp_path / "a.toml", f_number=2).settings
    assert (settings["x"], settings["f_number"], settings["time_offset"]) == (GRID["x"], 2, 3e-7)
    assert glbeam.Beamformer(recording, **settings).settings == settings


def test_a_settings_file_for_another_acquisition_is_refused(file, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1\nacquisition = 2")
    with pytest.raises(glbeam.InputError, match="acquisition=2"):
        glbeam.Beamformer(glbeam.load(file), settings=tmp_path / "a.toml")


def test_a_settings_file_that_overrules_the_recording_gives_a_warning(file, tmp_path):
    (tmp_path / "a.toml").write_text("version = 1\nsound_speed = 1400")
    with pytest.warns(RuntimeWarning, match="sets sound_speed to 1400"):
        glbeam.Beamformer(glbeam.load(file), settings=tmp_path / "a.toml")


def test_frames_select_from_recordings_and_not_from_arrays(file):
    recording = glbeam.load(file)
    beamformer = glbeam.Beamformer(recording, frames=range(2, 5), **GRID)
    assert_close(beamformer(recording[2:7])[:3], beamformer(recording))


def test_the_axes_stay_those_of_the_images_on_another_recording():
    samples, description = point_echoes()
    beamformer = glbeam.Beamformer(glbeam.from_arrays(samples, **description), x=TARGET[0])
    image = beamformer(glbeam.from_arrays(samples[..., 100:], **description | {"start_time": 1.5e-5}))
    assert beamformer.z[np.abs(image).argmax()] == pytest.approx(TARGET[1], abs=1e-4)


def test_autofocus_keeps_the_first_speed_that_it_finds():
    recording = glbeam.demo("plane-wave", transmits=5)
    beamformer = glbeam.Beamformer(recording, sound_speed="auto", **GRID)
    beamformer(recording[0])
    found = beamformer.settings["sound_speed"]
    assert found != recording.sound_speed
    with pytest.warns(RuntimeWarning, match="zero everywhere"):
        beamformer(0 * recording[0])
    assert beamformer.settings["sound_speed"] == found


def test_a_hadamard_code_is_undone(beamformer, samples):
    coded = np.stack([samples[0] + samples[1], samples[0] - samples[1]])
    recording = glbeam.from_arrays(coded, code="hadamard", **point_echoes()[1])
    assert_close(glbeam.Beamformer(recording, f_number=0, **GRID)(coded), beamformer(samples))


def test_errors_are_the_command_line_s(refusal, file, tmp_path):
    (tmp_path / "cut.uff").write_bytes(file.read_bytes()[:3000])
    with pytest.raises(glbeam.InputError) as error:
        glbeam.load(tmp_path / "cut.uff")
    assert refusal("info", tmp_path / "cut.uff") == f"glbeam: {error.value}"


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"f_numbre": 1}, "f_numbre"),
        ({"dynamic_range": 40}, "dynamic_range"),
        ({"center_frequency": 5}, "SI units"),
        ({"x": [[0, 0.001], [0.005, 0.006]]}, "a row of positions"),
        ({"frames": range(0, 4, 2)}, "successive"),
        ({"dead_channels": np.arange(32) == 3}, "dead_channels"),
        ({"device": 99}, "device 99"),
    ],
)
def test_a_bad_keyword_is_named(keywords, cause):
    samples, description = point_echoes()
    with pytest.raises(glbeam.InputError, match=cause):
        glbeam.Beamformer(glbeam.from_arrays(samples, **description), **keywords)(samples)


def test_arrays_that_do_not_fit_are_refused(beamformer):
    samples, description = point_echoes()
    for wrong in (samples.transpose(0, 2, 1), samples[0], samples + 0j):
        with pytest.raises(glbeam.InputError):
            beamformer(wrong)
        with pytest.raises(glbeam.InputError):
            glbeam.from_arrays(wrong, **description)
    for name, value in {
        "delays": np.full((2, 32), np.nan),
        "sampling_frequency": 0,
        "sound_speed": np.nan,
    }.items():
        with pytest.raises(glbeam.InputError):
            glbeam.from_arrays(samples, **{**description, name: value})


def test_non_finite_samples_give_a_warning(beamformer, samples):
    broken = samples.copy()
    broken[0, 0, 0] = np.inf
    with pytest.warns(RuntimeWarning, match="NaN or infinite"):
        assert_close(beamformer(broken), beamformer(samples))


def test_threads_share_a_beamformer_and_drop_their_own(beamformer, samples):
    def work(gain):
        own = glbeam.Beamformer(glbeam.from_arrays(samples, **point_echoes()[1]), f_number=0, **GRID)
        return (beamformer if gain % 2 else own)(gain * samples) / gain

    with ThreadPoolExecutor(4) as pool:
        for image in pool.map(work, range(1, 13)):
            assert_close(image, beamformer(samples))
    gc.collect()


def test_python_runs_meanwhile_and_can_interrupt(beamformer, samples):
    def stop(*_):
        raise TimeoutError

    recording = glbeam.demo("hercules")
    slow = glbeam.Beamformer(recording, **SLOW)
    previous = signal.signal(signal.SIGUSR1, stop)
    # The timer's thread needs the GIL to send the signal.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGUSR1)).start()
    with pytest.raises(TimeoutError):
        slow(recording)
    signal.signal(signal.SIGUSR1, previous)
    assert np.abs(beamformer(samples)).max() > 0


def test_a_forked_process_gets_an_error_and_does_not_hang(beamformer, samples):
    def child():
        with pytest.raises(RuntimeError, match="spawn"):
            beamformer(samples)

    beamformer(samples)
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


@pytest.mark.parametrize("keywords", [{}, {"frames": slice(1, None), "average": 2}])
def test_dask_chunks_join_into_the_whole(file, keywords):
    recording = glbeam.load(file)
    lazy = glbeam.dask.beamform(recording, chunk_frames=2, **keywords, **GRID)
    assert max(lazy.chunks[0]) == 2
    assert_close(lazy.compute(), glbeam.Beamformer(recording, **keywords, **GRID)(recording))


def test_dask_finishes_a_study_after_a_worker_is_killed(file):
    recording = glbeam.load(*[file] * 6)
    lazy = glbeam.dask.beamform(recording, chunk_frames=1, **GRID)
    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        pids = client.run(os.getpid)
        running = client.persist(lazy)
        done = next(distributed.as_completed(distributed.futures_of(running)))
        (victim,) = client.who_has([done])[done.key]
        os.kill(pids[victim], signal.SIGKILL)
        while victim in client.nthreads():
            time.sleep(0.05)
        images = running.compute()
    assert_close(images, glbeam.Beamformer(recording, **GRID)(recording))


def test_the_manual_s_examples_run(root, file, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert len(examples) >= 4
    (tmp_path / "recording.uff").symlink_to(file)
    (tmp_path / "examples.py").write_text("\n".join(examples))
    subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, check=True, timeout=300)
