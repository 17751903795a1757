"""Files that are incomplete or damaged, and series in the wrong order: none gives an image in silence."""

import os
import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import scipy.io
from test_read_description import RF, TIMING, describe

pytest_plugins = ["echoes"]

AXES = "axes = ['frame', 'event', 'channel', 'sample']"
FRAME = np.float32(RF)
SMALL = ["--x=-2:2:5", "--z=8:15:8"]


@pytest.fixture
def warnings_of(cli, tmp_path):
    """warnings_of(*files) are those that `glbeam info` has for /rf in them, by default in rf.h5."""

    def run(*files, array="/rf", **tables):
        description = describe(tmp_path, f"file = 'rf.h5'; array = '{array}'; {AXES}", **tables)
        lines = cli("info", description, *files, *SMALL).stderr.splitlines()
        return [line.removeprefix("glbeam: warning: ") for line in lines if "warning: " in line]

    return run


def write_frames(path, count, written, **options):
    with h5py.File(path, "w") as file:
        options.setdefault("chunks", (1, 1, 32, 200))
        dataset = file.create_dataset("rf", (count, *FRAME.shape), np.float32, **options)
        for frame in written:
            dataset[frame] = FRAME


@pytest.mark.parametrize("options", [{}, {"compression": "gzip"}, {"maxshape": (None, *FRAME.shape)}])
def test_unwritten_chunks_are_named_and_the_rest_is_usable(warnings_of, in_place, tmp_path, options):
    write_frames(tmp_path / "rf.h5", 9, [0, 1, 3, 4], **options)
    with h5py.File(tmp_path / "rf.h5", "a") as file:
        file["rf"][2, :, :, :400] = FRAME[..., :400]
    assert warnings_of() == ["/rf lacks samples of frames 2, 5 to 8: they were never written"]
    assert "never written" in in_place(tmp_path / "rf.toml", traces=64, frame=3).stderr
    write_frames(tmp_path / "rf.h5", 3, range(3), **options)
    assert warnings_of() == []


def test_datasets_and_parameters_that_were_never_written(warnings_of, tmp_path):
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["shot_1"], file["shot_3"] = FRAME, FRAME
        file.create_dataset("shot_2", FRAME.shape, np.float32)
        file.create_dataset("start", (), float)
    assert warnings_of(array="/shot_*", timing=TIMING.replace("us = 2", "us = { array = 'start' }")) == [
        "/shot_* lacks samples of frame 1: they were never written",
        "start lacks values: they were never written",
    ]


def test_a_recording_that_stopped_long_before_its_planned_end(warnings_of, tmp_path):
    write_frames(tmp_path / "rf.h5", 10**9, range(2))
    (warning,) = warnings_of()
    assert "frames 2 to " in warning
    assert "later frames were not checked" in warning


def test_a_frame_without_a_fill_value_does_not_show_the_one_before(capture, tmp_path):
    write_frames(tmp_path / "rf.h5", 4, [0, 1], chunks=(2, *FRAME.shape), fill_time="never")
    images = capture(describe(tmp_path, f"file = 'rf.h5'; array = 'rf'; {AXES}"), *SMALL).values
    assert [bool(image.any()) for image in images] == [True, True, False, False]


def test_unwritten_frames_of_a_known_format(cli, tmp_path):
    cli("simulate", "--demo=plane-wave", "--transmits=1", "--frames=0:3", "-o", tmp_path / "a.uff")
    with h5py.File(tmp_path / "a.uff", "a") as file:
        data, attributes = file["channel_data/data"][:], dict(file["channel_data/data"].attrs)
        del file["channel_data/data"]
        cut = file.create_dataset("channel_data/data", data.shape, data.dtype, chunks=(1, *data.shape[1:]))
        cut[:2] = data[:2]
        cut.attrs.update(attributes)
    assert "warning: channel_data/data lacks samples of frame 2:" in cli("info", tmp_path / "a.uff").stderr


def test_a_series_tells_which_file_lacks_frames(warnings_of, tmp_path):
    files = [tmp_path / f"run_{number}.h5" for number in range(3)]
    for file, written in zip(files, [[0, 1, 2], [0, 1, 2], [0, 2]], strict=True):
        write_frames(file, 3, written)
    (warning,) = warnings_of(*files)
    assert "frame 1: they were never written" in warning
    assert "run_2.h5, which starts at frame 6 of the series" in warning


def test_every_missing_part_of_a_virtual_dataset_is_named(warnings_of, in_place, tmp_path):
    (tmp_path / "parts").mkdir()
    layout = h5py.VirtualLayout((12, *FRAME.shape), np.float32)
    for part in range(6):
        write_frames(tmp_path / f"parts/{part}.h5", 2, range(2))
        layout[2 * part : 2 * part + 2] = h5py.VirtualSource(f"parts/{part}.h5", "rf", (2, *FRAME.shape))[:2]
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file.create_virtual_dataset("rf", layout)
    assert warnings_of() == []

    (tmp_path / "parts/1.h5").unlink()
    h5py.File(tmp_path / "parts/2.h5", "w").close()
    write_frames(tmp_path / "parts/3.h5", 2, [0])
    write_frames(tmp_path / "parts/5.h5", 1, [0])
    assert [warning.removeprefix("/rf lacks samples of ") for warning in warnings_of()] == [
        "frames 2 to 3: they are in parts/1.h5, which is missing or cannot be opened",
        "frames 4 to 5: they are in rf of parts/2.h5, which is missing or cannot be opened",
        "frame 7: they were never written (in rf of parts/3.h5)",
        "frame 11: they lie beyond the end of rf of parts/5.h5",
    ]
    in_place(tmp_path / "rf.toml", traces=64, frame=6)


