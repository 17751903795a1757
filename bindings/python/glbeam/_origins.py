"""Where a recording comes from, so that another process or the program can open it too."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._messages import reworded

AXES = ["frame", "event", "channel", "sample"]


def bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    """The memory of a dense array, as the engine takes it."""
    return array.reshape(-1).view(np.uint8)


def format_of(array: NDArray[Any]) -> tuple[tuple[int, ...], str, bool]:
    """What the engine must know of those bytes."""
    return array.shape, array.real.dtype.name, np.iscomplexobj(array)


class Origin(ABC):
    """Small enough to pickle, unless it holds the samples themselves."""

    # The settings that it is opened with, as text.
    keywords: dict[str, str]

    @abstractmethod
    def __call__(self) -> _native.Source:
        """Opens it."""

    @abstractmethod
    def arguments(self, folder: Path) -> list[str]:
        """Those that name it to the program. It may write files for them into `folder`."""

    def reworded(self, message: str | bytes) -> str:
        """A note of its source, in the words of the call that it came from."""
        return reworded(message)


@dataclass(frozen=True)
class Files(Origin):
    """From `load`. The names are absolute, so the program takes none for an option."""

    files: list[str]
    keywords: dict[str, str]

    def __call__(self) -> _native.Source:
        return _native.open_source(self.files, "", self.keywords)

    def arguments(self, folder: Path) -> list[str]:
        return self.files


@dataclass(frozen=True)
class Parameters(Origin):
    """From `load`, with samples."""

    file: str
    frames: NDArray[Any]
    keywords: dict[str, str]

    def __call__(self) -> _native.Source:
        return _native.open_with_samples(
            bytes_of(self.frames), format_of(self.frames), self.file, self.keywords
        )

    def arguments(self, folder: Path) -> list[str]:
        np.save(folder / "samples.npy", self.frames)
        # Not every name can be written in TOML.
        (folder / "parameters").symlink_to(self.file)
        text = f"version = 1\nparameters = 'parameters'\n[data]\nfile = 'samples.npy'\naxes = {AXES}"
        (folder / "arrays.toml").write_text(text)
        return [str(folder / "arrays.toml")]


@dataclass(frozen=True)
class Demo(Origin):
    """From `demo`."""

    name: str
    keywords: dict[str, str]

    def __call__(self) -> _native.Source:
        return _native.open_source([], self.name, self.keywords)

    def arguments(self, folder: Path) -> list[str]:
        return [f"--demo={self.name}"] if self.name else []
