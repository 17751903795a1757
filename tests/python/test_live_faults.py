"""Bad parameters, timeouts, and each side being killed."""

import fcntl
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from scanner import LINES, PATIENCE_MS, SAMPLES, as_int16, counted, forces_echoes, stop

# Far more than any timeout here, and far less than waiting for ever.
PROMPTLY = 10


def seconds_to_fail(client, call, error):
    start = time.monotonic()
    assert call() == 0
    assert client.error() == error, client.cause()
    return time.monotonic() - start


def resident_kib(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])


def test_inconsistent_parameters_are_refused_by_name(serve, client):
    serve()
    frame = as_int16(forces_echoes())
    client.kaiser()
    good = client.beamform(client.parameters(), frame)
    too_many_stages = {"compute_stages": [0] * 16, "compute_stages_count": 17}
    cases = [
        ({"channel_mapping": [0, LINES]}, "DataSizeMismatch", "channel_mapping[1] is 16"),
        ({"channel_mapping": [-1]}, "DataSizeMismatch", "channel_mapping[0] is -1"),
        ({"sample_count": SAMPLES + 1}, "DataSizeMismatch", "do not fit"),
        ({"sample_count": 2**28}, "DataSizeMismatch", "sample_count"),
        ({"channel_count": 257}, "DataSizeMismatch", "channel_count is 257"),
        ({"contrast_mode": 1}, "DataSizeMismatch", "do not fit"),
        # In 32 bits, this product is that of the good frame.
        ({"raw_data_dimensions": [LINES * SAMPLES + 2**28, LINES]}, "RFDataSizeOverflow", "limit"),
        ({"output_points": [2**16, 2**16, 2**16]}, "FrameSizeOverflow", "MB"),
        ({"acquisition_count": 10}, "InvalidParameters", "order 10"),
        ({"acquisition_kind": client.AcquisitionKind_RACES}, "InvalidParameters", "RACES"),
        ({"acquisition_kind": 99}, "InvalidParameters", "99"),
        ({"acquisition_kind": client.AcquisitionKind_RCA_TPW}, "InvalidParameters", "orientation"),
        ({"speed_of_sound": np.nan}, "InvalidParameters", "sound speed"),
        ({"f_number": -1}, "InvalidParameters", "f_number"),
        ({"interpolation_mode": 3}, "InvalidParameters", "interpolation_mode"),
        ({"das_voxel_transform": [np.inf]}, "InvalidParameters", "finite"),
        ({"xdc_transform": [0] * 16}, "InvalidParameters", "transform"),
        ({"readi_group_count": 2, "readi_group": 2}, "InvalidParameters", "READI"),
        ({"contrast_mode": 2}, "InvalidContrastMode", "2"),
        ({"data_kind": 6}, "InvalidDataKind", "6"),
        ({"data_kind": client.DataKind_Int16Complex}, "InvalidDemodulationDataKind", ""),
        (client.stages("DAS"), "InvalidStartShader", ""),
        (client.stages("Decode"), "InvalidComputeStage", ""),
        (client.stages("Decode", "DAS", "Filter"), "InvalidComputeStage", ""),
        (too_many_stages, "ComputeStageOverflow", ""),
    ]
    for changes, error, cause in cases:
        assert client.push_simple_parameters(client.parameters(**changes)) == 0, changes
        assert client.error() == error, client.cause()
        assert cause in client.cause()

    for call, error in [
        (lambda: client.push(frame[1:]), "DataSizeMismatch"),
        (lambda: client.push(frame, tag=4), "InvalidImagePlane"),
        (lambda: client.push(frame, block=1), "ParameterBlockUnallocated"),
        (lambda: client.reserve_parameter_blocks(0), "ParameterBlockUnallocated"),
        (lambda: client.reserve_parameter_blocks(17), "ParameterBlockOverflow"),
        (lambda: client.push_channel_mapping([0] * 257, 257), "BufferOverflow"),
        (lambda: client.push_pipeline([0, 5, 3], 3, 0), "InvalidComputeStage"),
        (lambda: client.create_filter(client.new("FilterParameters", kind=2), 0, 0), "InvalidFilterKind"),
        (lambda: client.push_parameters(client.ffi.NULL), "InvalidParameters"),
    ]:
        seconds_to_fail(client, call, error)
    for slot in (1, 4, -1):
        client.ok(client.set_pipeline_stage_parameters(0, slot))
        seconds_to_fail(client, lambda: client.push(frame), "InvalidFilterKind")
    assert client.ffi.string(client.error_string(1000)) == b"unknown error"

    # The block is as it was, and no refused frame has left an image.
    client.ok(client.set_pipeline_stage_parameters(0, 0))
    client.ok(client.push(frame))
    images = np.zeros((3, good.size + 7), np.complex64)
    client.ok(client.last_frames(images, 3))
    assert (images[:2, : good.size] == good.ravel()).all()
    assert not images[2].any()


