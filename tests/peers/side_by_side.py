"""Times mach and ffdas beside glbeam's direct and factorized sums on an NVIDIA GPU, each with its error.

    pip install numpy torch mach-beamform "ffdas[cuda13]"
    python tests/peers/side_by_side.py build/glbeam [WORKLOAD...]

Each peer is timed in its fastest of several modes, for each precision that it has. It starts from complex64
on the GPU, in the layout that it asks for, with its tables of delays ready. Every frame that it made while
being timed is then compared with glbeam's direct image of the same noise.

An error is the relative RMS difference from the ideal sum with the same window, on 1,000 voxels of one frame.
A ratio is a time on the GPU over glbeam's. Exits with 1 if a peer's image differs from glbeam's, if a peer
ran in no mode of some precision, or if a factorized image is worse than -33 dB.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peers import LIMIT_DB, PEERS, Worker
from workloads import WORKLOADS, IdealSum, description_of, noise_of

# What the direct sum gives with cubic interpolation.
FACTORIZED_LIMIT_DB = -33
# The bench's names for the same scenes.
FACTORIZED = {"matrix": "matrix-factorized", "pw75": "pw75-factorized", "forces-linear": "forces-factorized"}


class Row(NamedTuple):
    contender: str
    precision: str
    mode: str = "none ran and agreed"
    gpu_ms: float | None = None
    error_db: float | None = None


def bench_ms(glbeam, names):
    names = names + [FACTORIZED[name] for name in names if name in FACTORIZED]
    bench = json.loads(subprocess.check_output([glbeam, "bench", *names, "--json"]))
    times = {workload["name"]: workload["from_complex64_ms"] for workload in bench["workloads"]}
    print(f"glbeam on {bench['device']}: {times}", flush=True)
    return times


def capture(glbeam, work, folder, algorithm, window, file):
    """Writes glbeam's images of the folder's noise, and returns the first."""
    grid = [f"--{name}={a}:{b}:{n}" for name, (a, b, n) in zip("xyz", work.axes_mm, strict=True)]
    options = [*grid, f"--f-number={work.f_number}", f"--algorithm={algorithm}", f"--window={window}"]
    command = [glbeam, "capture", folder / "scan.toml", *options, "-o", folder / file]
    subprocess.run(command, check=True, stdout=subprocess.PIPE)
    return np.load(folder / file)[0]


def glbeam_rows(glbeam, times, name, folder, ideal):
    """Also leaves the direct images in the folder, with each window that a peer has."""
    work = WORKLOADS[name]
    capture(glbeam, work, folder, "direct", "uniform", "uniform.npy")
    sums = [("direct", name, "hann.npy")]
    if name in FACTORIZED:
        sums.append(("factorized", FACTORIZED[name], "factorized.npy"))
    for algorithm, timed, file in sums:
        error_db = ideal.error_db(capture(glbeam, work, folder, algorithm, "hann", file), "hann")
        print(
            f"{name:14}glbeam {algorithm:37}{times[timed]:8.3f} ms {error_db:6.1f} dB from the ideal",
            flush=True,
        )
        # The default precision, `fast`, stores and multiplies in half floats.
        yield Row(f"glbeam {algorithm}", "fp16", "hann", times[timed], error_db)


def peer_rows(worker, name, folder, ideal):
    for peer in PEERS:
        for precision, best in sorted(worker.best(peer, name, folder, ideal).items()):
            yield (
                Row(peer, precision, best.mode, best.gpu_ms, best.error_db) if best else Row(peer, precision)
            )


def compare(glbeam, times, worker, name):
    work = WORKLOADS[name]
    noise = noise_of(work)
    ideal = IdealSum(work, noise[0])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        np.save(folder / "iq.npy", noise)
        (folder / "scan.toml").write_text(description_of(work))
        return [*glbeam_rows(glbeam, times, name, folder, ideal), *peer_rows(worker, name, folder, ideal)]


def print_table(results, times):
    print(
        "\n| Workload | Contender | Precision | Mode | GPU, ms | Error, dB | Over direct | Over factorized |"
    )
    print("|---" * 4 + "|--:" * 4 + "|")
    for name, rows in results.items():
        glbeam_ms = (times[name], times.get(FACTORIZED.get(name)))
        for row in rows:
            figures = [""] * 4
            if row.gpu_ms is not None:
                ratios = [f"{row.gpu_ms / ms:.2f}" if ms else "" for ms in glbeam_ms]
                figures = [f"{row.gpu_ms:.3f}", f"{row.error_db:.1f}", *ratios]
            print("|", " | ".join([name, row.contender, row.precision, row.mode, *figures]), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("glbeam", help="the program")
    parser.add_argument("workloads", nargs="*", help=f"default: {' '.join(WORKLOADS)}")
    arguments = parser.parse_args()
    names = arguments.workloads or list(WORKLOADS)
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"unknown workloads: {' '.join(sorted(unknown))}")

    print(", ".join(f"{package} {version(package)}" for package in ("mach-beamform", "ffdas", "torch")))
    times = bench_ms(arguments.glbeam, names)
    worker = Worker()
    results = {name: compare(arguments.glbeam, times, worker, name) for name in names}
    print_table(results, times)

    rows = [row for found in results.values() for row in found]
    factorized = [row for row in rows if row.contender == "glbeam factorized"]
    inaccurate = sum(not row.error_db <= FACTORIZED_LIMIT_DB for row in factorized)  # NaN counts too.
    print(f"\n{worker.mismatches} modes differ from glbeam by more than {LIMIT_DB} dB.")
    print(f"{inaccurate} factorized images are worse than {FACTORIZED_LIMIT_DB} dB.")
    return 1 if worker.mismatches or inaccurate or any(row.gpu_ms is None for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
