"""Makes the pictures in this folder from the real program: build/venv/bin/python docs/images/make.py"""

import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "tests" / "python"))

from desktop import fill_in_the_form, open_window, x_server  # noqa: E402

WIDTH, HEIGHT = 1280, 800


@contextmanager
def picture(name, *arguments):
    """A paused window, which is saved as it is left."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with (
            x_server(folder, (WIDTH, HEIGHT)) as environment,
            open_window(ROOT / "build" / "glbeam", arguments, environment, folder) as window,
        ):
            window.wait_for(lambda: " - " in window.title(), "the source")
            window.keys("Home")
            window.at_rest()
            window.keys("Right")  # The first frame's time includes compiling.
            window.at_rest()
            yield window
            window.xdotool("mousemove", WIDTH - 2, 2)
            pixels = window.at_rest()
            window.quit()
    raw = ["-size", f"{WIDTH}x{HEIGHT}", "-depth", "8", "rgb:-"]
    small = ["+dither", "-colors", "255", "-strip", "-quality", "95", f"PNG8:{HERE / name}"]
    subprocess.run(["convert", *raw, *small], input=pixels.tobytes(), check=True)


def before_and_after():
    with tempfile.TemporaryDirectory() as temporary:
        parts = []
        for demo in ("immersion", "fat"):
            for medium in ("none", "default"):
                parts.append(Path(temporary) / f"{demo}-{medium}.png")
                options = [f"--demo={demo}", f"--medium={medium}", "--axes", "--dynamic-range=45"]
                subprocess.run([ROOT / "build" / "glbeam", "capture", *options, "-o", parts[-1]], check=True)
        rows = [
            "(",
            *parts[:2],
            "+append",
            ")",
            "(",
            *parts[2:],
            "+append",
            ")",
            "-background",
            "#111318",
            "-append",
        ]
        small = ["-resize", "900x", "+dither", "-colors", "128", "-strip", "-quality", "95"]
        subprocess.run(["convert", *rows, *small, f"PNG8:{HERE / 'media.png'}"], check=True)


def tutorial():
    """From the description and the last command that the page prints."""
    page = (ROOT / "docs/tutorial.md").read_text()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)

        def run(*command):
            subprocess.run(command, cwd=folder, check=True)

        run(sys.executable, ROOT / "examples/practice_recording.py")
        with picture("import.png", folder / "scan.npz") as window:
            fill_in_the_form(window)
        described = page.split("```")[1].removeprefix("toml")
        (folder / "scan.toml").write_text(described)
        swapped = [channel ^ 8 for channel in range(64)]
        (folder / "map.toml").write_text(described.replace("[timing]", f"channel_map = {swapped}\n[timing]"))
        capture = [ROOT / "build" / "glbeam", "capture"]
        faults = {
            "Right": ["scan.toml"],
            "Time zero 4 µs off": ["scan.toml", "--time-offset=-4"],
            "Wrong channel map": ["map.toml"],
            "Sound speed 1420 m/s": ["scan.toml", "--sound-speed=1420"],
        }
        for number, (title, options) in enumerate(faults.items()):
            region = ["--x=-9:9:241", "--z=7:34:541", "--height=420", "--font-size=9"]
            run(*capture, *options, *region, "--title", title, "-o", f"{number}.png")
        small = ["+append", "+dither", "-colors", "64", "-strip", f"PNG8:{HERE / 'faults.png'}"]
        run("convert", *(f"{number}.png" for number in range(len(faults))), *small)
        last = re.findall(r"^    glbeam capture (.*)", page.replace("\\\n", ""), re.MULTILINE)[-1]
        run(*capture, *shlex.split(last), "--dpi=150", "-o", HERE / "tutorial.png")


tutorial()
before_and_after()

page = ["--background=white", "--print-width=85", "--title=Phased array", "--distance-marks=10,0,25,10,0,40"]
subprocess.run(
    [ROOT / "build" / "glbeam", "capture", "--demo=phased", *page, "--dpi=150", "-o", HERE / "figure.png"],
    check=True,
)

with picture("volume.png") as window:
    pass

with picture("compare.png", "--demo=forces") as window:
    window.keys("f", "l", "m")
    window.click((275, 167))
    window.keys("3", "Return")
    window.at_rest()
    window.keys("Left")
    window.at_rest()
    window.keys("Right")
    window.drag((550, 188), (638, 188))

with picture("channels.png", "--demo=hercules", "--y=0", "--dynamic-range=35") as window:
    window.keys("c")
    window.drag((800, 524), (800, 410))
    window.at_rest()
    window.click((520, 620))
