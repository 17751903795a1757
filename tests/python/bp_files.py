"""Writes `.bp` files by their documented byte positions."""

import struct

import echoes as e
import numpy as np

MAGIC = 0x5042504D455AFECA
TPW, HEXDOPPLER, XDOPPLER = 4, 12, 13


class Blocks(bytearray):
    def add(self, layout, *values):
        """Appends a block and gives its offset."""
        offset = len(self)
        self.extend(struct.pack("<" + layout, *values))
        self.extend(bytes(-len(self) % 4))
        return offset


def write_bp(
    path,
    traces,
    kind,
    sequence,
    *,
    version=3,
    pitch=(0.3e-3, 0.3e-3),
    origin=(0, 0),
    coded=False,
    emission=(2, e.FC),
    demodulation=e.FC,
    time_offset=0,
    contrast=(0, 0),
    elements=(0, 0),
):
    """`traces` is (firing, channel, sample). `sequence(blocks)` adds the scheme's block and gives its place.

    `origin` is the world's, seen from the corner element. `contrast` is the mode and its flags.
    """
    firings, channels, samples = traces.shape
    events = firings // 2 if contrast == (2, 0) and version < 4 else firings
    is_complex = np.iscomplexobj(traces)
    data = traces.astype(np.complex64 if is_complex else np.float32).transpose(1, 0, 2).tobytes()
    transform = np.eye(4)
    transform[3, :2] = origin
    file = Blocks({2: 184, 3: 160, 4: 176}[version])
    scheme = sequence(file)
    pulse = file.add("2i", len(emission) - 2, file.add(f"{len(emission)}f", *emission))
    arrays = file.add("f", time_offset), file.add("f", demodulation), file.add("16f", *transform.flat)
    layout = file.add("6I", 0, 1, 2, 3, 0, 0)
    tail = struct.pack("<2I4f12i", 1, 1, *pitch, 0, 0, kind, scheme, *contrast, -1, pulse, *arrays, 0, -1, -1)
    header = struct.pack("<Q2I", MAGIC, version, 0)
    dimensions, counts = (firings * samples, channels, 1, 1), (samples, channels, events)
    if version == 2:
        header += struct.pack("<4I5i", *dimensions, 2 + is_complex, len(file), 0, coded, 0)
        header += struct.pack("<3fi3I16f", e.FS, demodulation, e.C, -1, *counts, *transform.flat)
        header += struct.pack("<5f5i", *pitch, time_offset, 0, 0, kind, scheme, contrast[0], -1, pulse)
    elif version == 3:
        header += struct.pack("<4IQ6i", *dimensions, len(data), len(file), 2 + is_complex, 0, -1, coded, 0)
        header += struct.pack("<2fi3I", e.FS, e.C, -1, *counts) + tail
    else:
        header += struct.pack(
            "<Q5i6I", len(data), len(file), 0, 2 + is_complex, 0, layout, *elements, 0, 1, 2, 3
        )
        header += struct.pack("<7I2f", samples, events, channels, 1, 1, coded, 0, e.FS, e.C) + tail
    file[: len(header)] = header
    path.write_bytes(file + data)
    return path
