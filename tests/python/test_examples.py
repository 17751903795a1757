"""The scripts in examples/, and those in the manual's page for researchers."""

import re
import subprocess
import sys

import pytest
from PIL import Image
from pyuff_ustb import Uff


@pytest.fixture
def run(root, tmp_path):
    """run(name, *pictures) gives the number that ends each line which that example prints."""

    def script(name, *pictures):
        command = [sys.executable, root / "examples" / name]
        result = subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, text=True, timeout=300
        )
        for picture in pictures:
            assert Image.open(tmp_path / picture).convert("L").getextrema()[1] > 240
        return [float(re.findall(r"-?\d+\.\d+", line)[-1]) for line in result.stdout.splitlines()]

    return script


def test_the_cardiac_figure_is_a_sector(run, tmp_path):
    (width,) = run("cardiac_sector.py", "sector.png")
    assert 0.5 < width < 4
    assert Uff(str(tmp_path / "sector.uff")).read("beamformed_data").scan.azimuth_axis.size == 241


def test_a_beamformer_of_ones_own_narrows_a_wire(run):
    plain, filtered = run("own_beamformer.py", "delay_and_sum.png", "wiener.png")
    assert filtered < 0.9 * plain


def test_least_squares_parts_two_wires(run):
    plain, fitted = run("least_squares.py", "delay_and_sum.png", "least_squares.png")
    assert fitted < plain - 3


def test_the_functional_series_follows_its_stimulus(run):
    below, above = run("functional_series.py", "activation.png")
    assert (below, above) == pytest.approx((0, 56), abs=10)


def test_localization_tracks_the_demos_bubbles(run):
    tracked, speed = run("localization.py", "power.png", "density.png", "speed.png")
    assert tracked > 80
    assert speed == pytest.approx(50, rel=0.03)


@pytest.mark.parametrize(("page", "count"), [("research.md", 5), ("media.md", 1), ("flow.md", 2)])
def test_the_manuals_examples_run(root, tmp_path, page, count):
    examples = re.findall(r"```python\n(.*?)```", (root / "docs" / page).read_text(), re.DOTALL)
    assert len(examples) >= count
    subprocess.run([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, check=True, timeout=300)
