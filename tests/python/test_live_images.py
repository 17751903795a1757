"""What a client gets from a real `glbeam serve`."""

import json
import re
import struct
import subprocess
import sys

import numpy as np
import pytest
from scanner import (
    AMPLITUDE,
    ELEMENTS,
    FREQUENCY,
    LINES,
    PATIENCE_MS,
    PITCH,
    RATE,
    SAMPLES,
    SPEED,
    TARGET,
    as_int16,
    counted,
    echoes,
    encoded,
    forces_echoes,
)
from scipy.signal.windows import tukey

FULL_SUM = AMPLITUDE * LINES * LINES
AT_TARGET = (32, 20)
# Sizes, then the offset of every member, of ogl_beamforming's version 33.
PARAMETERS = """
    das_voxel_transform 0 xdc_transform 64 xdc_element_pitch 128 raw_data_dimensions 136
    focal_vector 144 transmit_receive_orientation 152 sample_count 156 channel_count 160
    acquisition_count 164 acquisition_kind 168 decode_mode 172 sampling_mode 176 time_offset 180
    single_focus 184 single_orientation 188 output_points 192 sampling_frequency 208
    demodulation_frequency 212 speed_of_sound 216 f_number 220 interpolation_mode 224
    coherency_weighting 228 decimation_rate 232 contrast_mode 236 emission_parameters 240
    readi_group_count 256 readi_group 260"""
LAYOUTS = {
    ("Parameters", 264): PARAMETERS,
    ("SimpleParameters", 3728): PARAMETERS
    + """
    channel_mapping 264 sparse_elements 776 transmit_receive_orientations 1288 steering_angles 1544
    focal_depths 2568 compute_stages 3592 compute_stage_parameters 3656 compute_stages_count 3720
    data_kind 3724""",
    ("EmissionParameters", 16): "kind 0 sine 4 chirp 4",
    ("FilterParameters", 24): "kind 0 sampling_frequency 4 complex 8 kaiser 12 matched_chirp 12",
    ("LiveImagingParameters", 208): """
    active 0 save_enabled 4 save_active 8 acquisition_kind 12 acquisition_kind_enabled_flags 16
    transmit_power 24 image_plane_offsets 28 tgc_control_points 44 save_name_tag_length 76
    save_name_tag 80""",
    ("ComputeStatsTable", 2248): "shader_count 0 shader_ids 8 times 72 rf_time_deltas 2120",
}


def peak(image):
    return np.unravel_index(np.abs(image).argmax(), image.shape)


def error_db(image, expected):
    return 20 * np.log10(np.linalg.norm(image - expected) / np.linalg.norm(expected))


def write_bp(path, frame):
    """The examples' acquisition, as a version 2 file."""
    transform = np.eye(4)
    transform[3, :2] = ELEMENTS[-1]
    header = struct.pack("<Q2I4I5i", 0x5042504D455AFECA, 2, 0, LINES * SAMPLES, LINES, 1, 1, 0, 200, 0, 1, 0)
    header += struct.pack("<3fi3I16f", RATE, FREQUENCY, SPEED, -1, SAMPLES, LINES, LINES, *transform.ravel())
    header += struct.pack("<5f5i3fI", PITCH, PITCH, 0, 0, 0, 0, 184, 0, -1, -1, np.inf, 0, 0, 0x12)
    path.write_bytes(header + frame.tobytes())


