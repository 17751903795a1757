"""Samples that `from_arrays` takes in another shape than (event, channel, sample)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array
from ._description import FIRINGS, Table
from ._native import InputError
from ._recording import TraceOrder, as_frames


def indices(name: str, values: ArrayLike) -> NDArray[np.intp]:
    """Numbers of events or elements, which may come as floats."""
    array = as_array(name, values)
    if array.dtype.kind not in "iuf" or not np.all((np.abs(array) < 2**24) & (array == np.round(array))):
        raise InputError(f"{name} must be whole numbers that count from 0")
    return array.astype(np.intp)


def firing_order(samples: NDArray[Any], contrast: str) -> TraceOrder:
    """For the firings of a contrast sequence along the event axis."""
    _, firings, channels, _ = as_frames(samples).shape
    if firings % FIRINGS[contrast] != 0:
        raise InputError(f"{contrast} takes {FIRINGS[contrast]} firings an event, but there are {firings}")
    traces = np.arange(firings * channels).reshape(-1, FIRINGS[contrast], channels)
    return TraceOrder(samples.shape[-3:], traces.transpose(0, 2, 1))


def _reciprocal_senders(timing: Table, transmit: Table) -> list[int]:
    """The element of each event, if each fires alone and all alike."""
    times = [timing["start_time"], timing["pulse_delay"]]
    if transmit.keys() & {"apodization", "code"} or any(np.ptp(each) != 0 for each in times):
        return []
    if transmit.get("type") == "elements":
        return [int(element) for element in indices('transmit["elements"]', transmit["elements"]).flat]
    delays = np.atleast_2d(transmit.get("delays", np.nan))
    fires = ~np.isnan(delays)
    if np.any(fires.sum(axis=1) != 1) or np.ptp(delays[fires]) != 0:
        return []
    return [int(element) for element in fires.argmax(axis=1)]


def listed_traces(
    samples: NDArray[Any], trace_events: ArrayLike, trace_elements: ArrayLike
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The event and the element of each trace of `samples`."""
    events, elements = indices("trace_events", trace_events), indices("trace_elements", trace_elements)
    if (
        samples.ndim not in (2, 3)
        or samples.size == 0
        or not events.shape == elements.shape == samples.shape[-2:-1]
    ):
        raise InputError(
            "samples must have shape (trace, sample) or (frame, trace, sample), and trace_events and "
            f"trace_elements shape (trace,), not {samples.shape}, {events.shape} and {elements.shape}"
        )
    return events, elements


def list_order(
    samples: NDArray[Any], events: NDArray[np.intp], elements: NDArray[np.intp], tables: dict[str, Table]
) -> tuple[TraceOrder, list[str]]:
    """For a list of traces, with its notes. It adds to `tables` which elements fired and heard."""
    transmit, used = tables["transmit"], np.unique(events)
    if transmit.get("type") == "elements":
        transmit.setdefault("elements", used)
    senders = _reciprocal_senders(tables["timing"], transmit)
    if len(senders) != len(used):
        senders = []  # The reader refuses a list of another length.
    traces, heard, notes = _native.arrange_traces(events.tolist(), elements.tolist(), senders)
    tables["data"]["receive_elements"] = np.array(heard)
    return TraceOrder(samples.shape[-2:], np.array(traces, np.intp)[..., None]), notes
