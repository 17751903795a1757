"""The MATLAB package's helper processes and windows, from Octave's prompt."""

import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from desktop import Window, stat_fields, wait_for, x_server
from test_read_verasonics import SHOTS, workspace

pytest_plugins = ["octave"]
pytestmark = pytest.mark.unsanitized

SET_UP = """
r = glbeam.fromMust(struct('fs', 20e6, 'fc', 5e6, 'pitch', 3e-4, 'c', 1540), zeros(1, 32));
b = glbeam.Beamformer(r, 'x', linspace(-4e-3, 4e-3, 300), 'z', linspace(5e-3, 15e-3, 300));
RF = randn(512, 32);
first = b.beamform(RF);
"""
AGAIN = "disp(isequal(b.beamform(RF), first))"
# Far more work than any test waits for.
LONG = "b.beamform(repmat(int16(100 * RF), 1, 1, 600)); disp('finished')"


def programs(octave, word):
    """The running processes with that argument that this Octave has started, directly or not."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"TMPDIR={octave.temporary}\0".encode() in (process / "environ").read_bytes():
                found += [int(process.name)] * (word.encode() in (process / "cmdline").read_bytes())
        except OSError:
            pass
    return found


def cpu_ticks(pid):
    return sum(map(int, stat_fields(Path(f"/proc/{pid}"))[11:13]))


def wait_until_busy(pid):
    before = cpu_ticks(pid)
    wait_for(lambda: cpu_ticks(pid) > before + 30, "the work to start")


def assert_ends(octave, word):
    started = time.monotonic()
    wait_for(lambda: not programs(octave, word), f"{word} to end")
    assert time.monotonic() - started < 5


def test_the_helper_is_kept_replaced_and_ended(octave):
    folders = ["/opt/MATLAB/sys/os/glnxa64", "/opt/own/lib", "/opt/MATLAB/sys/java/jre/glnxa64/jre/lib"]
    octave.environment["LD_LIBRARY_PATH"] = ":".join(folders)
    with octave.session(SET_UP) as prompt:
        (helper,) = programs(octave, "serve")
        assert b"\0LD_LIBRARY_PATH=/opt/own/lib\0" in b"\0" + Path(f"/proc/{helper}/environ").read_bytes()
        assert prompt.ask("disp(getenv('LD_LIBRARY_PATH'))") == ":".join(folders)
        assert "libEGL" not in Path(f"/proc/{prompt.pid}/maps").read_text()
        assert prompt.ask(AGAIN) == "1"
        assert programs(octave, "serve") == [helper]

        os.kill(helper, signal.SIGKILL)
        assert_ends(octave, "serve")
        assert prompt.ask(AGAIN) == "1"

        (helper,) = programs(octave, "serve")
        prompt.type(f"try, {LONG}, catch failure, disp(failure.identifier), end")
        wait_until_busy(helper)
        os.kill(helper, signal.SIGKILL)
        assert prompt.ask("") == "glbeam:helperEnded"
        assert prompt.ask(AGAIN) == "1"

        prompt.ask("delete(b)")
        assert programs(octave, "serve") == []
        prompt.ask("b = glbeam.Beamformer(r); b.beamform(RF); clear all")
        assert programs(octave, "serve") == []
        assert not any(octave.temporary.iterdir())


def test_ctrl_c_ends_the_work_and_the_next_call_is_right(either):
    with either.session(SET_UP) as prompt:
        word = "serve" if either.compiler else "--arguments"
        prompt.type(LONG)
        if not either.compiler:
            wait_for(lambda: list(either.temporary.glob("*/.glbeam-*.partial")), "the capture")
        (worker,) = programs(either, word)
        wait_until_busy(worker)
        # A terminal and Octave's own window signal the whole group; here that would include `timeout`.
        for pid in prompt.pid, worker:
            if os.getpgid(pid) == os.getpgid(prompt.pid):
                os.kill(pid, signal.SIGINT)
        assert_ends(either, word)
        assert "finished" not in prompt.ask("")
        assert prompt.ask(AGAIN) == "1"
        assert len(list(either.temporary.iterdir())) == 1


def test_a_busy_helper_does_not_outlive_a_killed_octave(octave):
    with octave.session(SET_UP) as prompt:
        (helper,) = programs(octave, "serve")
        prompt.type(LONG)
        wait_until_busy(helper)
        os.kill(prompt.pid, signal.SIGKILL)
        assert_ends(octave, "serve")


def shows_target(window, x_mm):
    """At 9 mm of depth, in the default view at 1280 x 720."""
    rows, columns = np.nonzero(window.screen()[60:660, 410:1220, 0] > 240)
    return rows.size and np.hypot(60 + rows.mean() - 289, 410 + columns.mean() - 879 - 30.8 * x_mm) < 10


def test_the_verasonics_example_shows_frames_and_survives_its_window(either, root, tmp_path):
    declaration = re.findall(r"```matlab\n(.*?)```", (root / "docs/matlab.md").read_text(), re.DOTALL)[4]
    saved = workspace(SHOTS[:1], targets=np.array([[-3e-3, 0, 9e-3]]))
    moved = workspace(SHOTS[:1], targets=np.array([[3e-3, 0, 9e-3]]))["RcvData"][0]
    script = f"addpath('{root / 'examples'}'); n = numel(Event); Process = struct('classname', 'Image');\n"
    # As VSX does.
    call = "feval(Process(Event(n).process).method, {})"
    with x_server(tmp_path) as environment:
        either.environment |= {name: environment[name] for name in ("DISPLAY", "XDG_CONFIG_HOME")}
        with either.session(script + declaration, moved=moved, **saved) as prompt:
            assert "error" not in prompt.ask(call.format("RcvData{1}"))
            window = Window(prompt.process, environment, tmp_path)
            window.wait_for(lambda: shows_target(window, -3), "the target on the left")
            assert prompt.ask(call.format("moved")) == ""
            window.wait_for(lambda: shows_target(window, 3), "the target on the right")

            window.keys("ctrl+q")
            wait_for(lambda: not programs(either, "serve"), "the window to close")
            assert prompt.ask(call.format("moved")).startswith("warning: the window is closed")
            assert prompt.ask(call.format("moved")) == ""

            prompt.ask("clear glbeamShow; " + call.format("moved"))
            assert len(programs(either, "serve")) == 1
            prompt.ask("clear glbeamShow")
            assert_ends(either, "glbeam")

            prompt.ask("r = glbeam.fromVerasonics(Trans, TX, TW, Receive, Event, Resource);")
            assert prompt.ask("v = glbeam.Viewer(r, 'colormap', 'ember'); disp(v.push(moved))") == "1"
            window = Window(prompt.process, environment, tmp_path)
            window.wait_for(
                lambda: (window.screen()[60:660, 410:1220] @ [1, 0, -1] > 100).any(), "red echoes"
            )
            os.kill(prompt.pid, signal.SIGKILL)
            assert_ends(either, "glbeam")


def test_view_without_a_display_writes_a_picture_and_a_viewer_says_why_not(either, tmp_path):
    out = either(
        """
        glbeam.view(glbeam.demo('plane-wave', 'transmits', 1), 'x', linspace(-2e-3, 2e-3, 9), 'width', 123);
        r = glbeam.fromMust(struct('fs', 20e6, 'fc', 5e6, 'pitch', 3e-4, 'c', 1540), zeros(1, 32));
        out.refusal = refusal(@() glbeam.Viewer(r));
        """
    )
    assert int.from_bytes((tmp_path / "glbeam.png").read_bytes()[16:20]) == 123
    assert re.match("glbeam:helperEnded .*display", out["refusal"][0])