def test_structs_have_the_layout_of_version_33(client, build, tmp_path):
    checks = []
    for (name, size), members in LAYOUTS.items():
        offsets = {member: int(offset) for member, offset in re.findall(r"(\w+) (\d+)", members)}
        declared = client.ffi.typeof(f"Beamformer{name}")
        assert {member: field.offset for member, field in declared.fields} == offsets
        assert client.ffi.sizeof(declared) == size
        checks.append(f"sizeof(Beamformer{name}) == {size}")
        checks += [
            f"offsetof(Beamformer{name}, {member}) == {offset}"
            for member, offset in offsets.items()
            if member not in ("sine", "chirp", "kaiser", "matched_chirp")
        ]
    source = tmp_path / "layout.c"
    source.write_text(
        "#include <stddef.h>\n" + "".join(f'_Static_assert({check}, "");\n' for check in checks)
    )
    for header in ("ogl_beamformer_lib.h", "matlab/ogl_beamformer_lib_matlab.h"):
        strict = ["-std=c11", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only"]
        subprocess.run(["cc", *strict, "-include", build / "generated" / header, source], check=True)
    assert client.get_api_version() == 33
    assert [client.LibErrorKind_RFDataSizeOverflow, client.ShaderKind_Sum, client.SamplingMode_4X] == [
        20,
        8,
        1,
    ]


@pytest.mark.unsanitized
def test_the_library_needs_only_libc_and_exports_only_its_header(build):
    def listed(*command):
        return subprocess.check_output([*command, build / "ogl_beamformer_lib.so"], text=True)

    needed = set(re.findall(r"NEEDED.*\[(.*?)\.so", listed("readelf", "--dynamic")))
    assert {name for name in needed if not name.startswith("ld-linux") and not name.endswith("san")} == {
        "libc"
    }
    declared = re.findall(r"(beamformer_\w+)\(", (build / "generated/ogl_beamformer_lib.h").read_text())
    assert sorted(listed("nm", "--dynamic", "--defined-only", "-j").split()) == sorted(declared)


def test_the_examples_get_the_image_of_capture(serve, root, build, cli, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)

    page = (root / "docs/drop-in.md").read_text()
    for language, file in (("c", "stream.c"), ("python", "stream.py")):
        (tmp_path / file).write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    prefix = tmp_path / "installed"
    for part in ("client", "link"):
        run("cmake", "--install", build / "bindings" / part, "--prefix", prefix)
    assert (prefix / "share/glbeam/matlab/+OGLBeamformerFilterParameters/MatchedChirp.m").is_file()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(stream C)\nfind_package(glbeam REQUIRED)\n"
        "add_executable(stream stream.c)\ntarget_link_libraries(stream glbeam::client)\n"
    )
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja")
    run("cmake", "--build", "out")

    frames = as_int16(np.stack([forces_echoes(TARGET * scale) for scale in (0.8, 0.9, 1)]))
    frames.tofile(tmp_path / "frames.bin")
    write_bp(tmp_path / "last.bp", frames[-1])
    options = ["--x=-4:4:33", "--z=6:14:65", "--f-number=1", "--decimation=2"]
    cli("capture", "last.bp", *options, "-o", "captured.npy", cwd=tmp_path)
    expected = np.sqrt(2) * np.load(tmp_path / "captured.npy").squeeze()
    assert peak(expected) == AT_TARGET

    serve()
    files = prefix / "include/ogl_beamformer_lib_python_ffi.h", next(prefix.rglob("ogl_beamformer_lib.so"))
    for command in (["out/stream"], [sys.executable, "stream.py", *files]):
        run(*command)
        assert error_db(np.fromfile(tmp_path / "image.bin", np.complex64).reshape(65, 33), expected) < -50
        (tmp_path / "image.bin").unlink()


