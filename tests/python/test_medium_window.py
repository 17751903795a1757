"""A medium in the window: its surfaces dragged and found, and its map shown."""

import tomllib

import numpy as np
import pytest
from desktop import open_window, x_server
from test_window import differs, image_of, option, showing

# At 1280 x 720.
FIND_SURFACE, SHOW_MAP, ESTIMATE_DELAYS = (53, 584), (18, 411), (160, 428)
SURFACE_MIDDLE, SURFACE_END = (823, 127), (1067, 140)
PIXELS_A_MM = 19.2


def open_panel(window):
    """Folds Display and Beamforming, for room, and unfolds Medium."""
    for heading in (389, 63, 323):
        window.click((100, heading))


def layers_of(command):
    return tomllib.loads("medium = " + option(command, "--medium"))["medium"]["layer"]


def test_a_surface_is_tilted_shifted_and_found_again(binary, tmp_path):
    options = ["--demo=immersion", "--frames=0:1", "--transmits=8"]
    with x_server(tmp_path) as environment, open_window(binary, options, environment, tmp_path) as window:
        right = showing(window, "immersion").copy()
        window.drag(SURFACE_END, np.add(SURFACE_END, (0, PIXELS_A_MM)))
        assert differs(window.at_rest(), right)
        water, steel = layers_of(window.copied("ctrl+c", "--medium"))
        assert water["bottom_mm"] == pytest.approx(12, abs=0.01)
        assert water["tilt_deg"] == steel["back_wall_tilt_deg"] == pytest.approx(7.4, abs=0.3)

        window.drag(SURFACE_MIDDLE, np.add(SURFACE_MIDDLE, (0, 2 * PIXELS_A_MM)))
        window.at_rest()
        assert layers_of(window.copied("ctrl+c", "--medium"))[0]["bottom_mm"] == pytest.approx(14, abs=0.1)

        open_panel(window)
        window.at_rest()
        window.click(FIND_SURFACE)
        window.at_rest()
        water, steel = layers_of(window.copied("ctrl+c", "--medium"))
        window.quit()
    assert (water["bottom_mm"], water["tilt_deg"], steel["back_wall_mm"]) == pytest.approx(
        (12, 3, 36), abs=0.15
    )


def test_a_map_is_laid_over_the_image(binary, tmp_path):
    (tmp_path / "map.toml").write_text("[medium.map]\nsound_speed_m_per_s = [1450, 1600]\nz_mm = [0, 30]")
    options = ["--demo=fat", "--frames=0:1", "--transmits=2", "--medium=map.toml"]
    with x_server(tmp_path) as environment, open_window(binary, options, environment, tmp_path) as window:
        showing(window, "fat")
        open_panel(window)
        plain = window.at_rest().astype(int)
        window.click(SHOW_MAP)
        tinted = window.at_rest().astype(int)
        window.quit()
    warmth = [(screen[:, 700:900, 0] - screen[:, 700:900, 2]).mean(axis=1) for screen in (plain, tinted)]
    assert not warmth[0][[80, 600]].any()
    assert warmth[1][80] < -30 < 30 < warmth[1][600]


def test_delays_are_estimated_by_a_click(binary, tmp_path):
    options = ["--demo=fat", "--frames=0:1", "--transmits=8", "--medium=none", "--x=-2:2:41", "--z=12:20:81"]
    with x_server(tmp_path) as environment, open_window(binary, options, environment, tmp_path) as window:
        blurred = showing(window, "fat").copy()
        open_panel(window)
        window.at_rest()
        window.click(ESTIMATE_DELAYS)
        assert (image_of(showing(window, "--element-delays")) != image_of(blurred)).any()
        window.quit()
