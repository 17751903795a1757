"""With no options, the image shows the targets that were insonified and recorded, where they are."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from echoes import C, line, matrix

FREQUENCY, RATE = 3e6, 12e6
COARSE = line(40, 0.5e-3)
FINE = line(48, 0.25e-3)


def arc(count, span, radius):
    """Round the origin in the x-z plane, and open towards +z."""
    angles = np.radians((np.arange(count) - (count - 1) / 2) * span / count)
    return radius * 1e-3 * np.stack([np.sin(angles), 0 * angles, -np.cos(angles)], 1)


def bowl(count, half_angle, radius):
    k = np.arange(count)
    cosine = 1 - (1 - np.cos(np.radians(half_angle))) * (k + 0.5) / count
    sine = np.sqrt(1 - cosine**2)
    return radius * 1e-3 * np.stack([sine * np.cos(2.39996 * k), sine * np.sin(2.39996 * k), -cosine], 1)


def turned(points, angle):
    """About y."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return points @ np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])


def panels(panel, distance, angles):
    return np.concatenate([turned(panel - [0, 0, distance * 1e-3], angle) for angle in angles])


def level(points):
    return points[:, [0, 2, 1]]


def jittered(points):
    random = np.random.default_rng(0)
    return random.permutation(points) + random.uniform(-3e-5, 3e-5, points.shape)


def steered(elements, *angles):
    return np.outer(np.sin(np.radians(angles)), elements[:, 0]) / C


def from_sources(elements, *sources):
    return np.linalg.norm(elements - np.array(sources)[:, None] * 1e-3, axis=2) / C


def only(delays, active):
    return np.where(active, delays, np.nan)


@dataclass
class Scene:
    elements: np.ndarray
    targets: list
    reach: float  # The longest way in mm that sound has come when the recording ends.
    axes: str = "xz"
    delays: np.ndarray | None = None  # None for a flash of light.
    start: float = 0
    bounds: dict = field(
        default_factory=dict
    )  # What the region must not pass, so that it is not mostly empty.

    def write(self, folder):
        """Each echo is the sum of the wavelets of all elements that fire."""
        times = np.arange(self.start * 1e-3 / C, self.reach * 1e-3 / C, 1 / RATE)
        flash = self.delays is None
        delays = np.zeros((1, 1)) if flash else self.delays - np.nanmin(self.delays, 1, keepdims=True)
        traces = np.zeros((len(delays), len(self.elements), len(times)), np.float32)
        for way in from_sources(self.elements, *self.targets):
            for trace, arrivals in zip(traces, delays + (0 if flash else way), strict=True):
                fine = np.arange(np.nanmin(arrivals) - 2e-6, np.nanmax(arrivals) + 2e-6, 1e-8)
                cycles = (fine - arrivals[np.isfinite(arrivals), None]) * FREQUENCY
                wave = (np.cos(2 * np.pi * cycles) * np.exp(-(cycles**2))).sum(0)
                trace += np.interp(times - way[:, None], fine, wave, 0, 0)
        np.save(folder / "rf.npy", traces)
        x, y, z = (self.elements.T * 1e3).tolist()
        transmit = 'type = "none"' if flash else f'type = "delays"\ndelays_us = {(delays * 1e6).tolist()}'
        (folder / "scene.toml").write_text(
            'version = 1\n[data]\nfile = "rf.npy"\naxes = ["event", "channel", "sample"]\n'
            f"[timing]\nsampling_frequency_mhz = {RATE / 1e6}\ncenter_frequency_mhz = {FREQUENCY / 1e6}\n"
            f"start_time_us = {times[0] * 1e6}\nsound_speed_m_per_s = {C}\n"
            f'[probe]\ntype = "points"\nx_mm = {x}\ny_mm = {y}\nz_mm = {z}\n[transmit]\n{transmit}\n'
        )
        return folder / "scene.toml"


INSIDE = [(0, 0, 0), (-6, 0, 4), (5, 0, -6)]
LEVEL = [(0, 0, 0), (-6, 4, 0), (5, -6, 0), (0, 11, 0)]
RING = arc(96, 360, 15)
OPPOSITE = panels(COARSE, 12, [0, 180])
FOCI = [25 * np.array([np.sin(angle), 0, np.cos(angle)]) for angle in np.radians(np.arange(-22, 23, 2))]
SECTORS = (np.arange(96) - np.arange(0, 96, 12)[:, None]) % 96 < 16

