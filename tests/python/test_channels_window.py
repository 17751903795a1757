"""The delayed channels under the pointer, and an adaptive beamformer on live frames."""

import numpy as np
from desktop import open_window, x_server
from scanner import TARGET, as_int16, forces_echoes
from test_stages_window import exported, live_window, peak_of
from test_window import showing

DEMO = ["--demo=plane-wave", "--frames=0:1", "--x=-8:8:81", "--z=8:24:161"]

# At 1280 x 720, with the panel open.
DELAYED_BOX = (383, 463)
WIRE = (823, 296)
SHEET = np.s_[515:625, 480:770, 2]


def bend_of_the_echo(binary, folder, *options):
    """How many rows the brightest ridge of the delayed channels spans."""
    folder.mkdir()
    with (
        x_server(folder) as environment,
        open_window(binary, [*DEMO, *options], environment, folder) as window,
    ):
        showing(window, "plane-wave")
        window.keys("c")
        window.at_rest()
        window.click(DELAYED_BOX)
        assert window.at_rest()[SHEET].max() < 100
        window.xdotool("mousemove", *WIRE)
        sheet = window.at_rest()[SHEET].astype(int)
        window.quit()
    assert sheet.max() > 200
    return np.ptp(np.percentile(sheet.argmax(axis=0), [10, 90]))


def test_a_wire_lies_level_only_at_the_right_sound_speed(binary, tmp_path):
    assert bend_of_the_echo(binary, tmp_path / "right") < 4
    assert bend_of_the_echo(binary, tmp_path / "wrong", "--sound-speed=1400", "--time-offset=-2.42") > 6


def test_live_frames_are_viewed_by_minimum_variance_and_the_client_keeps_its_sum(binary, client, tmp_path):
    (tmp_path / "mv.toml").write_text('beamformer = "mv"')
    with live_window(binary, client, tmp_path) as window:
        client.beamform(client.parameters(), as_int16(forces_echoes(2 * TARGET / 3)))
        window.at_rest()
        window.choose_file("ctrl+l", tmp_path / "mv.toml")
        window.at_rest()
        own = client.beamform(client.parameters(), as_int16(forces_echoes(TARGET)))
        window.at_rest()
        sharp = exported(window, tmp_path / "live.npy")
        window.quit()
    assert peak_of(sharp) == TARGET
    bright = [(abs(image) > abs(image).max() / 4).sum() for image in (sharp, own)]
    assert bright[0] < bright[1] / 2
