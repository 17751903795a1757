"""The link of glbeam.h under bad input, timeouts, and the death of either side."""

import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path

import described as d
import glbeam
import numpy as np
import pytest
import scanner
from described import GRID
from desktop import wait_for

OK, BAD_INPUT, TIMED_OUT, NO_SERVER = range(4)
FRAME = np.float32(d.FULL_MATRIX)
AXES = "event=16,channel=16,sample=520"


class Library:
    """The C functions without their prefix, on one link."""

    def __init__(self, build):
        self.functions = ctypes.CDLL(str(build / "libglbeam.so"))
        self.functions.glbeam_error.restype = ctypes.c_char_p
        self.link = ctypes.c_void_p()

    def connect(self, name=None, timeout_ms=120_000):
        return self.functions.glbeam_connect(name, timeout_ms, ctypes.byref(self.link))

    def push(self, frames, size=None):
        return self.call(
            "push",
            ctypes.c_void_p(frames.ctypes.data),
            ctypes.c_size_t(frames.nbytes if size is None else size),
        )

    def call(self, name, *arguments):
        given = [os.fsencode(each) if isinstance(each, str | Path) else each for each in arguments]
        return getattr(self.functions, f"glbeam_{name}")(self.link, *given)

    def refuses(self, status, cause):
        assert status == BAD_INPUT
        assert cause in self.call("error").decode()


@pytest.fixture
def c(build):
    library = Library(build)
    yield library
    library.call("close")


@pytest.fixture
def description(tmp_path):
    return d.describe(tmp_path, FRAME, {"type": "elements"})


def ready(link):
    recording = d.from_arrays(FRAME, d.SINGLY)
    link.describe(recording)
    link.set(**GRID)
    return glbeam.Beamformer(recording, **GRID)(recording)


def helpers_of(process):
    command = ["pgrep", "-P", str(process), "-f", "serve --private"]
    # pgrep hangs with a sanitizer's runtime.
    listed = subprocess.run(command, env=os.environ | {"LD_PRELOAD": ""}, capture_output=True, text=True)
    return list(map(int, listed.stdout.split()))


def has_ended(process):
    status = Path(f"/proc/{process}/stat")
    return not status.exists() or ") Z " in status.read_text()


def test_every_size_and_word_is_checked(serve, c, description, tmp_path):
    serve()
    assert c.connect() == OK
    text = ctypes.c_char_p()
    c.refuses(c.push(FRAME), "have not been described")
    c.refuses(c.call("get", "x", ctypes.byref(text)), "have not been described")
    for arguments, cause in [
        ((tmp_path / "none.toml", "float32", AXES), "none.toml"),
        ((description, "float", AXES), "the type 'float' is unknown"),
        ((description, "float32", ""), "is no axis"),
        ((description, "float32", "frame=2," + AXES), "'frame=2' is no axis"),
        ((description, "float32", "event=16,channel=-1,sample=520"), "is no axis"),
        ((description, "float32", "event=16,channel=16"), "no sample axis"),
        ((description, "float32", AXES + ",event=2"), "name event twice"),
        ((description, "float32", AXES + ",iq=3"), "has the length 2"),
        ((description, "float32", "event=16,channel=15,sample=520"), "probe.elements"),
        ((description, "complex64", AXES), "demodulation_frequency_mhz is missing"),
        ((description, "float32", "event=60000,channel=60000,sample=60000"), "the limit is"),
        (
            (
                description,
                "float32",
                ",".join(f"{name}=2000000000" for name in ("event", "channel", "sample")),
            ),
            "",
        ),
        ((description, None, AXES), "a pointer is null"),
    ]:
        c.refuses(c.call("describe", *arguments), cause)
    assert c.call("describe", description, "float32", AXES) == OK
    assert c.call("error") == b""
    for size in (0, FRAME.nbytes - 4, FRAME.nbytes + 4):
        c.refuses(c.push(FRAME, size), f"which have {FRAME.nbytes} as described")

    assert c.call("set", "z", "8:15:57") == OK
    for name, value, cause in [
        ("z", "8:15", "z must be"),
        ("depth", "3", "depth is not a setting"),
        ("#file", "a", "no such setting"),
        ("frames", "0:2", "push those that you want"),
        ("settings", "none.toml", "none.toml"),
        ("stage", "none.meta", "none.meta"),
        (None, "3", "a pointer is null"),
    ]:
        c.refuses(c.call("set", name, value), cause)
    c.refuses(c.call("get", "depth", ctypes.byref(text)), "depth is not a setting")
    assert (c.call("get", "z", ctypes.byref(text)), text.value) == (OK, b"8:15:57")

    assert c.call("set", "mode", "velocity") == OK
    c.refuses(c.push(FRAME), "needs the frame rate")
    assert c.call("set", "mode", None) == OK
    assert c.push(FRAME) == OK
    assert c.functions.glbeam_push(None, b"", 0) == BAD_INPUT