def test_stages_keep_the_original_scale(serve, client):
    serve()
    analytic = forces_echoes()
    rf = as_int16(analytic)

    def assert_gain(gain, frame=rf, dtype=np.complex64, rel=0.01, **changes):
        image = client.beamform(client.parameters(**changes), frame, dtype)
        assert peak(image) == AT_TARGET
        assert image[AT_TARGET] == pytest.approx(gain * FULL_SUM, rel=rel)

    client.kaiser()
    assert_gain(np.sqrt(2))
    assert_gain(np.sqrt(2), coherency_weighting=1)
    # Four samples a period leave interpolation a loss, until they are at baseband.
    assert_gain(1, dtype=np.float32, rel=0.1, **client.stages("Decode", "DAS"))
    assert_gain(1, **client.stages("Decode", "CudaHilbert", "DAS"))
    baseband = analytic * np.exp(-2j * np.pi * FREQUENCY * np.arange(SAMPLES) / RATE)
    iq = {"data_kind": client.DataKind_Float32Complex, **client.stages("Decode", "DAS")}
    assert_gain(1, np.ascontiguousarray(baseband, np.complex64), **iq)

    # In 2X sampling the second sample of a pair follows a quarter of a period after the first.
    pairs = np.arange(SAMPLES) // 2 / FREQUENCY + np.arange(SAMPLES) % 2 / (4 * FREQUENCY)
    client.kaiser(shape=(2e6, 5.65, 36), rate=FREQUENCY)
    assert_gain(np.sqrt(2), as_int16(forces_echoes(times=pairs)), sampling_frequency=2 * FREQUENCY)

    def chirp(lag):
        taper = np.interp(lag, np.linspace(-4e-6, 4e-6, 1001), tukey(1001, 0.2))
        return taper * np.exp(2j * np.pi * (5.5e6 + 3e6 / 8e-6 * lag / 2) * lag)

    matched = {"kind": client.FilterKind_MatchedChirp, "sampling_frequency": RATE / 2, "complex": 1}
    client.ok(
        client.create_filter(client.new("FilterParameters", **matched, matched_chirp=(8e-6, -1e6, 2e6)), 2, 0)
    )
    energy = (tukey(80, 0.2, sym=False) ** 2).sum()
    assert_gain(energy / 2, as_int16(forces_echoes(pulse=chirp)), rel=0.02, compute_stage_parameters=[2])


def test_the_advanced_calls_describe_other_schemes(serve, client):
    serve()
    client.ok(client.reserve_parameter_blocks(16))
    angles = np.radians(np.linspace(-8, 8, LINES))
    target = np.array([1e-3, -1e-3, 10e-3])
    across, along = ELEMENTS - target[0], ELEMENTS - target[1]
    ranges = np.hypot(across, target[2])
    sparse = np.roll(np.arange(LINES), 5)
    volume = {
        "das_voxel_transform": [4e-3, 0, 0, 0, 0, 4e-3, 0, 0, 0, 0, 2e-3, 0, -2e-3, -2e-3, 9e-3, 1],
        "output_points": [5, 5, 5, 0],
    }
    swapped = [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, ELEMENTS[-1], ELEMENTS[-1], 0, 1]
    yz_plane = [0, 4e-3, 0, 0, 0, 0, 2e-3, 0, 0, 0, 0, 0, 0, -2e-3, 9e-3, 1]
    row_ranges = np.hypot(along, target[2])
    # By block: the kind, the frame, other parameters, the target's voxel and the sum of the traces' weights.
    blocks = {
        3: (
            "RCA_TPW",
            echoes(ranges[:, None] + target[1] * np.sin(angles) + target[2] * np.cos(angles)),
            {**volume, "decode_mode": client.DecodeMode_None},
            (2, 1, 3),
            LINES**2,
        ),
        7: (
            "HERCULES",
            encoded(echoes(target[2] + np.hypot(ranges[:, None], along))),
            {**volume, "single_focus": 1, "focal_vector": [0, np.inf]},
            (2, 1, 3),
            LINES * (LINES - 1 + LINES**-0.5),
        ),
        9: (
            "FORCES",
            encoded(echoes(row_ranges[:, None] + row_ranges)),
            {
                "das_voxel_transform": yz_plane,
                "output_points": [5, 5, 1, 0],
                "xdc_transform": swapped,
                "single_orientation": 1,
                "transmit_receive_orientation": 0x21,
            },
            (0, 2, 1),
            LINES**2,
        ),
        15: (
            "UFORCES",
            encoded(echoes(ranges[:, None] + ranges[sparse])),
            {},
            (0, *AT_TARGET),
            LINES * (LINES - 1),
        ),
    }
    mapping = np.random.default_rng(1).permutation(LINES + 2)[:LINES]
    stages = client.stages("Demodulate", "Decode", "DAS")["compute_stages"]
    shapes = {}
    for block, (kind, _, changes, _, _) in blocks.items():
        whole = client.parameters(
            **changes,
            acquisition_kind=getattr(client, f"AcquisitionKind_{kind}"),
            raw_data_dimensions=[LINES * SAMPLES + 6, LINES + 2],
        )
        shapes[block] = list(whole.output_points)[2::-1]
        client.ok(client.push_parameters_at(client.ffi.cast("BeamformerParameters *", whole), block))
        client.ok(client.push_pipeline_at(stages, 3, client.DataKind_Int16, block))
        client.ok(client.set_pipeline_stage_parameters_at(0, 3, block))
        client.ok(client.push_channel_mapping_at(mapping.tolist(), LINES, block))
        client.ok(client.push_sparse_elements_at(sparse[1:].tolist(), LINES - 1, block))
        client.ok(client.push_transmit_receive_orientations_at([0x12] * LINES, LINES, block))
        foci = [value for angle in np.degrees(angles) for value in (angle, np.inf)]
        client.ok(client.push_focal_vectors_at(foci, LINES, block))
        client.kaiser(slot=3, block=block)

    for block, (kind, traces, _, voxel, weight) in blocks.items():
        frame = np.full((LINES + 2, LINES * SAMPLES + 6), 30000, np.int16)
        frame[mapping, :-6] = as_int16(traces).reshape(LINES, -1)
        client.ok(client.push(frame, block % 4, block))
        image = np.zeros(shapes[block], np.complex64)
        client.ok(client.last_frames(image))
        assert peak(image) == voxel, kind
        assert image[voxel] == pytest.approx(np.sqrt(2) * AMPLITUDE * weight, rel=0.01), kind


