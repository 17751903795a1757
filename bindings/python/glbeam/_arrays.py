"""Recordings that are described by arrays."""

from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, real_array
from ._native import InputError
from ._recording import Recording, TraceOrder, as_frames, bytes_of, opened
from ._settings import to_text

Tables = dict[str, NDArray[np.float64]]

_FIRINGS = {"none": 1, "a1s2": 3, "a2": 2}


def _array_source(frames: NDArray[Any], *description: Any) -> _native.Source:
    kind, is_complex = frames.real.dtype.name, np.iscomplexobj(frames)
    return _native.array_source(bytes_of(frames), kind, is_complex, frames.shape[1:], *description)


def _indices(name: str, values: ArrayLike) -> NDArray[np.intp]:
    array = as_array(name, values)
    if array.dtype.kind not in "iuf" or not np.all((np.abs(array) < 2**24) & (array == np.round(array))):
        raise InputError(f"{name} must be whole numbers that count from 0")
    return array.astype(np.intp)


def _firing_order(samples: NDArray[Any], contrast: str) -> TraceOrder:
    _, firings, channels, _ = as_frames(samples).shape
    if firings % _FIRINGS[contrast] != 0:
        raise InputError(f"{contrast} takes {_FIRINGS[contrast]} firings an event, but there are {firings}")
    traces = np.arange(firings * channels).reshape(-1, _FIRINGS[contrast], channels)
    return TraceOrder(samples.shape[-3:], traces.transpose(0, 2, 1))


def _reciprocal_senders(tables: Tables) -> list[int]:
    """The element of each event, if each fires alone and all alike."""
    delays = tables["delays"]
    fires = ~np.isnan(delays)
    if "weights" in tables or np.any(fires.sum(axis=1) != 1):
        return []
    alike = np.ptp(delays[fires]) == 0 and np.ptp(tables["start_time"]) == 0
    return [int(element) for element in fires.argmax(axis=1)] if alike else []


def _list_order(
    samples: NDArray[Any], events: NDArray[np.intp], elements: NDArray[np.intp], tables: Tables, coded: bool
) -> tuple[TraceOrder, list[str]]:
    """Leaves in `tables` the events that have traces, with the elements that heard them."""
    if (
        samples.ndim not in (2, 3)
        or samples.size == 0
        or not events.shape == elements.shape == samples.shape[-2:-1]
    ):
        raise InputError(
            "samples must have shape (trace, sample) or (frame, trace, sample), and trace_events and "
            f"trace_elements shape (trace,), not {samples.shape}, {events.shape} and {elements.shape}"
        )
    count = len(tables["delays"])
    if events.min() < 0 or events.max() >= count:
        raise InputError(f"trace_events must be rows of delays, from 0 to {count - 1}")
    _check_shapes(tables, count, None)
    used = np.unique(events)
    for name in tables.keys() & {"delays", "weights"}:
        tables[name] = tables[name][used]
    if tables["start_time"].size > 1:
        tables["start_time"] = np.ascontiguousarray(tables["start_time"][:, used])
    senders = [] if coded else _reciprocal_senders(tables)
    traces, heard, notes = _native.arrange_traces(events.tolist(), elements.tolist(), senders)
    tables["receive_elements"] = np.array(heard, np.float64)
    return TraceOrder(samples.shape[-2:], np.array(traces, np.intp)[..., None]), notes


def _check_shapes(tables: Tables, events: int, channels: int | None) -> None:
    moving = channels is None or "receive_elements" in tables
    element, count = ("element", len(tables["elements"])) if moving else ("channel", channels)
    expected = {
        "elements": (f"({element}, 3)", (count, 3)),
        "normals": (f"({element}, 3)", (count, 3)),
        "delays": (f"(event, {element})", (events, count)),
        "weights": (f"(event, {element})", (events, count)),
        "receive_elements": ("(event, channel)", (events, channels)),
    }
    for name, (axes, shape) in expected.items():
        if name in tables and tables[name].shape != shape:
            raise InputError(f"{name} must have shape {axes} = {shape}, not {tables[name].shape}")
    if tables["start_time"].shape not in ((1, 1), (1, events)):
        raise InputError(f"start_time must be one time, or one for each of {events} events")
    for name in sorted(tables.keys() - {"delays"}):
        if not np.isfinite(tables[name]).all():
            raise InputError(f"{name} must all be finite")


