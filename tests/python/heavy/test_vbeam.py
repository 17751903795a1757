"""PyMUST's channel data as UFF, beamformed by glbeam and by vbeam at equal settings."""

import must_scenes as scenes
import numpy as np
import pymust
import pytest
import pyuff_ustb as uff
from test_read_uff import point
from vbeam.apodization import NoApodization
from vbeam.beamformers import get_das_beamformer
from vbeam.data_importers import import_pyuff
from vbeam.fastmath import backend_manager
from vbeam.scan import linear_scan


def uff_wave(name, param, elements):
    """The scene's wave, and the time at which each element would fire if it passed the origin at 0."""
    if name == "linear":
        source = uff.Point(distance=np.inf, azimuth=np.radians(8), elevation=0.0)
        return source, uff.Wavefront.plane, elements[:, 0] * np.sin(source.azimuth) / param.c
    if name == "convex":
        position = np.array([0, 0, -param.radius])
    else:
        # The point that sees the ends of the probe 45 degrees to either side of a tilt of 10.
        left, right = np.tan(np.radians([-35, 55]))
        depth = np.ptp(elements[:, 0]) / (right - left)
        position = np.array([elements[0, 0] - left * depth, 0, -depth])
    times = (np.linalg.norm(elements - position, axis=1) - np.linalg.norm(position)) / param.c
    return point(*position), uff.Wavefront.spherical, times


@pytest.mark.parametrize("name", scenes.SCENES)
def test_the_image_is_vbeams(cli, tmp_path, name):
    rf, param, targets = scenes.simulate(name)
    x, z, angles, _ = (np.ravel(row) for row in param.getElementPositions())
    elements = np.stack([x, 0 * x, z - param.radius * (1 - np.cos(angles[0])) if name == "convex" else z], 1)
    source, wavefront, times = uff_wave(name, param, elements)
    delays = times - param.TXdelay.ravel()
    assert np.ptp(delays) < 1e-9
    # Both interpolate the same IQ samples. The wave's delay goes into the start time.
    clock = delays.mean() + np.arange(len(rf)) / param.fs
    iq = pymust.rf2iq(rf, param) * np.exp(-2j * np.pi * param.fc * clock[0])
    geometry = np.vstack([elements.T, angles, 0 * x, 0 * x + param.width, 0 * x + param.height])
    data = uff.ChannelData(
        data=np.complex64(iq[:, :, None]),
        sequence=[uff.Wave(source=source, wavefront=wavefront, delay=0.0, sound_speed=param.c)],
        probe=uff.Probe(geometry=geometry),
        pulse=uff.Pulse(center_frequency=float(param.fc)),
        sampling_frequency=float(param.fs),
        modulation_frequency=float(param.fc),
        initial_time=float(clock[0]),
        sound_speed=param.c,
    )
    data.write(tmp_path / "scene.uff", "channel_data", ignore_missing_compulsory_fields=True)

    target = np.subtract(targets[0], [0, 1e3 * (z[0] - elements[0, 2])])
    x, z = scenes.patch(target, 1e3 * param.c / param.fc)
    plain = ["--f-number=0", "--transmit-apodization=false", "--filter=none", "--decimation=1"]
    cli("capture", tmp_path / "scene.uff", *scenes.flags(x, z), *plain, "-o", tmp_path / "image.npy")

    backend_manager.active_backend = "jax"
    setup = import_pyuff(data, linear_scan(x * 1e-3, z * 1e-3))
    setup.apodization = NoApodization()
    beamformer = get_das_beamformer(
        setup, compensate_for_apodization_overlap=False, log_compress=False, scan_convert=False
    )
    error = scenes.error_db(np.load(tmp_path / "image.npy")[0, :, 0], np.asarray(beamformer(**setup.data)).T)
    print(f"{name}: {error:.1f} dB from vbeam")
    assert error < -40
