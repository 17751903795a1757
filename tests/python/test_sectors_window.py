"""Sectors in the real window, under Xvfb."""

import shlex

import numpy as np
import pytest
from desktop import open_window, x_server
from scanner import as_int16, forces_echoes
from test_window import SIDEBAR_WIDTH, image_of

SOURCE = ["--demo=diverging", "--frames=0:1", "--transmits=1"]
REGION_FOLD = (57, 268)
SECTOR_BOX = (140, 292)
IN_TISSUE = (820, 400)


@pytest.fixture
def window(binary, tmp_path):
    with (
        x_server(tmp_path) as environment,
        open_window(binary, [*SOURCE, "--z=2:62:201"], environment, tmp_path) as opened,
    ):
        yield opened


def grey_widths(screen):
    """Of the rows of the image, from the top down."""
    beside = screen[:, SIDEBAR_WIDTH:-80]
    widths = ((beside[..., 0] == beside[..., 1]) & (beside[..., 1] == beside[..., 2])).sum(1)
    return widths[widths > 10]


def export_matches_its_command(cli, window, folder, name):
    command = shlex.split(window.copied("ctrl+c", "capture"))
    window.choose_file("ctrl+e", folder / name)
    window.wait_for((folder / name).exists, "the export")
    cli(*command[1:-1], folder / f"again-{name}")
    return (folder / name).read_bytes() == (folder / f"again-{name}").read_bytes()


def test_a_cropped_box_becomes_a_sector_that_is_zoomed_and_exported(cli, window, tmp_path):
    window.copied("ctrl+c", "--crop-to-sector=true")
    widths = grey_widths(window.at_rest())
    assert widths[5] < 0.2 * widths.max()
    assert export_matches_its_command(cli, window, tmp_path, "box.png")
    assert export_matches_its_command(cli, window, tmp_path, "box.npy")
    assert np.load(tmp_path / "box.npy").shape == (1, 201, 1, 253)

    window.click(REGION_FOLD)
    window.at_rest()
    window.click(SECTOR_BOX)
    assert "--z=" not in window.copied("ctrl+c", "--sector=true")
    widths = grey_widths(window.at_rest())
    assert max(widths[5], widths[-1]) < 0.3 * widths.max()

    window.click(IN_TISSUE, button=4, times=4)
    window.copied("ctrl+c", "--sector=true", "--zoom")
    assert (image_of(window.at_rest()) > 100).sum() > 10000
    assert export_matches_its_command(cli, window, tmp_path, "sector.png")
    assert export_matches_its_command(cli, window, tmp_path, "sector.mat")


def test_a_scanner_s_frames_are_shown_on_a_sector_only_when_asked(binary, client, tmp_path):
    with x_server(tmp_path) as environment, open_window(binary, ["serve"], environment, tmp_path) as window:
        window.wait_for(lambda: client.reserve_parameter_blocks(1), "the server")
        client.kaiser()
        client.ok(client.push_simple_parameters(client.parameters()))
        client.ok(client.push(as_int16(forces_echoes())))
        client.ok(client.last_frames(np.zeros((65, 33), np.complex64)))
        widths = grey_widths(window.at_rest())
        assert widths[5] > 0.95 * widths.max()

        (tmp_path / "sector.toml").write_text('version = 1\nazimuth = "-30:30:61"\n')
        window.choose_file("ctrl+l", tmp_path / "sector.toml")
        screen = window.at_rest()
        widths = grey_widths(screen)
        assert widths[5] < 0.3 * widths.max()
        assert (image_of(screen) > 200).sum() > 50
