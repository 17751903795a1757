"""Beamforming as a lazy Dask array. Needs `pip install glbeam[dask]`."""

import functools
import threading
import uuid
import zlib
from typing import Any

import dask.array
import distributed
from dask.delayed import delayed
from numpy.typing import NDArray

from ._beamformer import Beamformer, devices
from ._native import InputError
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


def _beamform_chunk(study: _Study, frames: tuple[int, int]) -> NDArray[Any]:
    with _lock:
        keywords = {"device": _own_device(), **study.keywords}
        device = keywords["device"]
        if device not in _latest or _latest[device][0] != study.name:
            _latest[device] = study.name, Beamformer(Recording(study.open_source), **keywords)
        beamformer = _latest[device][1]
    return beamformer._run(beamformer._recording._source, frames)


def beamform(recording: Recording, *, chunk_frames: int = 32, **keywords: Any) -> dask.array.Array:
    """The images of a recording, with shape (frame, z, y, x). The keywords are those of `Beamformer`.

    A task beamforms `chunk_frames` images. Each worker opens the recording's files itself, so it must see
    them under the same names, and keeps one beamformer for each GPU.
    """
    if chunk_frames < 1:
        raise InputError(f"chunk_frames must be at least 1, not {chunk_frames}")
    beamformer = Beamformer(recording, **keywords)
    # A settings file is read here and now, since the workers may not see it.
    resolved = {**keywords, "settings": None, **beamformer.settings}
    study = _Study(recording, resolved)
    shared = delayed(study, name=study.name)
    spans = beamformer._native.image_frames(len(recording))
    chunks = []
    for start in range(0, len(spans), chunk_frames):
        part = spans[start : start + chunk_frames]
        task = delayed(_beamform_chunk, pure=True)(shared, (part[0][0], part[-1][1]))
        chunks.append(dask.array.from_delayed(task, (len(part), *beamformer.shape), beamformer.dtype))
    images: dask.array.Array = dask.array.concatenate(chunks)
    return images