def test_descriptions_that_name_each_other_are_refused(refusal, tmp_path):
    np.save(tmp_path / "samples.npy", FRAME)
    data = d.toml_table("data", {"file": "samples.npy", "axes": ["event", "channel", "sample"]})
    (tmp_path / "a.toml").write_text(f'version = 1\nparameters = "a.toml"\n{data}')
    assert "without end" in refusal("info", tmp_path / "a.toml")


def test_python_refuses_frames_that_would_be_misread(serve):
    serve()
    with glbeam.live.connect() as link:
        link.describe(d.from_arrays(np.int16(FRAME), d.SINGLY))
        for frames, cause in [
            (np.int16(FRAME).transpose(0, 2, 1), "must have the shape"),
            (FRAME, "described as int16, and these are float32"),
            (np.int32(FRAME), "these are int32"),
        ]:
            with pytest.raises(glbeam.InputError, match=cause):
                link.push(frames)
        with pytest.raises(glbeam.InputError, match="did you mean f_number"):
            link.set(fnumber=1)
        with pytest.raises(glbeam.InputError, match="needs the shape"):
            link.describe("scan.uff")
    with pytest.raises(ValueError, match="closed"):
        link.read()


def test_no_call_waits_past_its_timeout(serve, c, description):
    server = serve()
    assert c.connect() == OK
    assert c.call("describe", description, "float32", AXES) == OK
    scanner.stop(server)
    c.call("set_timeout", 50)
    assert [c.push(FRAME * scale) for scale in (1, 2, 3, 4)] == [OK, OK, OK, TIMED_OUT]
    result = ctypes.POINTER(glbeam._link.Images)()
    for arguments in [("read", ctypes.byref(result)), ("set", "f_number", "3"), ("record", None)]:
        assert c.call(*arguments) == TIMED_OUT
    c.call("set_timeout", 0)
    assert (c.push(FRAME), c.call("read", ctypes.byref(result))) == (TIMED_OUT, TIMED_OUT)

    server.send_signal(signal.SIGCONT)
    c.call("set_timeout", -1)
    text = ctypes.c_char_p()
    assert c.call("get", "f_number", ctypes.byref(text)) == OK
    assert text.value != b"3"
    # The read that timed out has been answered meanwhile, and its images are not lost.
    assert c.call("read", ctypes.byref(result)) == OK
    images = np.frombuffer(ctypes.string_at(result[0].values, result[0].bytes), np.complex64).reshape(3, -1)
    assert abs(images).max(1) / abs(images[0]).max() == pytest.approx([1, 2, 3], rel=0.01)


def test_a_server_that_comes_back_is_set_up_again(serve, tmp_path):
    with pytest.raises(ConnectionError, match="start `glbeam serve`"):
        glbeam.live.connect()
    server = serve()
    with glbeam.live.connect() as link:
        expected = ready(link)
        link.record(tmp_path / "scan.toml")
        link.push(FRAME)
        np.testing.assert_array_equal(link.read(), expected)
        scanner.stop(server)
        link.push(FRAME)
        with (
            subprocess.Popen(["sh", "-c", f"sleep 0.3; kill -9 {server.pid}"]),
            pytest.raises(ConnectionError, match="queued frames were not processed; the recording has ended"),
        ):
            link.read()
        server.wait()
        with pytest.raises(ConnectionError, match="no server"):
            link.push(FRAME)
        assert len(glbeam.load(tmp_path / "scan.toml")) == 1

        serve()
        link.push(FRAME)
        np.testing.assert_array_equal(link.read(), expected)


def test_images_that_went_with_their_server_are_missed(serve):
    server = serve()
    with glbeam.live.connect() as link:
        ready(link)
        link.push(FRAME)
        assert link.settings["x"] == GRID["x"], "which waits for the frame"
        server.kill()
        server.wait()
        serve()
        with pytest.raises(ConnectionError, match="the server that had the images"):
            link.read()
        assert len(link.read()) == 0


def test_unread_images_are_dropped_oldest_first(serve):
    serve("--gpu-memory=8M")
    with glbeam.live.connect() as link:
        ready(link)
        link.set(x=(-3e-3, 3e-3, 200), z=(8e-3, 15e-3, 200), transmit_list=[0])
        for number in range(12):
            link.push(FRAME * (number + 1))
        peaks = abs(link.read()).max((1, 2, 3))
        assert 0 < link.first_image == 12 - len(peaks)
        assert peaks / peaks[-1] == pytest.approx(np.arange(link.first_image + 1, 13) / 12, rel=1e-3)
        link.push([FRAME] * 12)
        assert (len(link.read()), link.first_image) == (12, 12), "one push's are all kept"


CLIENT = """
import os, sys, glbeam
link = glbeam.live.{}
recording = glbeam.load(sys.argv[1])
link.describe(recording)
link.record(sys.argv[2])
for _ in range(3):
    link.push(recording[0])
"""


