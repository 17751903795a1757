"""Here `binary` and `cli` are the program of the Windows ZIP, under wine. tests/windows/run sets that up."""

import os
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from desktop import x_server
from under_wine import Python, difference_db, only


@pytest.fixture(scope="session")
def desktop(tmp_path_factory, _private_desktop):
    """The folder of the one X server: wine keeps the first that it finds."""
    assert "WINEPREFIX" in os.environ, "use ./run windows test"
    folder = tmp_path_factory.mktemp("desktop")
    with x_server(folder) as environment, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", environment["DISPLAY"])
        patch.delenv("PYTHONPATH")
        subprocess.run(["wineserver", "--kill"], check=False)
        subprocess.run(["wineserver", "--persistent"], check=True)
        # wine's own processes would keep the first test's pipes open.
        subprocess.run(["wine", "wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        yield folder
        subprocess.run(["wineserver", "--kill"], check=True)


@pytest.fixture(scope="session")
def unpacked(build, tmp_path_factory):
    """The ZIP's folder."""
    folder = tmp_path_factory.mktemp("zip") / "Zoë's 超音波"
    shutil.unpack_archive(only((build / "windows").glob("glbeam-*.zip")), folder)
    return only(folder.iterdir())


@pytest.fixture(scope="session")
def binary(desktop, unpacked):
    script = desktop / "glbeam"
    script.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(unpacked / "bin/glbeam.exe"))} "$@"\n')
    script.chmod(0o755)
    return script


@pytest.fixture(scope="session")
def on_linux(build, tmp_path_factory):
    """on_linux(*source_and_options) gives the images of Linux's program."""

    def run(*arguments, **options):
        output = tmp_path_factory.mktemp("linux") / "image.npy"
        command = [build / "glbeam", "capture", *arguments, "-o", output]
        subprocess.run(command, capture_output=True, check=True, **options)
        return np.load(output)

    return run


@pytest.fixture(scope="session")
def cli(cli, on_linux, record_testsuite_property):
    """Every capture into one .npy file must also equal Linux's."""

    def run(*arguments, status=0, **options):
        result = cli(*arguments, status=status, **options)
        words = list(map(str, arguments))
        if status == 0 and words[0] == "capture" and words.count("-o") == 1:
            at = words.index("-o")
            if words[at + 1].endswith(".npy"):
                expected = on_linux(*words[1:at], *words[at + 2 :], **options)
                difference = difference_db(np.load(words[at + 1]), expected)
                record_testsuite_property("difference_db", difference)
                assert difference < -55
        return result

    return run


@pytest.fixture(scope="session")
def python(build, desktop, tmp_path_factory):
    """A Python for Windows, into which pip has put the wheel."""
    packages = tmp_path_factory.mktemp("packages")
    wheel = only((build / "wheels").glob("glbeam-*-cp311-win_amd64.whl"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", packages]
    for_windows = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
    subprocess.run([*pip, *for_windows, wheel, "cffi", "scipy"], check=True)
    return Python(build / "wheel/python-windows-3.11/python.exe", packages)
