"""Arrays as the engine's description reader takes them; docs/description.md has its keys."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import real_array
from ._messages import reworded, suggestion
from ._native import InputError
from ._origins import Origin, bytes_of, format_of

# Words, or numbers in SI units, under a description's keys without their units.
Table: TypeAlias = dict[str, Any]

FIRINGS = {"none": 1, "a1s2": 3, "a2": 2}

_WORDS = {"type", "time_zero", "code", "transmit_on", "receive_on"}
_LENGTHS = {"x": "mm", "y": "mm", "z": "mm"}
_UNITS: dict[str, dict[str, str]] = {
    "data": {"contrast": "", "receive_elements": "", "file": "", "axes": ""},
    "timing": {"sound_speed": "m_per_s", "frame_rate": "hz", "bandwidth": "percent", "quadrature_pairs": ""}
    | dict.fromkeys(("start_time", "pulse_delay", "chirp_duration"), "us")
    | dict.fromkeys(("sampling_frequency", "center_frequency", "transmit_frequency"), "mhz")
    | dict.fromkeys(("demodulation_frequency", "chirp_start", "chirp_end"), "mhz"),
    "probe": {"type": "", "elements": "", "pitch": "mm", "radius": "mm", "azimuth": "deg", "elevation": "deg"}
    | {"lens_thickness": "mm", "lens_sound_speed": "m_per_s"}
    | _LENGTHS,
    "transmit": dict.fromkeys(_WORDS, "")
    | dict.fromkeys(("elements", "apodization", "sparse_elements", "readi_groups", "readi_group"), "")
    | {"angles": "deg", "elevation_angles": "deg", "delays": "us", "focus_depth": "mm", "focus_offset": "mm"}
    | _LENGTHS,
}
_IN_SI = {"mm": 1e-3, "us": 1e-6, "mhz": 1e6, "deg": math.pi / 180, "percent": 0.01}
_KEY = re.compile(
    r"\b(?:(data|timing|probe|transmit)\.)?([a-z_]+?)(?:_(mm|us|mhz|deg|hz|percent|m_per_s))?\b"
    r"( (?:is|holds) -?\d[\d.e+-]*)?"
)


def _entry(name: str, key: str, value: Any) -> Any:
    label = f'{name}["{key}"]'
    if key in _WORDS:
        words = np.asarray(value, object)
        if not all(isinstance(word, str) and word.isascii() for word in words.flat):
            raise InputError(f"{label} must be a word, or a list of words, not {value!r}")
        return words.tolist()
    numbers = real_array(label, value)
    if numbers.ndim > 2:
        raise InputError(f"{label} must have at most two axes, not shape {numbers.shape}")
    if key.endswith("angles") and np.any(np.abs(numbers) >= math.pi / 2):
        raise InputError(f"{label} must be in radians, within pi / 2 of 0; from degrees, use np.radians")
    return numbers


def checked_table(name: str, table: Mapping[str, Any]) -> Table:
    """A copy of the user's `probe` or `transmit`. The reader checks what its values mean."""
    if not isinstance(table, Mapping):
        raise TypeError(f'{name} must be a dict, such as {{"type": ...}}, not a {type(table).__name__}')
    for key in table.keys() - _UNITS[name].keys():
        raise InputError(f"{name} has no key {key!r}, and takes SI units{suggestion(str(key), _UNITS[name])}")
    return {key: _entry(name, key, value) for key, value in table.items() if value is not None}


def _toml(tables: Mapping[str, Table], folder: Path | None = None) -> str:
    """With `folder`, tables of numbers go into files there, since a description's file has a limit."""
    lines = []
    for name, table in tables.items():
        lines.append(f"[{name}]")
        for key, value in table.items():
            unit = _UNITS[name][key]
            if isinstance(value, str | list | bool):
                text = json.dumps(value)
            elif folder is not None and np.squeeze(value).ndim == 2:
                np.save(folder / f"{key}.npy", value / _IN_SI.get(unit, 1))
                text = f'{{ file = "{key}.npy" }}'
            else:
                text = repr(np.divide(value, _IN_SI.get(unit, 1)).tolist())
            lines.append(f"{key}{unit and '_'}{unit} = {text}")
    return "\n".join(lines)


def _argument(found: re.Match[str]) -> str:
    table, key, unit, value = found.groups("")
    if not table and not unit:
        return found[0]
    name = f'{table}["{key}"]' if table in ("probe", "transmit") else key
    return name + value + (f" {unit.replace('mhz', 'MHz')}" if value and unit in _IN_SI else "")


@dataclass(frozen=True)
class Arrays(Origin):
    """From `from_arrays`. The frames are dense, with an event's firings back to back in each trace."""

    frames: NDArray[Any]
    tables: dict[str, Table]
    # What was given in Hz, of which the description keeps all but the last bit.
    frequencies: list[float]
    notes: list[str]
    keywords: dict[str, str] = field(default_factory=dict)

    def __call__(self) -> _native.Source:
        first = self._fired(self.frames[:1])
        description = _toml(self.tables), self.frequencies, self.notes
        try:
            return _native.array_source(
                bytes_of(self.frames), bytes_of(first), format_of(first), *description
            )
        except InputError as error:
            raise InputError(self.reworded(str(error))) from None

    def arguments(self, folder: Path) -> list[str]:
        np.save(folder / "samples.npy", self._fired(self.frames))
        tables = self.tables | {"data": self.tables["data"] | {"file": "samples.npy"}}
        (folder / "arrays.toml").write_text("version = 1\n" + _toml(tables, folder))
        return [str(folder / "arrays.toml")]

    def reworded(self, message: str | bytes) -> str:
        text = re.sub(r"^line \d+: ", "", reworded(message)).replace("data.axes", "the shape of samples")
        return _KEY.sub(_argument, text)

    def _fired(self, frames: NDArray[Any]) -> NDArray[Any]:
        """As a description has them, with the firings along the event axis."""
        count, events, channels, _ = frames.shape
        firings = FIRINGS[self.tables["data"]["contrast"]]
        traces = frames.reshape(count, events, channels, firings, -1).swapaxes(2, 3)
        return np.ascontiguousarray(traces).reshape(count, events * firings, channels, -1)
