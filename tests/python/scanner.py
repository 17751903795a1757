"""A scanner for the live tests: the client library through cffi, servers of its own, and simulated frames."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
from cffi import FFI
from scipy.linalg import hadamard

LINES, SAMPLES = 16, 512
PITCH, RATE, FREQUENCY, SPEED = 0.3e-3, 20e6, 5e6, 1540.0
ELEMENTS = (np.arange(LINES) - (LINES - 1) / 2) * PITCH
TARGET = np.array([1e-3, 0, 10e-3])
AMPLITUDE = 1000
X, Z = np.linspace(-4e-3, 4e-3, 33), np.linspace(6e-3, 14e-3, 65)
PATIENCE_MS = 120_000


def burst(lag):
    """So narrow in band that any sensible filter passes all of it."""
    return np.exp(-0.5 * (lag / 0.4e-6) ** 2 + 2j * np.pi * FREQUENCY * lag)


def echoes(paths, pulse=burst, times=None):
    """Analytic traces of shape (channel, event, sample), from the path length of each (channel, event)."""
    times = np.arange(SAMPLES) / RATE if times is None else times
    return AMPLITUDE * pulse(times - paths[..., None] / SPEED)


def encoded(traces):
    return np.einsum("ek,cks->ces", hadamard(traces.shape[1]), traces)


def forces_echoes(target=TARGET, **options):
    ranges = np.hypot(ELEMENTS - target[0], target[2])
    return encoded(echoes(ranges[:, None] + ranges, **options))


def as_int16(traces):
    return np.ascontiguousarray(np.round(traces.real), np.int16)


def start_server(binary, *options, **popen):
    server = subprocess.Popen(
        [binary, "serve", *map(str, options)], stderr=subprocess.PIPE, text=True, **popen
    )
    for line in server.stderr:
        if "serving as" in line:
            return server
    raise AssertionError(f"the server ended with {server.wait()}")


class Client:
    """Calls and constants without their prefixes: client.get_api_version(), client.DataKind_Int16."""

    def __init__(self, build):
        self.ffi = FFI()
        self.ffi.cdef((Path(build) / "generated/ogl_beamformer_lib_python_ffi.h").read_text())
        suffix = "dll" if os.name == "nt" else "so"
        self.lib = self.ffi.dlopen(str(Path(build) / f"ogl_beamformer_lib.{suffix}"))
        self.set_global_timeout(PATIENCE_MS)

    def __getattr__(self, name):
        return getattr(self.lib, ("beamformer_" if name[0].islower() else "Beamformer") + name)

    def unload(self):
        self.ffi.dlclose(self.lib)

    def new(self, struct, **members):
        return self.ffi.new(f"Beamformer{struct} *", members)

    def cause(self):
        return self.ffi.string(self.get_last_error_string()).decode()

    def error(self):
        return self.ffi.string(self.ffi.cast("BeamformerLibErrorKind", self.get_last_error())).split("_")[1]

    def ok(self, result):
        assert result == 1, self.cause()

    def stages(self, *names):
        stages = [getattr(self, f"ShaderKind_{name}") for name in names]
        return {"compute_stages": stages, "compute_stages_count": len(stages)}

    def parameters(self, **changes):
        """For forces_echoes as int16, on the grid of X and Z, with every line at full weight."""
        members = {
            "das_voxel_transform": [8e-3, 0, 0, 0, 0, 0, 8e-3, 0, 0, 0, 0, 0, X[0], 0, Z[0], 1],
            "output_points": [len(X), len(Z), 1, 0],
            "xdc_transform": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ELEMENTS[-1], ELEMENTS[-1], 0, 1],
            "xdc_element_pitch": [PITCH, PITCH],
            "raw_data_dimensions": [LINES * SAMPLES, LINES],
            "sample_count": SAMPLES,
            "channel_count": LINES,
            "acquisition_count": LINES,
            "channel_mapping": list(range(LINES)),
            "decode_mode": self.DecodeMode_Hadamard,
            "sampling_frequency": RATE,
            "demodulation_frequency": FREQUENCY,
            "speed_of_sound": SPEED,
            "interpolation_mode": self.InterpolationMode_Cubic,
            **self.stages("Demodulate", "Decode", "DAS"),
        }
        return self.new("SimpleParameters", **(members | changes))

    def kaiser(self, slot=0, block=0, shape=(2.5e6, 5.65, 36), rate=RATE / 2):
        self.ok(
            self.create_filter(
                self.new("FilterParameters", sampling_frequency=rate, kaiser=shape), slot, block
            )
        )

    def count_with(self, block=0, **changes):
        """Sets a block whose image is one real voxel, equal to every sample of a frame from `counted`."""
        members = {
            "das_voxel_transform": [0] * 14 + [1e-3, 1],
            "output_points": [1, 1, 1, 0],
            "xdc_transform": np.eye(4).ravel().tolist(),
            "raw_data_dimensions": [64, 1],
            "sample_count": 64,
            "channel_count": 1,
            "acquisition_count": 1,
            "interpolation_mode": self.InterpolationMode_Nearest,
            **self.stages("Decode", "DAS"),
        }
        self.ok(self.push_simple_parameters_at(self.parameters(**(members | changes)), block))

    def push(self, frame, tag=0, block=0):
        return self.push_data_with_compute(self.ffi.from_buffer(frame), frame.nbytes, tag, block)

    def beamform(self, parameters, frame, dtype=np.complex64):
        """The image, checking that nothing past it was written."""
        shape = [max(n, 1) for n in list(parameters.output_points)[2::-1]]
        out = np.full(np.prod(shape) + 16, 7, dtype)
        buffer = self.ffi.from_buffer
        self.ok(self.beamform_data(parameters, buffer(frame), frame.nbytes, buffer(out), PATIENCE_MS))
        assert (out[-16:] == 7).all()
        return out[:-16].reshape(shape).squeeze()

    def last_frames(self, out, count=1):
        return self.get_last_frames(self.ffi.from_buffer(out), out.nbytes, count)

    def last_counts(self, count):
        out = np.full((count, 16), np.nan, np.float32)
        self.ok(self.last_frames(out, count))
        return [round(value) for value in out[:, 0].tolist() if not np.isnan(value)]


def counted(number, samples=64):
    return np.full(samples, number, np.int16)


def stop(server):
    """Its threads run on for a moment after the signal, so this waits."""
    server.send_signal(signal.SIGSTOP)
    os.waitpid(server.pid, os.WUNTRACED)
