"""Runs the real window on an X server of its own, and works it with the mouse and the keyboard."""

import ctypes
import os
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

PATIENCE = 180


def wait_for(condition, what):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


@contextmanager
def stopped_afterwards(process):
    with process:
        try:
            yield process
        finally:
            process.terminate()


def stat_fields(task):
    return (task / "stat").read_text().rpartition(")")[2].split()


class SelectionNotify(ctypes.Structure):
    """Xlib's XSelectionEvent, padded to an XEvent. Its ints are aligned as longs."""

    _fields_ = [
        *((name, ctypes.c_ulong) for name in ("type", "serial", "sent", "display", "requestor")),
        *((name, ctypes.c_ulong) for name in ("selection", "target", "property", "time")),
        ("padding", ctypes.c_ulong * 15),
    ]


class Window:
    def __init__(self, process, environment, folder):
        self.process, self.environment, self.folder = process, environment, folder
        self.id = self.wait_for(
            lambda: self.run("xdotool", "search", "--onlyvisible", "--class", "glbeam"), "the window"
        ).split()[0]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id, "mousemove", 2, 2)

    def run(self, *command):
        words = list(map(str, command))
        return subprocess.run(
            words, env=self.environment, capture_output=True, text=True, timeout=PATIENCE
        ).stdout

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def wait_for(self, condition, what):
        def alive_and():
            assert self.process.poll() is None, f"the window ended before {what}"
            return condition()

        return wait_for(alive_and, what)

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def keys(self, *names):
        self.xdotool("key", *names)

    def click(self, at, button=1, times=1):
        self.xdotool("mousemove", *map(round, at), "click", "--repeat", times, "--delay", 20, button)

    def drag(self, start, end, button=1):
        self.xdotool(
            "mousemove",
            *map(round, start),
            "mousedown",
            button,
            "mousemove",
            *map(round, end),
            "mouseup",
            button,
        )

    def copied(self, key, *parts):
        """Presses `key` until what it copies holds all of `parts`."""

        def clipboard():
            return self.run("xclip", "-out", "-selection", "clipboard")

        def clear():
            # This xclip ends when the clipboard is taken from it.
            subprocess.run(["xclip", "-selection", "clipboard"], input=b"-", env=self.environment, check=True)
            return clipboard() == "-"

        self.wait_for(clear, "the clipboard to clear")

        def copy():
            self.keys(key)
            text = clipboard()
            return text if all(part in text for part in parts) else None

        return self.wait_for(copy, f"{parts} on the clipboard")

    def choose_file(self, key, path):
        """Presses `key`, and answers the file dialog that it opens."""
        answer = self.folder / "answer"
        answer.write_text(f"{path}\n")
        self.keys(key)
        self.wait_for(lambda: not answer.exists(), "the file dialog")

    def drop(self, path):
        """The last step of a drag from a file manager: the list of files arrives."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.environment["DISPLAY"].encode()))
        window = ctypes.c_ulong(int(self.id))
        names = (b"XdndSelection", b"text/uri-list")
        selection, target = (ctypes.c_ulong(x11.XInternAtom(display, name, 0)) for name in names)
        files = f"{path.as_uri()}\r\n".encode()
        x11.XChangeProperty(display, window, selection, target, 8, 0, files, len(files))
        event = SelectionNotify(31, requestor=window, selection=selection, target=target, property=selection)
        x11.XSendEvent(display, window, 0, ctypes.c_long(0), ctypes.byref(event))
        x11.XCloseDisplay(display)

    def screen(self):
        """RGB, from the server's frame buffer, which is an XWD file."""
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        width, height = struct.unpack_from(">II", dump, 16)
        return np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)[..., 2::-1]

    def cpu_seconds(self):
        fields = stat_fields(Path(f"/proc/{self.process.pid}"))
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def all_threads_sleep(self):
        """On a loaded machine, a thread may use no time because it is still waiting for its turn."""
        try:
            return all(
                stat_fields(task)[0] == "S" for task in Path(f"/proc/{self.process.pid}/task").iterdir()
            )
        except OSError:
            return False

    def at_rest(self):
        """The screen, once the window has stopped using the processor. Playback must be paused."""

        def resting():
            before = self.cpu_seconds()
            time.sleep(0.7)
            return self.cpu_seconds() - before < 0.025 and self.all_threads_sleep()

        self.wait_for(resting, "the window to rest")
        return self.screen()

    def quit(self):
        self.keys("ctrl+q")
        assert self.process.wait(PATIENCE) == 0, self.process.returncode


def fill_in_the_form(window):
    """As the tutorial does, for its file."""
    window.click((190, 269))
    window.keys(*"1540", "Return")
    # The height of each row, and the place of its answer in the list that it opens.
    for row, place in ((217, 0), (243, 3), (398, 1), (475, 0), (501, 0)):
        window.click((264, row))
        window.at_rest()
        window.click((264, row + 25 + 20 * place))
        window.at_rest()


@contextmanager
def x_server(folder, size=(1280, 720)):
    """The environment of a private desktop in `folder`, whose file dialog answers from a file."""
    dialog = folder / "zenity"
    dialog.write_text('#!/bin/sh\ncd "$(dirname "$0")" && cat answer && rm answer\n')
    dialog.chmod(0o755)
    screen = ["-screen", "0", f"{size[0]}x{size[1]}x24", "-fbdir", folder, "-nocursor"]
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen]
    with stopped_afterwards(subprocess.Popen(command, stdout=subprocess.PIPE, text=True)) as server:
        environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        yield environment | {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
            "XDG_CONFIG_HOME": str(folder / "config"),
        }


@contextmanager
def open_window(binary, arguments, environment, folder):
    command = [binary, *map(str, arguments)]
    with stopped_afterwards(subprocess.Popen(command, env=environment, cwd=folder)) as process:
        yield Window(process, environment, folder)