@pytest.mark.unsanitized
def test_ten_thousand_frames_arrive_in_order_with_flat_memory(serve, client):
    server = serve("--precision=full")
    client.count_with()
    resident = []
    for first in range(0, 10_000, 1000):
        for number in range(first, first + 1000):
            client.ok(client.push(counted(number)))
        assert client.last_counts(1000) == list(range(first, first + 1000))
        resident.append([resident_kib(server.pid), resident_kib(os.getpid())])
    assert client.last_counts(5000) == list(range(10_000 - 4096, 10_000))
    # The history is full after the fifth thousand.
    assert np.subtract(resident[-1], resident[4]).max() < 1024, resident


def test_every_wait_honours_its_timeout(serve, client):
    server = serve()
    stop(server)
    client.set_global_timeout(100)
    assert (
        0.1 <= seconds_to_fail(client, lambda: client.reserve_parameter_blocks(1), "SyncVariable") < PROMPTLY
    )
    server.send_signal(signal.SIGCONT)
    client.set_global_timeout(PATIENCE_MS)
    client.count_with()

    stop(server)
    client.set_global_timeout(0)
    assert [client.push(counted(number)) for number in range(1, 6)] == [1, 1, 1, 0, 0]
    out = np.zeros(16, np.float32)
    for global_ms, call in [
        (100, lambda: client.push(counted(9))),
        (100, lambda: client.last_frames(out)),
        (100, lambda: client.push_simple_parameters_at(client.parameters(), 0)),
        (PATIENCE_MS, lambda: client.compute_timings(client.new("ComputeStatsTable"), 100)),
        (PATIENCE_MS, lambda: client.beamform_data(client.parameters(), b"x", 1, client.ffi.NULL, 100)),
    ]:
        client.set_global_timeout(global_ms)
        assert 0.1 <= seconds_to_fail(client, call, "SyncVariable") < PROMPTLY

    server.send_signal(signal.SIGCONT)
    client.ok(client.push(counted(6)))
    assert client.last_counts(9) == [1, 2, 3, 6]
    assert not out.any()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_waiting_client_is_released_and_reconnects(serve, client, ending):
    seconds_to_fail(client, lambda: client.reserve_parameter_blocks(1), "SharedMemory")
    server = serve()
    client.ok(client.reserve_parameter_blocks(2))
    client.count_with(1)
    client.ok(client.set_live_parameters(client.new("LiveImagingParameters", active=1, transmit_power=0.5)))
    controls = client.get_live_parameters()

    client.set_global_timeout(0xFFFFFFFF)
    if ending == signal.SIGKILL:
        stop(server)
    threading.Timer(0.5, server.send_signal, [ending]).start()
    while client.push(counted(1), block=1):
        pass
    assert client.error() == "InvalidAccess"
    server.wait()
    assert seconds_to_fail(client, lambda: client.push(counted(1), block=1), "InvalidAccess") < PROMPTLY
    assert client.live_parameters_get_dirty_flag() == -1
    assert client.maximum_rf_data_size() == 2**64 - 1

    for number in (2, 3):
        server = serve()
        client.ok(client.push(counted(number), block=1))
        assert client.last_counts(9) == [number]
        assert client.get_live_parameters() == controls
        assert (controls.active, controls.transmit_power) == (1, 0.5)
        server.kill()
        server.wait()


def test_frames_lost_with_a_server_are_reported_even_if_another_has_started(serve, client):
    server = serve()
    client.count_with()
    stop(server)
    client.ok(client.push(counted(1)))
    server.kill()
    server.wait()
    serve()
    seconds_to_fail(client, lambda: client.push(counted(2)), "InvalidAccess")
    assert "not processed" in client.cause()
    seconds_to_fail(client, lambda: client.last_frames(np.zeros(16, np.float32)), "InvalidAccess")
    client.ok(client.push(counted(3)))
    assert client.last_counts(9) == [3]


def test_a_frame_that_fails_on_the_gpu_is_reported(serve, client, root, tmp_path):
    shaders = shutil.copytree(root / "shaders", tmp_path / "shaders")
    (shaders / "beamform/beamform.comp").write_text("this is not GLSL")
    server = serve("--shaders", shaders)
    client.count_with()
    client.ok(client.push(counted(1)))
    seconds_to_fail(client, lambda: client.last_frames(np.zeros(16, np.float32)), "ComputeFailed")
    assert "beamform.comp" in client.cause()
    assert server.poll() is None


def test_blocks_take_turns_when_they_do_not_all_fit_the_gpu(serve, client):
    serve("--gpu-memory=6M")
    client.ok(client.reserve_parameter_blocks(3))
    averaging = {"output_points": [1, 1, 1, 2], **client.stages("Decode", "DAS", "Sum")}
    for block in range(3):
        client.count_with(block, raw_data_dimensions=[1 << 20, 1], **averaging)
    for number in range(6):
        client.ok(client.push(counted(10 * number, 1 << 20), block=number % 3))
    assert client.last_counts(9) == [0, 10, 20, 15, 25, 35]