def test_a_virtual_dataset_with_frames_that_nothing_is_mapped_to(warnings_of, tmp_path):
    layout = h5py.VirtualLayout((3, *FRAME.shape), np.float32)
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file["shot"] = FRAME
        layout[0] = layout[2] = h5py.VirtualSource(file["shot"])
        file.create_virtual_dataset("rf", layout)
    assert warnings_of() == ["/rf lacks samples of frame 1: they have no source in this virtual dataset"]


@pytest.mark.parametrize(("lengths", "lacking"), [((3, 3), None), ((3, 2), None), ((3, 1), "frame 3:")])
def test_a_growing_virtual_dataset_whose_writers_take_turns(warnings_of, tmp_path, lengths, lacking):
    growing = (None, *FRAME.shape)
    layout = h5py.VirtualLayout((2, *FRAME.shape), np.float32, maxshape=growing)
    for turn, length in enumerate(lengths):
        write_frames(tmp_path / f"{turn}.h5", length, range(length), maxshape=growing)
        source = h5py.VirtualSource(f"{turn}.h5", "rf", (1, *FRAME.shape), maxshape=growing)
        layout[turn : h5py.h5s.UNLIMITED : 2] = source[: h5py.h5s.UNLIMITED]
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        file.create_virtual_dataset("rf", layout)
    assert [lacking in warning for warning in warnings_of()] == ([True] if lacking else [])


def test_a_virtual_dataset_of_numbered_files(warnings_of, tmp_path):
    for number, written in enumerate([[0, 1], [0, 1], [0]]):
        write_frames(tmp_path / f"part_{number}.h5", 2, written)
    block = (2, *FRAME.shape)
    space = h5py.h5s.create_simple(block, (h5py.h5s.UNLIMITED, *FRAME.shape))
    space.select_hyperslab((0, 0, 0, 0), (h5py.h5s.UNLIMITED, 1, 1, 1), (2, 1, 1, 1), block)
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_virtual(space, b"part_%b.h5", b"rf", h5py.h5s.create_simple(block))
    with h5py.File(tmp_path / "rf.h5", "w") as file:
        h5py.h5d.create(file.id, b"rf", h5py.h5t.IEEE_F32LE, space, creation)
    assert warnings_of() == ["/rf lacks samples of frame 5: they were never written (in rf of part_2.h5)"]


# Noise is stored as it is within a deflated stream, so that only the checksum tells of a changed byte.
NOISE = np.random.default_rng(0).integers(-(2**15), 2**15, (40, *FRAME.shape), np.int16)
SAVERS = {
    "mat": lambda file: scipy.io.savemat(file, {"rf": NOISE.T}, do_compression=True),
    "npz": lambda file: np.savez(file, rf=NOISE.T),
    "compressed.npz": lambda file: np.savez_compressed(file, rf=NOISE.T),
}
REVERSED = "array = 'rf'; axes = ['sample', 'channel', 'event', 'frame']"


def change_byte(file, values):
    contents = bytearray(file.read_bytes())
    contents[contents.index(values.tobytes())] ^= 0x40
    file.write_bytes(contents)


@pytest.mark.parametrize("kind", SAVERS)
def test_damage_to_the_first_frame_is_found_by_the_checksum_at_the_end(cli, refusal, tmp_path, kind):
    file = tmp_path / f"rf.{kind}"
    SAVERS[kind](file)
    description = describe(tmp_path, f"file = '{file.name}'; {REVERSED}")
    first = ["capture", description, *SMALL, "--frames=0:1", "-o"]
    cli(*first, tmp_path / "good.png")
    change_byte(file, NOISE[0, 1, 31, 300:304])
    for arguments in [first, ["capture", description, *SMALL, "-o"]]:
        message = refusal(*arguments, tmp_path / "bad.npy")
        assert f"{file.name}: " in message
        assert "is damaged" in message
    assert not (tmp_path / "bad.npy").exists()


def test_a_file_that_a_series_has_left_behind_is_verified(refusal, tmp_path):
    files = [tmp_path / f"run_{number}.mat" for number in range(2)]
    for file in files:
        # The samples are followed by more of the same variable.
        scipy.io.savemat(file, {"scan": {"rf": NOISE[:1].T, "rest": NOISE[1:]}}, do_compression=True)
    change_byte(files[0], NOISE[0, 1, 31, 300:304])
    description = describe(tmp_path, REVERSED.replace("'rf'", "'scan.rf'"))
    message = refusal("capture", description, *files, *SMALL, "-o", tmp_path / "a.npy")
    assert "run_0.mat: the compressed data at byte 136 is damaged" in message


