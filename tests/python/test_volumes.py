"""The clipping box, shading and the opacity curve."""

import glbeam
import numpy as np
import pytest

AXIS = (-4e-3, 4e-3, 41)
FACE_ON = {"camera_azimuth": 0, "camera_elevation": 0, "white_level": 0, "dynamic_range": 40, "width": 200}


@pytest.fixture(scope="module")
def beamformer():
    return glbeam.Beamformer(glbeam.demo("hercules", transmits=2), x=AXIS, y=AXIS, z=(8e-3, 16e-3, 41))


def ball(beamformer, centre, radius=1.2):
    """In mm; it is 1 within that, and falls by 40 dB in the next 0.8."""
    distance = np.linalg.norm(beamformer.positions() * 1e3 - centre, axis=-1)
    return 10 ** (-np.clip(distance - radius, 0, 4) * 2.5)


def grey(beamformer, image, **display):
    """What the image adds to the picture of an empty box."""
    shown, empty = (
        beamformer.draw(each, **FACE_ON | display).pixels[..., 1].astype(int) for each in (image, 0 * image)
    )
    return shown - empty


@pytest.mark.parametrize("view", ["mip", "volume"])
@pytest.mark.parametrize(("axis", "middle"), [("x", 0), ("y", 0), ("z", 12e-3)])
def test_the_clipping_box_leaves_what_is_within_it(beamformer, view, axis, middle):
    shift = np.eye(3)["xyz".index(axis)] * 2.4
    low, high = (ball(beamformer, np.add((0, 0, 12), sign * shift), 0.6) for sign in (-1, 1))
    shown = {"view": view, "camera_azimuth": 50, "camera_elevation": 20}
    for side, kept in (("max", low), ("min", high)):
        alone = grey(beamformer, kept, **shown)
        assert np.abs(grey(beamformer, low + high, **shown) - alone).max() > 100
        clipped = grey(beamformer, low + high, **shown, **{f"clip_{axis}_{side}": middle})
        assert np.abs(clipped - alone).mean() < 0.1


def test_the_opacity_curve_clears_a_haze_and_keeps_a_ball(beamformer):
    image = np.maximum(ball(beamformer, (0, 0, 12)), 0.1)
    hazy = grey(beamformer, image, view="volume")
    clear = grey(beamformer, image, view="volume", opacity_curve=[0, 0, 0, 0, 1, 1])
    assert hazy[100, 60] > 50
    assert clear[100, 60] == 0
    assert clear[100, 100] > hazy[100, 100] + 30


def test_shading_lights_a_ball_from_the_upper_left(beamformer):
    image = ball(beamformer, (0, 0, 12), 2.4)
    lit = grey(beamformer, image, view="volume", opacity=1, shading=1)
    plain = grey(beamformer, image, view="volume", opacity=1)
    assert lit[80, 85] > plain[80, 85]
    assert lit[80, 85] > 1.5 * lit[120, 115] > 0


@pytest.mark.parametrize(
    ("display", "message"),
    [
        ({"opacity_curve": [1]}, "2 to 64 numbers"),
        ({"opacity_curve": [0, 2]}, "from 0 to 1"),
        ({"clip_z_max": 5e-3}, "clip_z_min and clip_z_max leave nothing"),
    ],
)
def test_settings_that_show_nothing_are_refused(beamformer, display, message):
    with pytest.raises(glbeam.InputError, match=message):
        beamformer.draw(ball(beamformer, (0, 0, 12)), view="volume", **display)
