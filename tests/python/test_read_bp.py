"""The sample `.bp` files through `glbeam capture`, on the grids that it chooses."""

import numpy as np
import pytest

SLICE = [(-3, 0, 12), (2, 0, 20)]
VOLUME = [(-1.5, 2, 10), (2, -1, 16)]
TARGETS = {
    "forces_48": SLICE,
    "forces_20_v1": [(-1, 0, 8), (1.5, 0, 14)],
    "uforces_8": SLICE,
    "forces_32_chirp": SLICE,
    "hercules_24": VOLUME,
    "tpw_17": VOLUME,
}


@pytest.mark.parametrize("name", TARGETS)
def test_targets_are_in_place_with_no_options(capture, sample, name):
    image = capture(sample(f"{name}.bp"))
    shallow, deep = TARGETS[name]
    divide = np.searchsorted(image.z, (shallow[2] + deep[2]) / 2)
    values = image.values
    for target, other_half in ((shallow, slice(divide, None)), (deep, slice(divide))):
        image.values = values.copy()
        image.values[:, other_half] = 0
        assert np.all(np.abs(np.subtract(image.peak(), target)) <= (0.1, 0.1, 0.05)), image.peak()


def test_the_notch_is_the_brightest_point_above_the_back_wall(capture, sample):
    image = capture(sample("notch_forces_48.bp"), "--f-number=0.5", "--x=-12:12:241", "--z=16:36:401")
    assert np.all(np.abs(np.subtract(image.peak(), (-2.1, 0, 20.05))) <= (0.11, 0, 0.06)), image.peak()