def test_a_forked_child_gets_a_connection_of_its_own(serve, build):
    serve()
    script = """
import os, sys
from scanner import Client, counted

client = Client(sys.argv[1])
client.count_with()
client.ok(client.push(counted(1)))
assert client.last_counts(9) == [1]
if os.fork() == 0:
    os._exit(not client.push(counted(2)) or client.last_counts(9) != [1, 2] or not client.push(counted(3)))
assert os.wait()[1] == 0
client.ok(client.push(counted(4)))
assert sorted(client.last_counts(9)) == [1, 2, 3, 4]
"""
    subprocess.run([sys.executable, "-c", script, build], cwd=Path(__file__).parent, check=True)


DYING_CLIENT = """
import mmap, sys, tempfile
import numpy as np
from scanner import Client, counted

client = Client(sys.argv[1])
client.count_with(raw_data_dimensions=[1 << 20, 1])
print(flush=True)
input()
for number in (1, 2):
    client.ok(client.push(counted(number, 1 << 20)))
# Half of this frame is gone, so the process is killed while the library copies it.
with tempfile.TemporaryFile() as file:
    counted(3, 1 << 20).tofile(file)
    frame = np.frombuffer(mmap.mmap(file.fileno(), 0), np.int16)
    file.truncate(1 << 20)
    client.push(frame)
"""


def test_a_client_killed_in_mid_frame_loses_only_that_frame(serve, client, build, tmp_path):
    server = serve()
    command = [sys.executable, "-c", DYING_CLIENT, build]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, cwd=tmp_path, **pipes) as dying:
        dying.stdout.readline()
        stop(server)
        dying.communicate(b"\n")
    assert dying.returncode not in (0, None)
    server.send_signal(signal.SIGCONT)
    # Its block outlasts it.
    client.ok(client.push(counted(4, 1 << 20)))
    assert client.last_counts(9) == [1, 2, 4]


def connect(name, user=None):
    link = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    link.settimeout(PATIENCE_MS / 1000)
    link.connect(f"\0glbeam/{os.geteuid() if user is None else user}/{name}")
    return link


def test_the_server_drops_a_client_that_breaks_the_protocol(serve, client, server_name):
    server = serve()
    contents = bytes(client.ffi.buffer(client.parameters(**client.stages("Decode", "DAS")))).ljust(
        3840, b"\0"
    )
    size = LINES * LINES * SAMPLES * 2
    check, frame, images, timings = 0, 1, 2, 4

    def request(kind, block=0, slot=0, tag=0, size=size):
        return struct.pack("<4I2Q", kind, block, slot, tag, 1, size) + contents

    def answer(message, memory_bytes=size, seals=fcntl.F_SEAL_SHRINK):
        with (
            connect(server_name) as link,
            open(os.memfd_create("frame", os.MFD_ALLOW_SEALING), "rb") as memory,
        ):
            os.ftruncate(memory.fileno(), memory_bytes)
            fcntl.fcntl(memory, fcntl.F_ADD_SEALS, seals)
            assert link.recv(1000)
            link.send(request(check))
            assert link.recv(1000)
            socket.send_fds(link, [message], [memory.fileno()])
            return link.recv(1000)

    assert answer(request(frame))
    descriptors = len(os.listdir(f"/proc/{server.pid}/fd"))
    assert not answer(request(frame), memory_bytes=size - 1)
    assert not answer(request(frame), seals=0)
    for message in [
        b"short",
        request(frame) + b"long",
        request(99),
        request(5, size=size + 1),  # glbeam.h: more text than memory,
        request(7),  # a push and a setting's value before any description.
        request(8),
        request(check, block=16),
        request(frame, block=1),
        request(frame, slot=3),
        request(frame, tag=4),
        request(frame, size=size - 2),
        request(images, slot=0),
        request(images, slot=3, size=2**63),
        request(timings, slot=3, size=8),
    ]:
        assert not answer(message)
    client.count_with()
    client.ok(client.push(counted(5)))
    assert client.last_counts(1) == [5]
    assert len(os.listdir(f"/proc/{server.pid}/fd")) <= descriptors + 1


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_is_turned_away(serve, server_name):
    serve()
    os.seteuid(65534)
    try:
        link = connect(server_name, user=0)
    finally:
        os.seteuid(0)
    with link, connect(server_name) as own:
        assert not link.recv(1000)
        assert own.recv(1000)


def test_instances_are_named(serve, client, refusal, server_name, monkeypatch):
    serve()
    assert server_name in refusal("serve", "--headless")
    assert "--headless" in refusal("serve")
    monkeypatch.setenv("GLBEAM_SERVER", server_name + "-second")
    seconds_to_fail(client, lambda: client.reserve_parameter_blocks(1), "SharedMemory")
    serve()
    client.ok(client.reserve_parameter_blocks(1))
