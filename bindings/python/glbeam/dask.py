"""Beamforming as a lazy Dask array. Needs `pip install glbeam[dask]`."""

import functools
import threading
import uuid
import warnings
import zlib
from typing import Any

import dask.array
import distributed
from dask.delayed import delayed
from numpy.typing import NDArray

from ._arguments import whole_number
from ._beamformer import Beamformer, devices
from ._recording import Recording

__all__ = ["beamform"]


class _Study:
    """What a worker needs to beamform any chunk. Only workers open the files, never the scheduler."""

    def __init__(self, recording: Recording, keywords: dict[str, Any]) -> None:
        self.name = f"glbeam-study-{uuid.uuid4().hex}"
        self.open_source = recording._open_source
        self.keywords = keywords


_lock = threading.Lock()
_latest: dict[int, tuple[str, Beamformer]] = {}


@functools.cache
def _own_device() -> int:
    """Workers take the machine's best GPUs in turn."""
    try:
        name = distributed.get_worker().name
    except ValueError:
        return 0
    names = devices()
    turn = name if isinstance(name, int) else zlib.crc32(str(name).encode())
    return turn % names.count(names[0]) if names else 0


def _beamformer_of(study: _Study) -> Beamformer:
    with _lock:
        keywords = {"device": _own_device(), **study.keywords}
        device = keywords["device"]
        if device not in _latest or _latest[device][0] != study.name:
            _latest[device] = study.name, Beamformer(Recording(study.open_source), **keywords)
        return _latest[device][1]


def _beamform_chunk(study: _Study, frames: tuple[int, int]) -> NDArray[Any]:
    beamformer = _beamformer_of(study)
    return beamformer._run(beamformer._recording._source, frames)


def _focused(study: _Study, frames: tuple[int, int]) -> _Study:
    """All chunks share what the searches, such as autofocus, find in the first frame."""
    beamformer = _beamformer_of(study)
    beamformer._run(beamformer._recording._source, frames)
    names = "sound_speed", "medium", "find_surface", "element_delays", "estimate_delays"
    found = beamformer.settings
    return _Study(beamformer._recording, study.keywords | {name: found[name] for name in names})


def beamform(recording: Recording, *, chunk_frames: int = 32, **keywords: Any) -> dask.array.Array:
    """The images of a recording, with shape (frame, z, y, x). The keywords are those of `Beamformer`.

    A task beamforms `chunk_frames` images. Each worker opens the recording's files itself, so it must see
    them under the same names, and keeps one beamformer for each GPU.
    """
    chunk_frames = whole_number("chunk_frames", chunk_frames, 1)
    beamformer = Beamformer(recording, **keywords)
    # A settings file is read here and now, since the workers may not see it.
    resolved = {**keywords, "settings": None, **beamformer.settings}
    study = _Study(recording, resolved)
    shared = delayed(study, name=study.name)
    spans = beamformer._native.image_frames(len(recording))
    if resolved["sound_speed"] == "auto" or resolved["find_surface"] or resolved["estimate_delays"]:
        shared = delayed(_focused, pure=True)(shared, spans[0])
    end = (resolved["frames"] and resolved["frames"].stop) or len(recording)
    if spans[-1][1] < end:
        warnings.warn(
            f"frames {spans[-1][1]}:{end} are left over after the last ensemble", RuntimeWarning, stacklevel=2
        )
    # A clutter filter gives all frames of an ensemble, and a task takes whole ensembles.
    chunk_frames += -chunk_frames % spans.count(spans[0])
    chunks = []
    for start in range(0, len(spans), chunk_frames):
        part = spans[start : start + chunk_frames]
        task = delayed(_beamform_chunk, pure=True)(shared, (part[0][0], part[-1][1]))
        chunks.append(dask.array.from_delayed(task, (len(part), *beamformer._frame_shape), beamformer.dtype))
    images: dask.array.Array = dask.array.concatenate(chunks)
    return images
