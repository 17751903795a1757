"""What a command meets on Windows and not on Linux."""

import json
import os
import re
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
from desktop import wait_for
from under_wine import PATIENCE, difference_db, on_drive, only

SMALL = ["--x=-4:4:17", "--z=8:20:49"]
DEMO = ["--demo=plane-wave", "--transmits=1"]
ODD = "Prüfung 超音波 🦇 & 100%"


def imports_and_exports(file):
    command = ["x86_64-w64-mingw32-objdump", "-p", file]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = text.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    return set(re.findall(r"DLL Name: (\S+)\.dll", text.lower(), re.I)), re.findall(r"\] (\w+)", names)


def test_the_program_needs_only_windows_and_asks_for_the_fast_gpu(unpacked):
    imports, exports = imports_and_exports(unpacked / "bin/glbeam.exe")
    windows = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "opengl32", "shell32", "user32"}
    assert "kernel32" in imports
    assert imports <= windows
    assert exports == ["AmdPowerXpressRequestHighPerformance", "NvOptimusEnablement"]


@pytest.mark.parametrize(("name", "prefix"), [("ogl_beamformer_lib", "beamformer_"), ("glbeam", "glbeam_")])
def test_a_library_shows_only_its_functions(unpacked, name, prefix):
    imports, exports = imports_and_exports(unpacked / f"bin/{name}.dll")
    assert imports == {"advapi32", "kernel32", "msvcrt"}
    header = re.sub(r"/\*.*?\*/", "", (unpacked / f"include/{name}.h").read_text(), flags=re.S)
    assert set(exports) == set(re.findall(rf"\b({prefix}\w+)\(", header))


def test_the_installer_gives_what_the_zip_has_and_takes_it_away(build, desktop, unpacked, tmp_path):
    def files(folder):
        return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}

    target = tmp_path / "Zoë"
    installer = only((build / "windows").glob("glbeam-*-win64.exe"))
    subprocess.run(["wine", installer, "/S", f"/D={on_drive(target)}"], check=True, timeout=PATIENCE)
    assert {file.name for file in files(target) ^ files(unpacked)} == {"Uninstall.exe"}
    assert {"hdf5", "glfw3", "c-blosc", "libimgui-dev"} <= set(
        os.listdir(target / "share/doc/glbeam/notices")
    )
    assert (target / "share/glbeam/matlab/+glbeam/Beamformer.m").is_file()
    subprocess.run(
        ["wine", target / "bin/glbeam.exe", "capture", *DEMO, "-o", "a.png"], cwd=tmp_path, check=True
    )
    subprocess.run(["wine", target / "Uninstall.exe", "/S"], check=True, timeout=PATIENCE)
    wait_for(lambda: not files(target), "the files to go")


@pytest.mark.parametrize("extension", ["bp", "uff"])
def test_names_outside_ascii_and_wildcards(cli, on_linux, tmp_path, extension):
    folder = tmp_path / ODD
    folder.mkdir()
    files = [folder / f"{ODD} {number}.{extension}" for number in range(2)]
    for number, file in enumerate(files):
        cli("simulate", "--demo=forces", f"--frames={number}:{number + 1}", "-o", on_drive(file))
    expected = on_linux(*files, *SMALL)
    cli("capture", *map(on_drive, files), *SMALL, f"--output={ODD}.npy", cwd=folder)
    assert difference_db(np.load(folder / f"{ODD}.npy"), expected) < -55
    cli("capture", f"*.{extension}", *SMALL, f"--output={ODD}.npy", cwd=folder)
    assert difference_db(np.load(folder / f"{ODD}.npy"), expected) < -55
    assert ODD in cli("info", on_drive(folder / "missing.mat"), status=2).stderr


def test_a_network_path(cli, on_linux, tmp_path):
    share = os.path.join(os.environ["WINEPREFIX"], "dosdevices/unc/scanner")
    shutil.rmtree(share, ignore_errors=True)
    os.makedirs(share)
    os.symlink(tmp_path, f"{share}/data")
    cli("simulate", *DEMO, "--frames=0:1", "-o", r"\\scanner\data\a.uff")
    cli("capture", r"\\scanner\data\a.uff", *SMALL, r"--output=\\scanner\data\a.npy")
    assert difference_db(np.load(tmp_path / "a.npy"), on_linux(tmp_path / "a.uff", *SMALL)) < -55


@pytest.mark.parametrize("container", ["npy", "hdf5"])
def test_a_frame_beyond_four_gigabytes(cli, tmp_path, container):
    shape = (20_000, 128, 1024)
    frame = np.random.default_rng(1).integers(-1000, 1000, shape[1:], np.int16)
    file = tmp_path / f"large.{container}"
    if container == "npy":
        np.lib.format.open_memmap(file, "w+", np.int16, shape)[-1] = frame
    else:
        with h5py.File(file, "w") as opened:
            opened.create_dataset("rf", shape, np.int16)[-1] = frame
    assert file.stat().st_size > 2**32
    (tmp_path / "large.toml").write_text(
        f'version = 1\n[data]\nfile = "{file.name}"\naxes = ["frame", "channel", "sample"]\n'
        + ('array = "rf"\n' if container == "hdf5" else "")
        + "[timing]\nsampling_frequency_mhz = 20\ncenter_frequency_mhz = 5\nsound_speed_m_per_s = 1540\n"
        'start_time_us = 0\n[probe]\ntype = "linear"\npitch_mm = 0.3\nelements = 128\n'
        '[transmit]\ntype = "plane"\nangles_deg = [0]\n'
    )
    cli("capture", tmp_path / "large.toml", "--frames=19999:20000", *SMALL, "-o", tmp_path / "last.npy")


def test_line_ends_are_as_on_linux(binary):
    output = subprocess.run([binary, "info", *DEMO], capture_output=True, check=True).stdout

    assert b"\n" in output
    assert b"\r" not in output


def test_info_and_bench(cli):
    assert json.loads(cli("info", *DEMO, "--json").stdout)["settings"]["x"]["count"] > 1
    assert "llvmpipe" in cli("info").stdout
    (live,) = json.loads(cli("bench", "live", "--json").stdout)["workloads"]
    assert live["error_db"] < -55


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_unfinished_files_go_on_ctrl_c_or_with_the_next_run(binary, cli, tmp_path, ending):
    slow = ["--demo=plane-wave", "--x=-10:10:1000", "--z=5:30:1000"]
    command = [binary, "capture", *slow, "-o", "a.npy", "-o", "a.uff"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: any(file.stat().st_size > 0 for file in tmp_path.iterdir()), "the UFF file")
        process.send_signal(ending)
        said = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode != 0
    if ending == signal.SIGINT:
        assert b"interrupted" in said
        assert os.listdir(tmp_path) == []
    else:
        assert len(os.listdir(tmp_path)) == 2
        cli("capture", *DEMO, *SMALL, "-o", "b.png", "--frames=0:1", cwd=tmp_path)
        assert os.listdir(tmp_path) == ["b.png"]