SCENES = {
    "diverging": Scene(
        COARSE,
        [(0, 0, 20), (16, 0, 25), (-18, 0, 30), (22, 0, 20)],
        88,
        delays=from_sources(COARSE, (0, 0, -10)),
    ),
    "diverging_wide": Scene(FINE, [(0, 0, 20), (30, 0, 25)], 82, delays=from_sources(FINE, (0, 0, -3))),
    "steered_planes": Scene(
        COARSE,
        [(0, 0, 15), (15, 0, 30), (-16, 0, 35)],
        85,
        delays=steered(COARSE, -15, 0, 15),
        bounds={"x": 22},
    ),
    "steered_one_way": Scene(COARSE, [(8, 0, 15), (24, 0, 30)], 90, delays=steered(COARSE, 30)),
    "steered_late_start": Scene(
        FINE, [(0, 0, 35), (-22, 0, 25)], 90, delays=steered(FINE, -40, 0, 40), start=64
    ),
    "steered_foci": Scene(
        COARSE,
        [(0, 0, 25), (12, 0, 33), (-11, 0, 30)],
        85,
        delays=-from_sources(COARSE, *FOCI),
        bounds={"x": 17},
    ),
    "beyond_one_focus": Scene(
        COARSE, [(0, 0, 30), (14, 0, 35)], 90, delays=-from_sources(COARSE, (0, 0, 12))
    ),
    "unsteered": Scene(COARSE, [(0, 0, 15), (8, 0, 30)], 85, delays=steered(COARSE, 0), bounds={"x": 9.76}),
    "calibrated_row": Scene(jittered(COARSE), [(0, 0, 15), (13, 0, 25)], 35, bounds={"x": 22}),
    "concave_arc": Scene(arc(96, 125, 30), INSIDE, 54),
    "concave_arc_long_recording": Scene(arc(96, 125, 15), INSIDE, 150, bounds={"x": 15, "z": 15}),
    "shallow_arc": Scene(arc(64, 40, 40), INSIDE, 55, bounds={"x": 14}),
    "sideways_arc": Scene(level(turned(arc(96, 150, 20), 90)), LEVEL, 45, "xy"),
    "level_ring": Scene(level(RING), LEVEL, 60, "xy", bounds={"x": 15, "y": 15}),
    "calibrated_level_ring": Scene(jittered(level(RING)), LEVEL, 60, "xy", bounds={"x": 15, "y": 15}),
    "level_ring_late_start": Scene(level(RING), LEVEL[1:], 60, "xy", start=15, bounds={"x": 15}),
    "upright_ring": Scene(RING[:, [1, 0, 2]], [(0, 0, 0), (0, -6, 4)], 40, "yz"),
    "level_ellipse": Scene(level(RING * [1.5, 1, 1]), [*LEVEL, (17, 0, 0)], 60, "xy", bounds={"y": 15}),
    "level_ring_planes": Scene(
        level(RING), LEVEL, 65, "xy", only(-RING[8::12] @ RING.T / 15e-3 / C, SECTORS), bounds={"x": 15}
    ),
    "opposite_rows": Scene(OPPOSITE, INSIDE, 60, bounds={"x": 9.76, "z": 12}),
    "opposite_rows_in_turn": Scene(
        OPPOSITE, INSIDE, 55, delays=only(0, np.repeat(np.eye(2), 40, 1)), bounds={"x": 9.76, "z": 12}
    ),
    "angled_rows": Scene(panels(COARSE, 20, [-35, 35]), INSIDE, 40),
    "hemisphere": Scene(bowl(96, 90, 5), [(0, 0, 0), (1.5, -1, -1.5)], 20, "xyz", bounds={"z": 5}),
    "opposite_tiles": Scene(
        panels(matrix(10, 10, 0.5e-3), 5, [0, 180]), [(0, 0, 0), (1, -1, 2)], 20, "xyz", bounds={"z": 5}
    ),
}


def assert_shown(magnitudes, points, targets):
    """Each target is a peak at its place, within 20 dB of the brightest and above all that is no target."""
    distances = np.linalg.norm(points[..., None, :] - np.array(targets), axis=-1)
    clutter = magnitudes[distances.min(-1) > 4].max()
    for target, distance in zip(targets, np.moveaxis(distances, -1, 0), strict=True):
        near = distance < 1.5
        assert near.any(), f"{target} is outside the region"
        assert distance[near][magnitudes[near].argmax()] < 0.4, target
        assert magnitudes[near].max() > max(0.1 * magnitudes.max(), clutter), target


@pytest.mark.parametrize("name", SCENES)
def test_the_default_image_shows_every_target(capture, tmp_path, name):
    scene = SCENES[name]
    image = capture(scene.write(tmp_path))
    assert "".join(axis for axis in "xyz" if len(getattr(image, axis)) > 1) == scene.axes
    z, y, x = np.meshgrid(image.z, image.y, image.x, indexing="ij")
    assert_shown(np.abs(image.values[0]), np.stack([x, y, z], -1), scene.targets)
    for axis, bound in scene.bounds.items():
        assert np.abs(getattr(image, axis)).max() < bound


def test_sources_inside_a_concave_arc_are_as_narrow_as_its_opening_allows(capture, tmp_path):
    path = SCENES["concave_arc"].write(tmp_path)
    for x, _, z in INSIDE:
        profile = np.abs(capture(path, f"--x={x - 1}:{x + 1}:201", f"--z={z}:{z}:1").values).ravel()
        assert np.count_nonzero(profile > profile.max() / 2) * 0.01 < 0.4