def test_history_averaging_and_timings(serve, client):
    serve()
    assert client.last_counts(3) == []
    client.ok(client.reserve_parameter_blocks(2))
    client.count_with(0)
    client.count_with(1, output_points=[1, 1, 1, 2], **client.stages("Decode", "DAS", "Sum", "MinMax"))
    for number, tag, block in [(10, 0, 1), (5, 0, 0), (100, 1, 1), (20, 0, 1), (40, 0, 1), (200, 1, 1)]:
        client.ok(client.push(counted(number), tag, block))
    assert client.last_counts(9) == [10, 5, 100, 15, 30, 150]

    unpadded = np.full(17, 7, np.float32)
    client.ok(client.last_frames(unpadded, 3))
    assert unpadded[[0, 16]] == pytest.approx([15, 30], rel=1e-3)
    assert not client.last_frames(np.zeros(3, np.uint8))
    assert client.error() == "ExportSpaceOverflow"

    table = client.new("ComputeStatsTable")
    client.ok(client.compute_timings(table, PATIENCE_MS))
    last = table.shader_count - 1
    assert table.shader_ids[last] == client.ShaderKind_DAS
    assert [0 < row[last] < 60 for row in table.times] == [True] * 6 + [False] * 26
    assert np.count_nonzero(list(table.rf_time_deltas)) == 5

    assert client.maximum_rf_data_size() > 1 << 27
    assert client.maximum_frames_for_simple_parameters(client.parameters()) == 4096
    assert client.maximum_frames_for_simple_parameters(client.parameters(output_points=[2**31 - 1] * 4)) == 0


def test_a_frame_large_enough_to_be_copied_on_threads_arrives_whole(serve, client):
    serve("--precision=full")
    stored = 32767
    frame = np.repeat(np.arange(1, stored + 1, dtype=np.int16), 257)
    for channel in (0, stored // 2, stored // 2 + 1, stored - 1):
        client.count_with(raw_data_dimensions=[257, stored], channel_mapping=[channel])
        client.ok(client.push(frame))
        assert client.last_counts(1) == [channel + 1]


def test_bench_live_reports_a_rate_and_a_right_image(cli):
    live, viewed = json.loads(cli("bench", "live", "live-view", "--json").stdout)["workloads"]
    assert live["error_db"] < -55
    assert viewed["error_db"] == live["error_db"]
    assert viewed["slow_view_ms"] > 0
    assert live["gb_s"] > 0
    assert live["push_to_image_ms"] > 0
