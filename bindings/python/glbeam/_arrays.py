"""Recordings that are described by arrays."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, check_choice, number, real_array
from ._description import FIRINGS, Arrays, Table, checked_table
from ._messages import warn
from ._native import InputError
from ._origins import AXES
from ._recording import Recording, TraceOrder, as_frames, opened
from ._settings import to_text
from ._trace_orders import firing_order, indices, list_order, listed_traces

_LOWEST_FREQUENCY = 1e3


def _frequency(name: str, value: Any) -> float:
    hertz = number(name, value)
    if 0 < abs(hertz) < _LOWEST_FREQUENCY:
        raise InputError(f"{name}={hertz:g} is under 1 kHz, in SI units; for MHz, did you mean {hertz:g}e6?")
    return hertz


def _chirp(chirp: ArrayLike) -> Table:
    values = real_array("chirp", chirp)
    if values.shape != (3,):
        raise InputError(f"chirp must be (duration, start frequency, end frequency), not {chirp!r}")
    duration, start, end = values
    ends = {"chirp_start": _frequency("chirp's start", start), "chirp_end": _frequency("chirp's end", end)}
    return {"chirp_duration": duration, **ends}


def _relative_bandwidth(bandwidth: float, center_frequency: float | None) -> float:
    if center_frequency is None:
        raise InputError("bandwidth needs center_frequency")
    fraction = min(max(bandwidth / center_frequency, 1e-3), 1.999)
    if fraction != bandwidth / center_frequency:
        warn([f"bandwidth should be in Hz, and under twice center_frequency, not {bandwidth:g}"])
    return fraction


def _times(name: str, values: ArrayLike) -> NDArray[np.float64]:
    times = np.squeeze(real_array(name, values))
    if times.ndim > 1 or times.size == 0 or not np.isfinite(times).all():
        raise InputError(f"{name} must be one finite time, or one for each event")
    return times


def _rows(
    name: str, values: ArrayLike, axes: str, shape: tuple[int | None, int | None]
) -> NDArray[np.float64]:
    """None in `shape` stands for any length."""
    table = np.atleast_2d(real_array(name, values))
    expected = tuple(
        found if wanted is None else wanted for wanted, found in zip(shape, table.shape, strict=False)
    )
    if table.shape != expected:
        raise InputError(f"{name} must have shape {axes} = {expected}, not {table.shape}")
    if name != "delays" and not np.isfinite(table).all():
        raise InputError(f"{name} must all be finite")
    return table


def _points(elements: ArrayLike, normals: ArrayLike | None, count: int | None) -> Table:
    axes = "(element, 3)" if count is None else "(channel, 3)"
    x, y, z = _rows("elements", elements, axes, (count, 3)).T
    probe = {"type": "points", "x": x, "y": y, "z": z}
    if normals is None:
        return probe
    facing = _rows("normals", normals, axes, (len(x), 3))
    for element in np.flatnonzero(~facing.any(axis=1)):
        raise InputError(f"the normal of element {element} is no valid direction")
    x, y, z = facing.T
    return probe | {"azimuth": np.arctan2(x, z), "elevation": np.arctan2(y, np.hypot(x, z))}


def _delays(
    delays: ArrayLike, weights: ArrayLike | None, code: str, shape: tuple[int | None, int | None]
) -> Table:
    if code != "none" and weights is not None:
        raise InputError("give code or weights, not both: a code in the weights is found and decoded")
    times = _rows("delays", delays, "(event, element)", shape)
    transmit: Table = {"type": "delays", "delays": times}
    if weights is not None:
        transmit["apodization"] = _rows("weights", weights, "(event, element)", (len(times), times.shape[1]))
        for event in np.flatnonzero(~transmit["apodization"].any(axis=1)):
            raise InputError(f"weights are all 0 in event {event}")
    return transmit if code == "none" else transmit | {"code": code}


def _check_event_times(timing: Table, events: int) -> None:
    for name in ("start_time", "pulse_delay"):
        if timing[name].shape not in ((), (events,)):
            raise InputError(f"{name} must be one time, or one for each of {events} events")


def _keep_listed_events(timing: Table, transmit: Table, events: NDArray[np.intp]) -> None:
    """`trace_events` counts rows of `delays`, but a description has rows only for events with traces."""
    count = len(transmit["delays"])
    if events.min() < 0 or events.max() >= count:
        raise InputError(f"trace_events must be rows of delays, from 0 to {count - 1}")
    _check_event_times(timing, count)
    for table in timing, transmit:
        for name in table.keys() & {"delays", "apodization", "start_time", "pulse_delay"}:
            if table[name].ndim > 0:
                table[name] = table[name][np.unique(events)]


def from_arrays(
    samples: ArrayLike,
    *,
    sampling_frequency: float,
    sound_speed: float,
    center_frequency: float | None = None,
    elements: ArrayLike | None = None,
    normals: ArrayLike | None = None,
    probe: Mapping[str, Any] | None = None,
    delays: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    code: Literal["none", "hadamard"] = "none",
    transmit: Mapping[str, Any] | None = None,
    start_time: ArrayLike = 0.0,
    pulse_delay: ArrayLike = 0.0,
    demodulation_frequency: float | None = None,
    quadrature_pairs: bool = False,
    transmit_frequency: float | None = None,
    bandwidth: float | None = None,
    chirp: tuple[float, float, float] | None = None,
    frame_rate: float | None = None,
    contrast: Literal["none", "a1s2", "a2"] = "none",
    receive_elements: ArrayLike | None = None,
    trace_events: ArrayLike | None = None,
    trace_elements: ArrayLike | None = None,
) -> Recording:
    """Describes samples by `elements` or `probe`, and by `delays` or `transmit`, all in SI units.

    Element k is channel k, unless the last arguments say otherwise.

    samples: shape (event, channel, sample), or several such frames; real RF or complex IQ.
    center_frequency: of the echoes that are to be imaged. If left out, it is estimated, and a note says so.
    elements: shape (element, 3); x is lateral, y elevation and z depth.
    normals: shaped like `elements`; the way that each faces. By default they follow the positions.
    probe: a description's [probe] without the units in its keys, such as {"type": "linear", "pitch": 3e-4}.
    delays: shape (event, element); when the centre of the pulse leaves each element, and NaN where it is off.
    weights: shaped like `delays`; how strongly each element is driven. A code in them is decoded.
    code: "hadamard" if the events fired Hadamard combinations of the transmits that `delays` lists.
    transmit: likewise its [transmit], such as {"type": "plane", "angles": radians, "time_zero": "origin"}.
    start_time: when the first sample was taken, on the clock of the transmits; one, or one for each event.
    pulse_delay: how much later than its firing the pulse peaks, plus twice the lens delay; likewise.
    demodulation_frequency: required for IQ, which was multiplied by exp(-2j pi f t) on that clock.
    quadrature_pairs: real samples come in pairs, a quarter of a period of `demodulation_frequency` apart.
    transmit_frequency: for harmonic imaging, so that the filter rejects it.
    bandwidth: of the echoes at -6 dB, in Hz.
    chirp: (duration, start frequency, end frequency) of a linear chirp. Times refer to its middle.
    frame_rate: of whole frames, for Doppler.
    contrast: firings along the event axis are summed in pairs ("a2"), or one less the next two ("a1s2").
    receive_elements: shape (event, channel); the element that each channel heard, or -1 for none.
    trace_events, trace_elements: for samples of shape (trace, sample); each one's event and element.
    """
    check_choice("code", code, ["none", "hadamard"])
    check_choice("contrast", contrast, list(FIRINGS))
    check_choice("quadrature_pairs", quadrature_pairs, [False, True])
    if (elements is None) == (probe is None) or (probe is not None and normals is not None):
        raise InputError("give either elements, with any normals, or probe")
    if (delays is None) == (transmit is None) or (delays is None and (weights is not None or code != "none")):
        raise InputError("give either delays, with any weights or code, or transmit")
    listed = trace_events is not None or trace_elements is not None
    if listed and (
        trace_events is None or trace_elements is None or receive_elements is not None or contrast != "none"
    ):
        raise InputError(
            "trace_events and trace_elements go together, and with neither receive_elements nor contrast"
        )
    array = as_array("samples", samples)
    if quadrature_pairs and (np.iscomplexobj(array) or demodulation_frequency is None):
        raise InputError("quadrature_pairs is for real samples, and needs demodulation_frequency")
    if not quadrature_pairs and np.iscomplexobj(array) != (demodulation_frequency is not None):
        raise InputError(
            "give demodulation_frequency for complex samples (0 for analytic RF), and only for them"
        )

    _native.check_settings(to_text({"sound_speed": sound_speed, "center_frequency": center_frequency}))
    stated = {
        "center": center_frequency,
        "transmit": transmit_frequency,
        "demodulation": demodulation_frequency,
    }
    timing: Table = {"sampling_frequency": _frequency("sampling_frequency", sampling_frequency)}
    for kind, value in stated.items():
        if value is not None:
            timing[f"{kind}_frequency"] = _frequency(f"{kind}_frequency", value)
    frequencies = list(timing.values())
    timing["sound_speed"] = number("sound_speed", sound_speed)
    timing["start_time"] = _times("start_time", start_time)
    timing["pulse_delay"] = _times("pulse_delay", pulse_delay)
    if quadrature_pairs:
        timing["quadrature_pairs"] = True
    if bandwidth is not None:
        frequencies.append(number("bandwidth", bandwidth))
        timing["bandwidth"] = _relative_bandwidth(frequencies[-1], timing.get("center_frequency"))
    if chirp is not None:
        timing |= _chirp(chirp)
    # Files often hold 0 or NaN for a rate that is unknown.
    if frame_rate is not None and np.all(real_array("frame_rate", frame_rate) > 0):
        timing["frame_rate"] = number("frame_rate", frame_rate)

    order: TraceOrder | None = None if contrast == "none" else firing_order(array, contrast)
    frames = None if listed else as_frames(array if order is None else order.arrange(array))
    events, channels = (None, None) if frames is None else frames.shape[1:3]
    tables: dict[str, Table] = {"data": {"axes": AXES, "contrast": contrast}, "timing": timing}
    if receive_elements is not None:
        heard = indices("receive_elements", receive_elements)
        tables["data"]["receive_elements"] = _rows(
            "receive_elements", heard, "(event, channel)", (events, channels)
        )
    count = channels if receive_elements is None else None
    if elements is not None:
        tables["probe"] = _points(elements, normals, count)
        count = len(tables["probe"]["x"])
    elif probe is not None:
        tables["probe"] = checked_table("probe", probe)
    if delays is not None:
        tables["transmit"] = _delays(delays, weights, code, (events, count))
    elif transmit is not None:
        tables["transmit"] = checked_table("transmit", transmit)

    notes: list[str] = []
    if trace_events is not None and trace_elements is not None:
        traces = listed_traces(array, trace_events, trace_elements)
        if delays is not None:
            _keep_listed_events(timing, tables["transmit"], traces[0])
        order, notes = list_order(array, *traces, tables)
        frames = as_frames(order.arrange(array))
    assert frames is not None
    _check_event_times(timing, frames.shape[1])
    return opened(Arrays(frames, tables, frequencies, notes), order)
