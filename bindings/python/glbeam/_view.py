"""The program's window on a recording."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._arguments import FileName, byte_count, file_name, file_names
from ._messages import reworded
from ._native import InputError
from ._points import uneven_axes
from ._program import PROGRAM
from ._recording import Recording, require_recording
from ._settings import DISPLAY_KINDS, from_text, to_text

_BAD_INPUT = 2


def _opening_keywords(recording: Recording, file: str | None, stages: list[str]) -> dict[str, str]:
    """Those that make the program open what Python opened, and overrule neither it nor the settings file."""
    keywords = dict(recording._open_source.keywords)
    in_file = {} if file is None else _native.read_settings(file, stages)
    for name in keywords.keys() & {"sound_speed", "center_frequency"}:
        # `load` took them only if the recording lacks them, where an option always wins.
        keywords[name] = repr(getattr(recording, name))
        if name in in_file and from_text("real", in_file[name]) is not None:
            del keywords[name]
    return keywords


def _by_file(option: str, folder: Path) -> str:
    """A map's numbers are too many for a command line."""
    if not option.startswith("--medium={"):
        return option
    (folder / "medium.toml").write_text(option.removeprefix("--"), encoding="utf-8")
    return f"--medium={folder / 'medium.toml'}"


def _run(arguments: list[str]) -> None:
    with subprocess.Popen([PROGRAM, *arguments], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as window:
        try:
            _, said = window.communicate()
        finally:
            window.terminate()  # A notebook's interrupt may reach only this process.
    if window.returncode == 0:
        sys.stderr.write(reworded(said))
        return
    cause = reworded(said).strip().removeprefix("glbeam: ")
    if window.returncode == _BAD_INPUT:
        raise InputError(cause)
    raise RuntimeError(cause or f"the window ended with status {window.returncode}")


def view(
    recording: Recording,
    *,
    settings: FileName | None = None,
    stages: Sequence[FileName] | FileName = (),
    gpu_memory: int | None = None,
    **keywords: Any,
) -> None:
    """Opens a recording in the program's window, and returns when that is closed.

    The keywords are those of `Beamformer` and of its `draw`, so `view(recording, **beamformer.settings)`
    shows what a beamformer gives. With no display it writes glbeam.png, as the program does.
    """
    require_recording(recording)
    if "device" in keywords:
        raise InputError("device cannot be chosen for the window, which runs on the display's GPU")
    if keywords.get("points") is not None or uneven_axes(keywords):
        raise InputError("the window cannot draw points or uneven axes; give it a box or a sector")
    file = None if settings is None else os.path.abspath(file_name("settings", settings))
    files = [os.path.abspath(stage) for stage in file_names("stages", stages)]
    texts = to_text(keywords, _native.setting_kinds(files) | DISPLAY_KINDS)
    # What does not suit the recording is then an exception here, and not a banner there.
    _native.Beamformer(recording._source, texts, file, files, None, 0, None)
    options = _native.options(_opening_keywords(recording, file, files) | texts, files)
    options += [f"--stage={stage}" for stage in files]
    if file is not None:
        options.append(f"--settings={file}")
    if gpu_memory is not None:
        options.append(f"--gpu-memory={byte_count('gpu_memory', gpu_memory)}")
    with tempfile.TemporaryDirectory(prefix="glbeam-") as folder:
        options = [_by_file(option, Path(folder)) for option in options]
        _run([*recording._open_source.arguments(Path(folder)), *options])