def test_a_parameter_from_a_large_compressed_variable_is_verified(cli, refusal, tmp_path):
    np.save(tmp_path / "rf.npy", FRAME)
    setup = {"before": NOISE[:4].T, "c": 1540.0, "after": NOISE[4:].T}
    scipy.io.savemat(tmp_path / "setup.mat", {"setup": setup}, do_compression=True)
    timing = TIMING.replace("1540", "{ file = 'setup.mat', array = 'setup.c' }")
    arguments = ["capture", describe(tmp_path, timing=timing), *SMALL, "-o", tmp_path / "a.npy"]
    cli(*arguments)
    change_byte(tmp_path / "setup.mat", NOISE[20, 0, 0, :4])
    assert "setup.mat: the compressed data at byte 136 is damaged" in refusal(*arguments)


def test_python_refuses_a_frame_of_a_damaged_array(tmp_path):
    import glbeam

    SAVERS["mat"](tmp_path / "rf.mat")
    description = describe(tmp_path, f"file = 'rf.mat'; {REVERSED}")
    np.testing.assert_array_equal(glbeam.load(description)[0], NOISE[0])
    change_byte(tmp_path / "rf.mat", NOISE[0, 1, 31, 300:304])
    with pytest.raises(ValueError, match="is damaged"):
        glbeam.load(description)[0]


@pytest.mark.unsanitized
def test_a_crash_inside_hdf5_names_the_file(refusal, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.attrs["unit"] = "volt"
    contents = bytearray((tmp_path / "a.h5").read_bytes())
    # The text's length in the global heap, which some releases of HDF5 trust; the others refuse it.
    contents[contents.index(b"volt") - 5] = 0x7F
    (tmp_path / "a.h5").write_bytes(contents)
    assert refusal("info", tmp_path / "a.h5").startswith(f"glbeam: {tmp_path / 'a.h5'}: ")


def test_a_file_from_a_newer_hdf5_says_how_to_save_it_again(refusal, in_place, tmp_path):
    description = describe(tmp_path, f"file = 'rf.h5'; array = 'rf'; {AXES}")
    with h5py.File(tmp_path / "rf.h5", "w", libver=("earliest", "v110")) as file:
        file.create_dataset("rf", data=FRAME[None], compression="gzip")
    in_place(description, traces=64)
    # A layout message of a version that no HDF5 has yet.
    contents = (tmp_path / "rf.h5").read_bytes()
    assert contents.count(b"\3\2\5") == 1
    (tmp_path / "rf.h5").write_bytes(contents.replace(b"\3\2\5", b"\x20\2\5"))
    message = refusal("info", description)
    assert "rf.h5: rf needs a newer HDF5" in message
    assert 'libver=("earliest", "v110")' in message


def test_a_full_disk_under_the_caches_is_survived(binary, tmp_path):
    cache = tmp_path / "cache"
    cache.mkdir()
    script = 'mount -t tmpfs -o size=64k none "$0" || exit 77; cat /dev/zero >"$0/fill"; exec "$@"'
    private_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private_mounts, "true"], check=False).returncode:
        pytest.skip("this user may not mount a small disk")
    np.save(tmp_path / "rf.npy", FRAME)
    capture = [binary, "capture", describe(tmp_path), *SMALL, "-o", tmp_path / "a.npy"]
    command = [*private_mounts, "sh", "-c", script, cache, *capture]
    status = subprocess.run(command, env={**os.environ, "XDG_CACHE_HOME": str(cache)}, check=False).returncode
    if status == 77:
        pytest.skip("this user may not mount a small disk")
    assert status == 0
    assert np.load(tmp_path / "a.npy").any()


@pytest.mark.parametrize(
    ("names", "told"),
    [
        ("run_1 run_10 run_2", "warning: .*run_10.npy before run_2.npy; .*ls -v"),
        ("run_10 run_1", "warning: .*run_10.npy before run_1.npy"),
        ("day10/a day9/a", "warning: .*day10/a.npy before day9/a.npy"),
        ("a_10_1 a_1_10", "warning: .*a_10_1.npy before a_1_10.npy"),
        ("a_1_10 a_1_2 a_2_1", "warning: .*a_1_10.npy before a_1_2.npy;"),
        ("1_left 10_middle 2_right", "warning: .*10_middle.npy before 2_right.npy"),
        ("run_10 run_9 run_8", "note: the files are taken in the order given"),
        ("run_2 run_010 run_11", None),
        ("a_1_10 a_2_1 a_10_1", None),
        ("a/run_10 b/run_1", None),
    ],
)
def test_a_series_in_a_shell_s_order(cli, tmp_path, names, told):
    files = [f"{name}.npy" for name in names.split()]
    for file in files:
        (tmp_path / file).parent.mkdir(exist_ok=True)
        np.save(tmp_path / file, FRAME)
    result = cli("capture", describe(tmp_path), *files, *SMALL, "-o", "image.npy", cwd=tmp_path)
    lines = [line for line in result.stderr.splitlines() if "order given" in line]
    assert [bool(re.search(told, line)) for line in lines] == ([True] if told else [])
