"""Transmit weights that are a code, and those that are not."""

import json

import echoes as e
import glbeam
import numpy as np
import pytest
import scipy.fft
import scipy.linalg
from described import ELEMENTS, FULL_MATRIX, SINGLY, describe, difference_db, from_arrays, image

COUNT = len(ELEMENTS)
RANDOM = np.random.default_rng(2)
HADAMARD = scipy.linalg.hadamard(COUNT).astype(float)
FLAT = {"type": "plane", "angles_deg": 0}

CODES = {
    "Hadamard": (HADAMARD, "hadamard"),
    "shuffled elements": (
        0.7 * HADAMARD[:, RANDOM.permutation(COUNT)] * RANDOM.choice([-1, 1], COUNT),
        "hadamard",
    ),
    "tapered": (HADAMARD * np.hamming(COUNT), "hadamard"),
    "shuffled events": (HADAMARD[RANDOM.permutation(COUNT)], "matrix"),
    "cosines": (scipy.fft.dct(np.eye(COUNT), norm="ortho", axis=0), "matrix"),
    "more events than elements": (RANDOM.normal(size=(25, COUNT)), "matrix"),
    "sizes alone": (RANDOM.random((25, COUNT)), "matrix"),
    "on and off": ((1 + HADAMARD) / 2, "matrix"),
}


def fired(weights, traces=FULL_MATRIX):
    return np.einsum("ek,kcs->ecs", weights, traces)


@pytest.mark.parametrize("name", CODES)
def test_a_code_gives_the_image_of_single_elements(cli, tmp_path, name):
    weights, transform = CODES[name]
    expected = image(from_arrays(FULL_MATRIX, SINGLY))
    path = describe(tmp_path, fired(weights), FLAT | {"apodization": weights})
    assert json.loads(cli("info", path, "--json").stdout)["acquisition"]["code"] == transform
    for recording in glbeam.load(path), from_arrays(fired(weights), 0 * weights, weights=weights):
        assert recording.notes == []
        assert difference_db(image(recording), expected) < -80


def test_a_stated_hadamard_code_with_its_signs_is_the_same(tmp_path):
    path = describe(tmp_path, fired(HADAMARD), FLAT | {"apodization": HADAMARD, "code": "hadamard"})
    assert difference_db(image(path), image(from_arrays(FULL_MATRIX, SINGLY))) < -80


def test_each_set_of_events_with_one_set_of_delays_is_decoded_by_itself():
    delays = [e.plane(angle)(ELEMENTS) for angle in (-9, 6)]
    singly = np.concatenate([np.where(np.eye(COUNT), row, np.nan) for row in delays])
    waves = [
        lambda points, k=k: e.single(ELEMENTS[k % COUNT])(points) + singly[k, k % COUNT] for k in range(32)
    ]
    traces = e.analytic(waves, ELEMENTS, e.clock()).real
    order = RANDOM.permutation(2 * COUNT)
    samples = fired(scipy.linalg.block_diag(HADAMARD, HADAMARD), traces)[order]
    coded = from_arrays(samples, np.repeat(delays, COUNT, 0)[order], weights=np.tile(HADAMARD, (2, 1))[order])
    assert difference_db(image(coded), image(from_arrays(traces, singly))) < -80


def test_coded_subapertures_are_decoded_to_their_waves():
    parts = np.repeat(np.eye(4), 4, axis=1)
    weights = scipy.linalg.hadamard(4) @ parts
    plain = from_arrays(fired(parts), np.where(parts, 0, np.nan))
    assert difference_db(image(from_arrays(fired(weights), 0 * weights, weights=weights)), image(plain)) < -80


def test_too_few_events_give_the_least_squares_image_and_a_note():
    weights = RANDOM.normal(size=(10, COUNT))
    recording = from_arrays(fired(weights), 0 * weights, weights=weights)
    expected = image(from_arrays(fired(np.linalg.pinv(weights) @ weights), SINGLY))
    assert difference_db(image(recording), expected) < -80
    assert recording.notes == ["the transmit code has 10 events for 16 sources, so decoding leaves crosstalk"]
    with pytest.raises(glbeam.InputError, match="decode must be matrix"):
        image(recording, decode="none")
    with pytest.raises(glbeam.InputError, match="cannot be hadamard"):
        image(recording, decode="hadamard")


@pytest.mark.parametrize("nudge", [0, 1e-5])
def test_an_ill_conditioned_code_is_refused_by_name(refusal, tmp_path, nudge):
    weights = HADAMARD.copy()
    weights[5] = weights[4] + nudge * weights[5]
    assert "ill-conditioned" in refusal(
        "info", describe(tmp_path, fired(weights), FLAT | {"apodization": weights})
    )


def walking(width, window=np.ones):
    return np.array(
        [np.roll(np.pad(window(width), (0, COUNT - width)), k) for k in range(0, COUNT - width + 1, 2)]
    )


@pytest.mark.parametrize(
    "weights",
    [
        walking(8),
        walking(8, np.hamming),
        np.diag(np.hamming(COUNT)),
        np.outer([1, 0.5, 0.5], np.hamming(COUNT)),
    ],
    ids=["walking", "walking and tapered", "tapered single elements", "repeats"],
)
def test_apertures_that_each_make_a_wave_are_no_code(weights):
    recording = from_arrays(fired(weights), 0 * weights, weights=weights)
    assert glbeam.Beamformer(recording).settings["decode"] == "none"
    assert np.array_equal(image(recording), image(from_arrays(fired(weights), np.where(weights, 0, np.nan))))


def test_an_inverted_wave_adds_in_phase_but_for_its_harmonic():
    weights = np.outer([1, -1], np.ones(COUNT))
    one = e.analytic([e.plane(0)], ELEMENTS, e.clock()).real
    for sent, samples in (None, [one[0], -one[0]]), (e.FC / 2, [one[0], one[0]]):
        both = from_arrays(samples, 0 * weights, weights=weights, transmit_frequency=sent)
        expected = 2 * image(from_arrays(one, 0 * weights[:1], transmit_frequency=sent))
        assert difference_db(image(both), expected) < -80


def test_signs_that_cannot_be_decoded_get_a_note():
    delays = [e.plane(angle)(ELEMENTS) for angle in range(COUNT)]
    (note,) = from_arrays(FULL_MATRIX, delays, weights=HADAMARD).notes
    assert "opposite signs" in note
