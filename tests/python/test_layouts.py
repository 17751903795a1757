"""Receivers that move, lists of traces, a start time for each event, pulse inversion, and the mute."""

import json
import pickle

import described as d
import echoes as e
import glbeam
import numpy as np
import pytest
from described import ELEMENTS, FULL_MATRIX, SINGLY, describe, difference_db, from_arrays, image

COUNT = len(ELEMENTS)
EACH_ELEMENT = {"type": "elements"}
TRACES = {"axes": ["trace", "sample"]}
WINDOWS = np.clip(np.arange(COUNT) - 3, 0, COUNT - 6)[:, None] + [3, 0, 5, 1, 4, 2]
WINDOWS[2, 1] = WINDOWS[7] = -1


def padded_image(events, elements, **settings):
    """Of the full matrix, with zeros for the traces that were not recorded."""
    padded = np.zeros_like(FULL_MATRIX)
    padded[events, elements] = FULL_MATRIX[events, elements]
    return image(from_arrays(padded, SINGLY), **settings)


@pytest.mark.parametrize("dead", [[], [4, 15]])
def test_receivers_that_move_give_the_image_of_the_padded_matrix(tmp_path, dead):
    samples = np.take_along_axis(FULL_MATRIX, WINDOWS[..., None], 1)
    samples[WINDOWS < 0] = 50 * np.sin(np.arange(samples.shape[-1]) * np.pi / 2)
    expected = padded_image(np.nonzero(WINDOWS >= 0)[0], WINDOWS[WINDOWS >= 0], dead_channels=dead)
    path = describe(tmp_path, samples, EACH_ELEMENT, data={"receive_elements": WINDOWS})
    for source in path, from_arrays(samples, SINGLY, receive_elements=WINDOWS):
        assert difference_db(image(source, dead_channels=dead), expected) < -80


def test_memory_follows_the_recorded_traces(cli, tmp_path):
    def planned_bytes(elements):
        heard = np.arange(64)[:, None] * (elements - 8) // 63 + np.arange(8)
        probe = d.LINEAR | {"elements": elements}
        transmit = EACH_ELEMENT | {"elements": heard[:, 4]}
        path = describe(
            tmp_path, np.ones((64, 8, 500)), transmit, data={"receive_elements": heard}, probe=probe
        )
        return json.loads(cli("info", path, "--x=0", "--z=9", "--json").stdout)["plan"]["memory_bytes"]

    assert planned_bytes(1024) == planned_bytes(128)