def test_a_killed_clients_frames_are_still_recorded(serve, description, tmp_path):
    serve()
    script = CLIENT.format("connect()") + "os.kill(os.getpid(), 9)"
    assert (
        subprocess.run([sys.executable, "-c", script, description, tmp_path / "scan.toml"]).returncode == -9
    )
    with glbeam.live.connect() as link:
        expected = ready(link)
        link.push(FRAME)
        np.testing.assert_array_equal(link.read(), expected)
    np.testing.assert_array_equal(glbeam.load(tmp_path / "scan.toml")[:], [FRAME] * 3)


def test_a_started_server_ends_with_its_link_once_it_has_recorded(tmp_path):
    with glbeam.live.start() as link:
        (helper,) = helpers_of(os.getpid())
        ready(link)
        link.record(tmp_path / "scan.toml")
        for _ in range(3):
            link.push(FRAME)
    assert has_ended(helper)
    assert len(glbeam.load(tmp_path / "scan.toml")) == 3


def test_a_started_server_ends_with_a_killed_client(description, tmp_path):
    script = CLIENT.format("start()") + "print(flush=True); input()"
    command = [sys.executable, "-c", script, description, tmp_path / "scan.toml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        (helper,) = helpers_of(client.pid)
        client.kill()
    wait_for(lambda: has_ended(helper), "the server to end")


def test_a_started_server_that_fails_tells_why(c):
    with pytest.raises(ConnectionError, match=r"exited: .*device"):
        glbeam.live.start(device=99)
    with pytest.raises(ConnectionError, match="there is no display"):
        glbeam.live.start(window=True)
    assert c.functions.glbeam_start(b"/no/such program", None, 1000, ctypes.byref(c.link)) == NO_SERVER
    assert c.call("error") == b"cannot start /no/such program: No such file or directory"
    with glbeam.live.start() as link:
        os.kill(*helpers_of(os.getpid()), signal.SIGKILL)
        with pytest.raises(ConnectionError, match="the server has exited"):
            ready(link)


def test_ctrl_c_ends_a_wait(serve, request):
    # A shell starts its background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    server = serve()
    with glbeam.live.connect() as link:
        expected = ready(link)
        link.push(FRAME)
        scanner.stop(server)
        with (
            subprocess.Popen(["sh", "-c", f"sleep 0.3; kill -INT {os.getpid()}"]),
            pytest.raises(KeyboardInterrupt),
        ):
            link.read()
        server.send_signal(signal.SIGCONT)
        np.testing.assert_array_equal(link.read(), expected)


def test_a_recording_replaces_nothing_and_follows_changes(serve, description, tmp_path):
    serve()
    with glbeam.live.connect() as link:
        ready(link)
        for name, cause in [
            ("setup.toml", "exists"),
            ("samples.toml", "samples.npy exists"),
            ("a.bp", "NAME.toml"),
        ]:
            with pytest.raises(glbeam.InputError, match=cause):
                link.record(tmp_path / name)
        folder = tmp_path / 'it\'s $1 "größe"'
        folder.mkdir()
        link.record(folder / 'a "b" é.toml')
        link.push(FRAME)
        link.set(f_number=2.5)
        link.push(FRAME)
        link.describe(description, (16, 16, 400), np.float32)
        link.push(FRAME[..., :400])
        link.read()
        first = glbeam.load(folder / 'a "b" é.toml')
        assert first.shape == (2, 16, 16, 520)
        assert glbeam.Beamformer(first, settings=folder / 'a "b" é-settings.toml').settings["f_number"] == 2.5
        assert glbeam.load(folder / 'a "b" é-2.toml').shape == (1, 16, 16, 400)

        (folder / 'a "b" é-2.npy').unlink()
        link.push(FRAME[..., :400])
        with pytest.raises(RuntimeError, match="the recording stopped: cannot write"):
            link.read()
        assert len(link.read()) == 1


def test_a_second_link_and_a_restart_get_recordings_of_their_own(serve, description, tmp_path):
    serve()
    with glbeam.live.connect() as first, glbeam.live.connect() as second:
        for link in (first, second):
            ready(link)
            link.record(tmp_path / "a.toml")
        for link, scale in [(first, 1), (second, 2), (first, 3)]:
            link.push(FRAME * scale)
            link.read()
        first.restart()
        first.push(FRAME * 4)
        first.read()
    for name, scales in [("a", [1, 3]), ("a-2", [2]), ("a-3", [4])]:
        np.testing.assert_array_equal(np.load(tmp_path / f"{name}.npy"), [FRAME * scale for scale in scales])


def test_clients_of_both_libraries_share_a_server(serve, client):
    serve()
    client.kaiser()
    frame = scanner.as_int16(scanner.forces_echoes())
    alone = client.beamform(client.parameters(), frame)
    with glbeam.live.connect() as first, glbeam.live.connect() as second:
        expected = ready(first)
        ready(second)
        for _ in range(2):
            first.push(FRAME)
            second.push(-FRAME)
            np.testing.assert_array_equal(client.beamform(client.parameters(), frame), alone)
        np.testing.assert_array_equal(first.read(), [expected[0]] * 2)
        np.testing.assert_array_equal(second.read(), [-expected[0]] * 2)
