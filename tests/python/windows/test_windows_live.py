"""Both client libraries in a Windows process, with either side killed."""

import ast
import os
import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pytest
import scanner
from desktop import wait_for
from under_wine import difference_db, on_drive

# Each line of input is run, and answered with its value or its exception.
CONSOLE = """
import sys
import numpy as np
for line in sys.stdin:
    try:
        exec(line)
        print("ok", repr(globals().pop("value", None)))
    except Exception as error:
        print(type(error).__name__, error)
"""


class Console:
    def __init__(self, process):
        self.process = process

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)

    def answer(self):
        return self.process.stdout.readline().strip()

    def attempt(self, line):
        self.send(line)
        return self.answer()

    def run(self, line):
        answer = self.attempt(line)
        assert answer.startswith("ok "), answer or self.process.stderr.read()
        return answer.removeprefix("ok ")


@pytest.fixture
def console(python, server_name, tmp_path):
    """console() starts another Python."""
    with ExitStack() as stack:
        yield lambda: Console(stack.enter_context(python.start("-c", CONSOLE, cwd=tmp_path)))


@pytest.fixture
def drop_in(console, build):
    def start():
        started = console()
        started.run(f"from scanner import *; client = Client({on_drive(build / 'windows')!r})")
        return started

    return start


def private_servers(marker):
    """The processes of wine whose environment has this text, and that serve."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (
                b"\0serve\0" in (process / "cmdline").read_bytes()
                and marker.encode() in (process / "environ").read_bytes()
            ):
                found.append(int(process.name))
    return found


def test_the_drop_in_library_s_image_equals_linux_s(serve, drop_in, client, build, tmp_path):
    with scanner.start_server(build / "glbeam", "--headless") as server:
        try:
            client.kaiser()
            expected = client.beamform(client.parameters(), scanner.as_int16(scanner.forces_echoes()))
        finally:
            server.kill()
    serve()
    windows = drop_in()
    windows.run("client.kaiser()")
    windows.run("np.save('image.npy', client.beamform(client.parameters(), as_int16(forces_echoes())))")
    assert difference_db(np.load(tmp_path / "image.npy"), expected) < -55


def test_a_second_server_of_one_name_is_refused(serve, refusal):
    serve()
    assert "is running already" in refusal("serve", "--headless")


def test_the_drop_in_library_outlives_its_server(serve, drop_in):
    windows = drop_in()
    assert "no server can be reached" in windows.attempt("client.count_with()")
    server = serve()
    windows.run("client.count_with(); controls = client.get_live_parameters(); controls.transmit_power = 0.5")
    assert windows.run("client.ok(client.push(counted(1))); value = client.last_counts(1)") == "[1]"
    scanner.stop(server)
    windows.run("client.set_global_timeout(300); client.ok(client.push(counted(2)))")
    assert "timed out" in windows.attempt("client.last_counts(1)")
    windows.send("client.set_global_timeout(-1 % 2**32); client.last_counts(1)")
    time.sleep(0.5)
    server.kill()
    assert "the server has exited" in windows.answer()
    serve()
    assert windows.run("client.ok(client.push(counted(3))); value = client.last_counts(1)") == "[3]"
    assert (
        windows.run("value = controls == client.get_live_parameters(), controls.transmit_power")
        == "(True, 0.5)"
    )


def test_a_killed_client_s_frame_is_still_processed(serve, drop_in):
    server = serve()
    first = drop_in()
    first.run("client.count_with()")
    scanner.stop(server)
    first.run("client.ok(client.push(counted(7)))")
    first.process.kill()
    first.process.wait()
    server.send_signal(signal.SIGCONT)
    second = drop_in()
    assert second.run("value = client.last_counts(1)") == "[7]"


@pytest.fixture
def linked(console, cli, on_linux, tmp_path):
    """linked(call) makes a link, and checks that its image is Linux's."""
    folder = tmp_path / "Zoë's 超音波"
    folder.mkdir()
    cli("simulate", "--demo=plane-wave", "--transmits=1", "--frames=0:1", "-o", folder / "a.uff")
    expected = on_linux(folder / "a.uff", "--x=-4:4:17", "--z=8:20:49", "--precision=full")

    def check(windows):
        windows.run("link.push(recording[0]); np.save('image.npy', link.read())")
        assert difference_db(np.load(tmp_path / "image.npy"), expected) < -55

    def start(call):
        windows = console()
        windows.run(f"import glbeam.live; recording = glbeam.load({on_drive(folder / 'a.uff')!a})")
        windows.run(f"link = glbeam.live.{call}; link.describe(recording)")
        windows.run("link.set(x=(-4e-3, 4e-3, 17), z=(8e-3, 20e-3, 49))")
        windows.check = lambda: check(windows)
        windows.check()
        return windows

    return start


def test_a_link_goes_on_with_the_next_server_and_a_server_with_the_next_link(serve, linked):
    server = serve()
    windows = linked("connect()")
    scanner.stop(server)
    windows.send("link.push(recording[0]); link.read()")
    time.sleep(0.5)
    server.kill()
    assert windows.answer().startswith("ConnectionError")
    serve()
    windows.check()
    windows.run("link.push(recording[0])")
    windows.process.kill()
    linked("connect()")


@pytest.mark.parametrize("ending", ["closed", "client killed", "server killed"])
def test_a_link_and_its_own_server_end_together(linked, server_name, ending):
    windows = linked("start()")
    (server,) = private_servers(server_name)
    if ending == "closed":
        windows.run("link.close()")
    elif ending == "client killed":
        windows.process.kill()
    else:
        os.kill(server, signal.SIGKILL)
        assert windows.attempt("link.push(recording[0]); link.read()").startswith("ConnectionError")
    wait_for(lambda: not private_servers(server_name), "the server to end")


def test_no_shell_sees_what_a_link_starts(console, unpacked, tmp_path):
    windows = console()
    windows.run(f"import ctypes as c; library = c.CDLL({on_drive(unpacked / 'bin/glbeam.dll')!a})")
    windows.run("library.glbeam_error.restype = c.c_char_p; link = c.c_void_p()")

    def failure(program, *options):
        words = f"(c.c_char_p * {len(options) + 1})(*{[option.encode() for option in options]})"
        assert (
            windows.run(f"value = library.glbeam_start({program.encode()}, {words}, 60000, c.byref(link))")
            != "0"
        )
        return ast.literal_eval(windows.run("value = library.glbeam_error(link)")).decode()

    odd = 'é "a\\" %PATH% & b\\'
    assert odd in failure(on_drive(unpacked / "bin/glbeam.exe"), "--headless", f"--precision={odd}")
    (tmp_path / "script.bat").write_text("echo > ran\n")
    assert "script.bat" in failure(on_drive(tmp_path / "script.bat"))
    assert not (tmp_path / "ran").exists()
