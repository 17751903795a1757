"""Every glbeam command in the manual runs as it is printed, and the tutorial gives what it says."""

import csv
import glob
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import glbeam
import h5py
import numpy as np
import pytest
import scanner
import scipy.io
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_of(page):
    """Less those that only show a syntax, or that build."""
    lines = re.findall(r"^    (?:glbeam|\./run) (.*)", page.read_text().replace("\\\n", ""), re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines if not re.search(r"\[|NAME", line)]
    return [words for words in commands if words and words[0] not in ("ARGS", "test", "windows", "wheel")]


def block_of(page, language, word):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return [block for block in blocks if word in block][-1]


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    subprocess.run([sys.executable, ROOT / "examples/practice_recording.py"], cwd=folder, check=True)
    (folder / "scan.toml").write_text(block_of("tutorial.md", "toml", "scan.npz"))
    return folder


@pytest.fixture(scope="module")
def users_files(cli, practice, tmp_path_factory):
    """Small ones under each name that the manual uses for the reader's own."""
    folder = shutil.copytree(practice, tmp_path_factory.mktemp("manual") / "files")
    for name in ("scan.uff", "recording.uff"):
        cli("simulate", "--demo=flow", "--frames=0:1", "-o", folder / name)
    cli("simulate", "--demo=uforces", "--transmits=4", "--frames=0:1", "-o", folder / "scan.bp")

    # A bubble that sinks, in noise.
    elements, times = (np.arange(32) - 15.5) * 0.3e-3, np.arange(192)[:, None, None] / 20e6
    depths = 3e-3 + 1e-5 * np.arange(200)
    lag = times - (depths + np.hypot(elements[:, None], depths)) / 1540
    rf = np.exp(-((lag * 5e6) ** 2)) * np.cos(2 * np.pi * 5e6 * lag)
    rf += np.random.default_rng(0).normal(0, 0.01, rf.shape)
    param = {"fs": 20e6, "fc": 5e6, "c": 1540, "pitch": 0.3e-3, "PRF": 1000, "TXdelay": np.zeros(32)}
    scipy.io.savemat(folder / "scan.mat", {"RF": np.float32(rf), "param": param})

    frames = np.float32(rf[..., :3].T)
    with h5py.File(folder / "scan.h5", "w") as file:
        file["data/rf"] = frames[None]
    for name in ("run_1.bin", "run_2.bin"):
        frames.tofile(folder / name)
    described = block_of("description.md", "toml", "scan.h5")
    (folder / "filled.toml").write_text(described)
    raw = 'type = "float32"\nshape = [-1, 3, 32, 192]'
    (folder / "setup.toml").write_text(described.replace('array = "/data/rf"', raw))
    (folder / "scan-settings.toml").write_text("version = 1\nf_number = 2\n")
    (folder / "wedge.toml").write_text(block_of("media.md", "toml", "medium.layer"))
    for language in ("meta", "glsl"):
        (folder / f"sharpen.{language}").write_text(block_of("stages.md", language, "sharpen"))
    shutil.copytree(ROOT / "assets/stages", folder / "assets/stages")
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name)
def test_a_pages_commands_run(page, cli, binary, users_files, server_name, tmp_path):
    folder = shutil.copytree(users_files, tmp_path / "files")
    for words in commands_of(page):
        if words[0] == "serve":
            with scanner.start_server(binary, "--headless") as server:
                server.terminate()
        elif words == ["scan.npz"]:
            # Without a display there is no form; test_window.py fills that in.
            assert "description" in cli(*words, cwd=folder, status=2).stderr
        elif ">" in words:
            assert '"?"' in cli(*words[:-2], cwd=folder, status=2).stdout
            shutil.copy(folder / "filled.toml", folder / words[-1])
        else:
            expanded = [name for word in words for name in sorted(glob.glob(word, root_dir=folder)) or [word]]
            cli(*expanded, cwd=folder)
            for output in (words[at + 1] for at, word in enumerate(words) if word == "-o"):
                assert (folder / output).stat().st_size > 0


def test_links_and_pictures_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)


def test_the_tutorials_wires_and_cyst_are_where_it_says(cli, practice, tmp_path):
    cli("capture", practice / "scan.toml", "--targets", tmp_path / "wires.csv", "--target-count=5")
    with (tmp_path / "wires.csv").open() as file:
        wires = sorted((float(row["z_mm"]), float(row["x_mm"])) for row in csv.DictReader(file))
    np.testing.assert_allclose(wires, [(z, -4) for z in range(10, 31, 5)], atol=0.06)
    recording = glbeam.load(practice / "scan.toml")
    cyst, tissue = (((4e-3, 0, z), 2e-3) for z in (20e-3, 27e-3))
    assert glbeam.Beamformer(recording).contrast(recording, cyst, tissue).gcnr > 0.9


def test_the_template_works_from_any_folder(cli, practice, tmp_path):
    text = cli("info", "scan.npz", cwd=practice, status=2).stdout
    for value in ("20", "6", "1540", "5", "0.3", "-9, -6, -3, 0, 3, 6, 9", '"first-firing"'):
        start = text.index("[timing]")
        text = text[:start] + text[start:].replace('"?"', value, 1)
    (tmp_path / "elsewhere.toml").write_text(text)
    cli("capture", tmp_path / "elsewhere.toml", "-o", tmp_path / "image.png")
    assert Image.open(tmp_path / "image.png").convert("L").getextrema()[1] == 255