LISTS = {
    "one-element scan": (np.arange(COUNT), np.arange(COUNT)),
    "a few senders": (np.repeat([2, 9, 13], COUNT), np.tile(np.arange(COUNT), 3)),
    "sparse": np.nonzero(np.random.default_rng(0).random((COUNT, COUNT)) < 0.3),
    "upper half": np.triu_indices(COUNT),
    "lower half": np.tril_indices(COUNT),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_traces_in_any_order(tmp_path, name):
    events, elements = np.random.default_rng(1).permutation(np.array(LISTS[name]).T).T
    samples = FULL_MATRIX[events, elements]
    half = "half" in name
    expected = image(from_arrays(FULL_MATRIX, SINGLY)) if half else padded_image(events, elements)
    listed = {"trace_events": events, "trace_elements": elements}
    path = describe(tmp_path, samples, EACH_ELEMENT, data=TRACES | listed)
    for recording in glbeam.load(path), from_arrays(samples, SINGLY, **listed):
        assert difference_db(image(recording), expected) < -80
        assert any("mirror image" in note for note in recording.notes) == half


def test_a_beamformer_takes_frames_as_from_arrays_was_given_them():
    events, elements = LISTS["sparse"]
    samples = FULL_MATRIX[events, elements]
    recording = from_arrays(samples, SINGLY, trace_events=events, trace_elements=elements)
    beamformer = glbeam.Beamformer(pickle.loads(pickle.dumps(recording)), **d.GRID)
    one = beamformer(recording[0])
    assert np.array_equal(beamformer(samples), one)
    assert difference_db(beamformer(np.stack([samples, 3 * samples])), np.stack([one, 3 * one])) < -80


def test_half_a_matrix_is_not_completed_across_different_start_times(tmp_path):
    events, elements = LISTS["upper half"]
    starts = np.arange(COUNT) * 0.2e-6
    full = e.analytic([e.single(element) for element in ELEMENTS], ELEMENTS, e.clock(starts[:, None])).real
    listed = {"trace_events": events, "trace_elements": elements}
    samples = full[events, elements]
    path = describe(
        tmp_path, samples, EACH_ELEMENT, data=TRACES | listed, timing={"start_time_us": starts * 1e6}
    )
    for source in path, from_arrays(samples, SINGLY, start_time=starts, **listed):
        assert difference_db(image(source), padded_image(events, elements)) < -70


@pytest.mark.parametrize("mixing", [None, 4.7e6])
def test_each_event_may_start_at_its_own_time(tmp_path, mixing):
    angles, starts = [-8, 0, 8], np.array([9.2, 8.1, 10.0]) * 1e-6
    delays = [e.plane(angle)(ELEMENTS) for angle in angles]

    def samples(times):
        traces = e.analytic([e.plane(angle) for angle in angles], ELEMENTS, times)
        return (
            traces * np.exp(-2j * np.pi * mixing * np.atleast_2d(times)[:, None]) if mixing else traces.real
        )

    expected = image(from_arrays(samples(e.clock()), delays, demodulation_frequency=mixing))
    late = samples(e.clock(starts[:, None], 300))
    timing = {"start_time_us": starts * 1e6} | (
        {"demodulation_frequency_mhz": mixing / 1e6} if mixing else {}
    )
    path = describe(
        tmp_path, late, {"type": "plane", "angles_deg": angles, "time_zero": "origin"}, timing=timing
    )
    for source in path, from_arrays(late, delays, start_time=starts, demodulation_frequency=mixing):
        assert difference_db(image(source), expected) < -70


def burst(frequency, target, cycles=3):
    def shape(times):
        return np.exp(-((2 * times * frequency / cycles) ** 2) + 2j * np.pi * frequency * times)

    return e.analytic([e.plane(0)], ELEMENTS, e.clock(), e.TARGETS[[target]], shape=shape)


FLAT = {"type": "plane", "angles_deg": 0}
NO_DELAYS = np.zeros((1, COUNT))
HARMONIC, FUNDAMENTAL = burst(e.FC, 0, 4), burst(e.FC / 2, 1)


def test_pulse_inversion_leaves_the_harmonic(tmp_path):
    firings = np.concatenate([HARMONIC + 30 * FUNDAMENTAL, HARMONIC - 30 * FUNDAMENTAL]).real
    expected = 2 * image(from_arrays(HARMONIC.real, NO_DELAYS))
    path = describe(tmp_path, firings, FLAT, data={"contrast": "a2"})
    for recording in glbeam.load(path), from_arrays(firings, NO_DELAYS, contrast="a2"):
        assert difference_db(image(recording), expected) < -80
        assert recording.notes == []


def test_pulse_inversion_at_the_frequency_that_was_sent_is_warned_of(cli, tmp_path):
    firings = np.concatenate([HARMONIC + 30 * FUNDAMENTAL, HARMONIC - 30 * FUNDAMENTAL]).real
    path = describe(tmp_path, firings, FLAT, data={"contrast": "a2"}, timing={"center_frequency_mhz": 2.5})
    assert "warning: the summed firings have their echoes at 5" in cli("info", path).stderr


@pytest.mark.parametrize("cycles", [2, 3])
@pytest.mark.parametrize("mixing", [None, e.FC])
def test_the_filter_puts_the_fundamental_25_db_down(tmp_path, mixing, cycles):
    def sources(traces):
        samples = traces * np.exp(-2j * np.pi * mixing * e.clock()) if mixing else traces.real
        timing = {"demodulation_frequency_mhz": mixing / 1e6} if mixing else {}
        path = describe(tmp_path, samples, FLAT, timing=timing | {"transmit_frequency_mhz": 2.5})
        yield image(path)
        yield image(from_arrays(samples, NO_DELAYS, demodulation_frequency=mixing, transmit_frequency=2.5e6))
        sent = from_arrays(samples, NO_DELAYS, demodulation_frequency=mixing, center_frequency=2.5e6)
        yield image(sent, center_frequency=e.FC)

    for wanted, unwanted in zip(
        list(sources(HARMONIC)), list(sources(burst(e.FC / 2, 1, cycles))), strict=True
    ):
        assert np.abs(wanted).max() > 0.5 * np.abs(image(from_arrays(HARMONIC.real, NO_DELAYS))).max()
        assert np.abs(unwanted).max() < 10 ** (-25 / 20) * np.abs(wanted).max()


def test_the_mute_removes_the_wave_from_sender_to_receiver():
    angles = np.arange(32) * np.pi / 16
    inwards = -np.stack([np.sin(angles), 0 * angles, np.cos(angles)], 1)
    ring, target = -8e-3 * inwards, np.array([[-2e-3, 0, 1e-3]])
    echo = e.analytic([e.single(element) for element in ring], ring, e.clock(), target).real
    direct = 30 * e.pulse(e.clock() - e.distance(ring[:, None] - ring)[..., None] / e.C, 1).real

    def envelope(samples, **settings):
        recording = from_arrays(samples, np.where(np.eye(32), 0, np.nan), elements=ring, normals=inwards)
        return np.abs(image(recording, x=(-4e-3, 4e-3, 81), z=(-4e-3, 4e-3, 81), **settings))

    clean = envelope(echo)
    assert envelope(direct).max() > clean.max()
    assert envelope(direct, mute_direct_wave=3).max() < 0.03 * clean.max()
    muted = envelope(echo + direct, mute_direct_wave=3)
    assert muted.argmax() == clean.argmax()
    assert muted.max() > 0.7 * clean.max()


def test_stated_normals_are_kept(tmp_path):
    arc = e.arc(COUNT, 1e-3, 10e-3)
    samples = e.analytic([e.plane(0)], arc, e.clock()).real
    points = {"type": "points", "x_mm": arc[:, 0] * 1e3, "z_mm": arc[:, 2] * 1e3}
    transmit = {"type": "delays", "delays_us": [arc[:, 2] / e.C * 1e6]}
    outwards = image(describe(tmp_path, samples, transmit, probe=points))
    forwards = image(describe(tmp_path, samples, transmit, probe=points | {"azimuth_deg": 0}))
    arrays = from_arrays(samples, [arc[:, 2] / e.C], elements=arc, normals=[[0, 0, 2]] * COUNT)
    assert difference_db(image(arrays), forwards) < -80
    assert np.abs(forwards).max() > 1.5 * np.abs(outwards).max()


@pytest.mark.parametrize(
    ("data", "more", "cause"),
    [
        ({"receive_elements": [[0, 0], [1, 2]]}, {}, "element 0 is said to be heard on two channels"),
        ({"receive_elements": [[0, 16], [1, 2]]}, {}, "hear element 16"),
        ({"receive_elements": [[0, 0.5], [1, 2]]}, {}, "receive_elements holds 0.5"),
        ({"receive_elements": [[0, 1, 2]]}, {}, "receive_elements has 1 x 3 values"),
        ({"receive_elements": [0, 1]}, {"probe": {"type": "linear", "pitch_mm": 0.3}}, "elements is missing"),
        ({"receive_elements": [[0, 1], [1, 2]]}, {"code": "hadamard"}, "decoded together"),
        ({"receive_elements": [0, 1]}, {"code": "hadamard", "starts": [0, 1]}, "decoded together"),
        ({"receive_elements": [0, 1]}, {"starts": [0, 1, 2]}, "start_time_us has 3 values; expected 2"),
        ({"channel_map": [1, 1]}, {}, "names stored channel 1 more than once"),
        ({"axes": ["event", "trace", "sample"]}, {}, "both events and channels"),
        ({"axes": ["frame", "trace", "sample"], "trace_events": [0]}, {}, "has 1 values, but the data has 2"),
        (
            {"axes": ["frame", "trace", "sample"], "trace_events": [0, 0], "trace_elements": [3, 3]},
            {},
            "traces 0 and 1 are both event 0 on element 3",
        ),
    ],
)
def test_a_layout_that_cannot_be_is_refused_by_name(refusal, tmp_path, data, more, cause):
    transmit = FLAT | ({"code": more["code"]} if "code" in more else {})
    timing = {"start_time_us": more.get("starts", 0)}
    probe = more.get("probe", d.LINEAR)
    path = describe(tmp_path, np.ones((2, 2, 100)), transmit, data=data, timing=timing, probe=probe)
    assert cause in refusal("info", path)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"receive_elements": [[0, 1]]}, r"receive_elements must have shape \(event, channel\)"),
        ({"receive_elements": np.full((COUNT, COUNT), 0.5)}, "whole numbers"),
        ({"start_time": [0, 1]}, "one for each of 16 events"),
        ({"trace_events": [0]}, "go together"),
        ({"trace_events": [0], "trace_elements": [0]}, r"shape \(trace, sample\)"),
        ({"contrast": "a1s2"}, "3 firings an event"),
        ({"normals": np.zeros((COUNT, 3))}, "no valid direction"),
        ({"weights": np.eye(COUNT), "code": "hadamard"}, "not both"),
    ],
)
def test_arrays_that_cannot_be_are_refused_by_name(more, cause):
    with pytest.raises(glbeam.InputError, match=cause):
        from_arrays(FULL_MATRIX, SINGLY, **more)