def from_arrays(
    samples: ArrayLike,
    *,
    elements: ArrayLike,
    delays: ArrayLike,
    sampling_frequency: float,
    center_frequency: float,
    sound_speed: float,
    start_time: ArrayLike = 0.0,
    demodulation_frequency: float | None = None,
    bandwidth: float | None = None,
    frame_rate: float | None = None,
    code: Literal["none", "hadamard"] = "none",
    weights: ArrayLike | None = None,
    normals: ArrayLike | None = None,
    transmit_frequency: float | None = None,
    contrast: Literal["none", "a1s2", "a2"] = "none",
    receive_elements: ArrayLike | None = None,
    trace_events: ArrayLike | None = None,
    trace_elements: ArrayLike | None = None,
) -> Recording:
    """Describes a probe of point elements. Element k is channel k, unless the last arguments say otherwise.

    samples: shape (event, channel, sample), or several such frames; real RF or complex IQ.
    elements: shape (element, 3); x is lateral, y elevation and z depth.
    delays: shape (event, element); when the centre of the pulse leaves each element, and NaN where it is off.
    center_frequency: of the echoes that are to be imaged.
    start_time: when the first sample was taken, on the clock of the delays; one, or one for each event.
    demodulation_frequency: required for IQ, which was multiplied by exp(-2j pi f t) on that clock.
    bandwidth: of the echoes at -6 dB, in Hz.
    code: "hadamard" if the events fired Hadamard combinations of the transmits that `delays` lists.
    weights: shaped like `delays`; how strongly each element is driven. A code in them is decoded.
    normals: shaped like `elements`; the way that each faces. By default they follow the positions.
    transmit_frequency: for harmonic imaging, so that the filter rejects it.
    contrast: firings along the event axis are summed in pairs ("a2"), or one less the next two ("a1s2").
    receive_elements: shape (event, channel); the element that each channel heard, or -1 for none.
    trace_events, trace_elements: for samples of shape (trace, sample); each one's event and element.
    """
    if code not in ("none", "hadamard"):
        raise InputError(f"code must be 'none' or 'hadamard', not {code!r}")
    if contrast not in _FIRINGS:
        raise InputError(f"contrast must be 'none', 'a1s2' or 'a2', not {contrast!r}")
    if code != "none" and weights is not None:
        raise InputError("give code or weights, not both: a code in the weights is found and decoded")
    heard = None if receive_elements is None else _indices("receive_elements", receive_elements)
    given = {"elements": elements, "normals": normals, "delays": delays, "weights": weights}
    given |= {"start_time": start_time, "receive_elements": heard}
    tables = {
        name: np.atleast_2d(real_array(name, value)) for name, value in given.items() if value is not None
    }

    array = as_array("samples", samples)
    order: TraceOrder | None = None
    notes: list[str] = []
    if trace_events is not None or trace_elements is not None:
        if trace_events is None or trace_elements is None or heard is not None or contrast != "none":
            raise InputError(
                "trace_events and trace_elements go together, and with neither receive_elements nor contrast"
            )
        listed = _indices("trace_events", trace_events), _indices("trace_elements", trace_elements)
        order, notes = _list_order(array, *listed, tables, code != "none")
    elif contrast != "none":
        order = _firing_order(array, contrast)
    frames = as_frames(array if order is None else order.arrange(array))
    _check_shapes(tables, *frames.shape[1:3])

    if np.iscomplexobj(frames) != (demodulation_frequency is not None):
        raise InputError(
            "give demodulation_frequency for complex samples (0 for analytic RF), and only for them"
        )
    _native.check_settings(to_text({"sound_speed": sound_speed, "center_frequency": center_frequency}))
    numbers = {
        "sampling_frequency": sampling_frequency,
        "center_frequency": center_frequency,
        "transmit_frequency": transmit_frequency,
        "sound_speed": sound_speed,
        "demodulation_frequency": demodulation_frequency or 0.0,
        "bandwidth": bandwidth,
        "frame_rate": frame_rate,
    }
    return opened(partial(_array_source, frames, tables, numbers, contrast, code == "hadamard", notes), order)
