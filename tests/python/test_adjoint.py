"""The adjoint, by the dot-product test and against PyMUST's matrix."""

import echoes
import glbeam
import must_scenes
import numpy as np
import pymust
import pytest
from scipy.sparse.linalg import lsqr
from test_points import BOX, coarse_axes, error_db, plane_waves

DEMOS = """hercules forces plane-wave uhercules uforces readi chirp photoacoustic tpw vls focused
synthetic-aperture convex phased diverging matrix immersion fat flow"""


def noise(shape, dtype, seed):
    values = np.random.default_rng(seed).normal(size=(*shape, 2)) @ [1, 1j]
    return values.astype(np.complex64) if np.dtype(dtype).kind == "c" else values.real.astype(np.float32)


def mismatch(recording, beamformer):
    """Over the size that a dot product of such noise usually has."""
    frame, image = noise(recording.shape[1:], recording.dtype, 0), noise(beamformer.shape, complex, 1)
    back = beamformer.adjoint(image)
    assert (back.shape, back.dtype) == (frame.shape, frame.dtype)
    terms = image.conj().astype(complex) * beamformer(frame)
    difference = terms.sum() - np.vdot(back.astype(complex), frame)
    return abs(difference if np.iscomplexobj(frame) else difference.real) / np.linalg.norm(terms)


@pytest.mark.parametrize("name", DEMOS.split())
def test_the_dot_product_test(name):
    recording = glbeam.demo(name)
    for interpolation in ("nearest", "linear", "cubic"):
        beamformer = glbeam.Beamformer(recording, **coarse_axes(recording), interpolation=interpolation)
        assert mismatch(recording, beamformer) < 1e-4, interpolation


@pytest.mark.parametrize("window", ["uniform", "hamming", "tukey"])
def test_the_dot_product_test_with_each_window(window):
    recording = plane_waves(waves=[echoes.plane(0)])
    assert mismatch(recording, glbeam.Beamformer(recording, **BOX, window=window, f_number=1.5)) < 1e-4


def test_it_is_the_transpose_of_pymusts_matrix():
    rf, param, _ = must_scenes.simulate("linear")
    param = param.copy()
    param.fnumber = 0
    iq = pymust.rf2iq(rf, param)
    x, z = np.meshgrid(np.linspace(-4.01e-3, 4e-3, 13), np.linspace(9.03e-3, 16e-3, 17))
    matrix = pymust.dasmtx(1j * np.array(iq.shape), x, z, param.TXdelay, param, "linear")
    elements = echoes.line(param.Nelements, param.pitch)
    recording = glbeam.from_arrays(
        iq.T[None],
        elements=elements,
        delays=param.TXdelay,
        sampling_frequency=param.fs,
        center_frequency=param.fc,
        demodulation_frequency=param.fc,
        sound_speed=param.c,
    )
    beamformer = glbeam.Beamformer(recording, x=x[0], z=z[:, 0], f_number=0)
    image = noise(x.shape, complex, 0)
    theirs = (matrix.conj().T @ image.ravel("F")).reshape(iq.shape, order="F")
    assert error_db(beamformer.adjoint(image[:, None])[0].T, theirs) < -55


def test_it_repeats_bit_for_bit_and_takes_a_series():
    recording = plane_waves()
    beamformer = glbeam.Beamformer(recording, **BOX)
    images = noise((2, *beamformer.shape), complex, 0)
    frames = beamformer.adjoint(images)
    assert frames[1].any()
    assert np.array_equal(frames[1], glbeam.Beamformer(recording, **BOX).adjoint(images[1]))


def test_scipy_solves_with_the_operator():
    recording = plane_waves()
    beamformer = glbeam.Beamformer(recording, x=(-3e-3, 3e-3, 5), z=(7e-3, 16e-3, 8))
    operator = beamformer.operator()
    assert operator.shape == (40, recording[0].size)
    assert np.array_equal(operator @ recording[0].ravel(), beamformer(recording[0]).ravel())
    image = noise((40,), complex, 0)
    assert error_db(lsqr(operator.H, operator.H @ image, atol=1e-7, btol=1e-7, iter_lim=40)[0], image) < -60


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"beamformer": "cf"}, "the cf beamformer"),
        ({"algorithm": "auto"}, "other than direct"),
        ({"sound_speed": "auto"}, "automatic sound speed"),
        ({"per_transmit": True}, "per_transmit"),
        ({"mode": "power"}, "Doppler"),
    ],
)
def test_what_is_not_linear_is_refused(keywords, cause):
    beamformer = glbeam.Beamformer(plane_waves(), **BOX, **keywords)
    for use in (beamformer.operator, lambda: beamformer.adjoint(np.ones(beamformer.shape))):
        with pytest.raises(glbeam.InputError, match=cause):
            use()


def test_a_bad_image_is_refused():
    beamformer = glbeam.Beamformer(plane_waves(), **BOX)
    with pytest.raises(glbeam.InputError, match="NaN"):
        beamformer.adjoint(np.full(beamformer.shape, np.nan))
    with pytest.raises(glbeam.InputError, match=r"shape \(46, 1, 21\)"):
        beamformer.adjoint(np.ones((46, 21)))
