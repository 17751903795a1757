"""`.bp` files through `glbeam capture`: the samples, and files whose echoes are worked out here."""

import echoes as e
import numpy as np
import pytest
from bp_files import HEXDOPPLER, TPW, XDOPPLER, write_bp
from scanner import as_int16, forces_echoes
from scipy.linalg import hadamard

pytest_plugins = ["echoes"]

SLICE = [(-3, 0, 12), (2, 0, 20)]
VOLUME = [(-1.5, 2, 10), (2, -1, 16)]
TARGETS = {
    "forces_48": SLICE,
    "forces_20_v1": [(-1, 0, 8), (1.5, 0, 14)],
    "uforces_8": SLICE,
    "forces_32_chirp": SLICE,
    "hercules_24": VOLUME,
    "tpw_17": VOLUME,
}


@pytest.mark.parametrize("name", TARGETS)
def test_targets_are_in_place_with_no_options(capture, sample, name):
    image = capture(sample(f"{name}.bp"))
    shallow, deep = TARGETS[name]
    divide = np.searchsorted(image.z, (shallow[2] + deep[2]) / 2)
    values = image.values
    for target, other_half in ((shallow, slice(divide, None)), (deep, slice(divide))):
        image.values = values.copy()
        image.values[:, other_half] = 0
        assert np.all(np.abs(np.subtract(image.peak(), target)) <= (0.1, 0.1, 0.05)), image.peak()


def test_the_notch_is_the_brightest_point_above_the_back_wall(capture, sample):
    image = capture(sample("notch_forces_48.bp"), "--f-number=0.5", "--x=-12:12:241", "--z=16:36:401")
    assert np.all(np.abs(np.subtract(image.peak(), (-2.1, 0, 20.05))) <= (0.11, 0, 0.06)), image.peak()


# Nothing is the same along x and y, so that no exchange of the two goes unseen.
PITCH = np.array([0.25e-3, 0.2e-3])
TIME_OFFSET = 0.4e-6
TIMES = e.clock(-TIME_OFFSET, 320)


def lines(columns, rows):
    return e.line(columns, PITCH[0]), e.line(rows, PITCH[1], e.Y)


def xdoppler_halves(columns, rows):
    columns, rows = lines(columns, rows)
    first = e.analytic([e.plane(0, a) for a in (-8, 1, 7)], columns, TIMES, e.VOLUME_TARGET, e.Y)
    return first, e.analytic([e.plane(a) for a in (-5, 9)], rows, TIMES, e.VOLUME_TARGET, e.X)


def xdoppler_block(file):
    return file.add("3i", 3, 2, file.add("5f", -8, 1, 7, -5, 9))


def hexdoppler_halves(columns, rows, bins):
    """Each crossing hears on its own, and a line adds those along it with the signs of their bins."""
    columns, rows = lines(columns, rows)
    heard = np.array([e.analytic([e.plane(0)], columns + row, TIMES, e.VOLUME_TARGET)[0] for row in rows])
    signs = (np.repeat(hadamard(n), len(side) // n, 1) for n, side in zip(bins, (rows, columns), strict=True))
    return np.einsum("er,rcs->ecs", next(signs), heard), np.einsum("ec,rcs->ers", next(signs), heard)


def on_channels(first, second, separate):
    """The columns receive the first half. Separate channels are the rows and then the columns."""
    channels = first.shape[1] + second.shape[1] if separate else max(first.shape[1], second.shape[1])
    traces = np.random.default_rng(0).normal(0, 100, (len(first) + len(second), channels, len(TIMES)))
    start = second.shape[1] if separate else 0
    traces[: len(first), start : start + first.shape[1]] = first.real
    traces[len(first) :, : second.shape[1]] = second.real
    return traces


def doppler_file(path, halves, separate, kind, block, **options):
    counts = np.array([halves[0].shape[1], halves[1].shape[1]])
    options = {"pitch": PITCH, "origin": (counts - 1) * PITCH / 2, "time_offset": TIME_OFFSET} | options
    return write_bp(path, on_channels(*halves, separate), kind, block, **options)


@pytest.mark.parametrize(
    ("version", "columns", "rows", "separate"),
    [(2, 16, 16, False), (2, 16, 16, True), (3, 16, 24, True), (3, 16, 24, False), (4, 24, 16, True)],
)
def test_xdoppler_sums_both_halves(in_place, tmp_path, version, columns, rows, separate):
    halves = xdoppler_halves(columns, rows)
    file = doppler_file(tmp_path / "x.bp", halves, separate, XDOPPLER, xdoppler_block, version=version)
    in_place(file, traces=3 * columns + 2 * rows, targets=e.VOLUME_TARGET)


@pytest.mark.parametrize(
    ("version", "bin_lines", "separate"), [(2, (0, 0), False), (3, (0, 0), True), (4, (2, 1), True)]
)
def test_hexdoppler_decodes_each_half_on_its_own(in_place, tmp_path, version, bin_lines, separate):
    def block(file):
        return file.add("4i", 8, 32, *bin_lines)

    halves = hexdoppler_halves(32, 16, (8, 32))
    file = doppler_file(tmp_path / "hex.bp", halves, separate, HEXDOPPLER, block, version=version, coded=True)
    in_place(file, "--no-hercules-weight", traces=2 * 16 * 32, targets=e.VOLUME_TARGET)


@pytest.mark.parametrize(
    ("options", "shift"),
    [
        ({"origin": (16, 24) * PITCH / 2}, -PITCH / 2),
        ({"origin": (0, 0), "elements": (24, 16)}, (15, 23) * PITCH / 2),
    ],
    ids=["half the outer size", "element counts"],
)
def test_the_channels_are_told_apart_wherever_the_origin_is(in_place, tmp_path, options, shift):
    columns, rows = lines(16, 24)
    first = e.analytic([e.plane(0)], columns, TIMES, e.VOLUME_TARGET, e.Y)
    halves = first, e.analytic([e.plane(0)], rows, TIMES, e.VOLUME_TARGET, e.X)

    def block(file):
        return file.add("3i", 1, 1, file.add("2f", 0, 0))

    file = doppler_file(tmp_path / "x.bp", halves, True, XDOPPLER, block, version=4, **options)
    in_place(file, traces=40, targets=e.VOLUME_TARGET + np.append(shift, 0))


@pytest.mark.parametrize("scheme", ["xdoppler", "hexdoppler"])
def test_descriptions_have_the_doppler_schemes_too(in_place, tmp_path, scheme):
    if scheme == "xdoppler":
        halves, options, traces = xdoppler_halves(16, 24), [], 3 * 16 + 2 * 24
        keys = f"receive_on = {3 * ['columns'] + 2 * ['rows']}\n"
        keys += "angles_deg = [-8, 1, 7, -5, 9]\ntime_zero = 'origin'"
    else:
        halves, options, traces = hexdoppler_halves(16, 32, (16, 16)), ["--no-hercules-weight"], 2 * 16 * 32
        keys = ""
    columns, rows = halves[0].shape[1], halves[1].shape[1]
    np.save(tmp_path / "rf.npy", np.roll(on_channels(*halves, True), columns, 1))
    (tmp_path / "rf.toml").write_text(
        f"""version = 1
        data = {{ file = "rf.npy", axes = ["event", "channel", "sample"] }}
        probe = {{ type = "row-column", pitch_mm = [0.25, 0.2], elements = [{columns}, {rows}] }}
        [timing]
        sampling_frequency_mhz = 20
        start_time_us = -0.4
        sound_speed_m_per_s = 1540
        center_frequency_mhz = 5
        [transmit]
        type = "{scheme}"
        {keys}"""
    )
    in_place(tmp_path / "rf.toml", *options, traces=traces, targets=e.VOLUME_TARGET)


SENT = e.FC / 2
BUBBLE = e.TARGETS[1:]
SWEEP = (10e-6, 2e6, 3e6)


def burst(order, cycles=4):
    """A harmonic is that power of the analytic pulse."""
    return lambda times: np.exp(-((times * SENT / (0.55 * cycles)) ** 2) + 2j * np.pi * SENT * times) ** order


def chirp(order):
    def shape(times):
        duration, start, end = SWEEP
        taper = np.sin(np.pi / 2 * np.clip((0.5 - np.abs(times) / duration) * 10, 0, 1)) ** 2
        return taper * np.exp(1j * np.pi * order * (start + end + (end - start) * times / duration) * times)

    return shape


def plane_echoes(target, shape):
    return e.analytic([e.plane(0)], e.line(), e.clock(samples=600), target, shape=shape)


def plane_wave_file(path, traces, **options):
    def block(file):
        return file.add("2i", file.add("f", 0), file.add("B", 0x22))

    return write_bp(path, traces, TPW, block, origin=(15.5 * 0.3e-3, 0), **options)


def brightest(capture, file, *options):
    grid = ["--x=-3:3:31", "--y=0:0:1", "--z=4:19:301", "--f-number=0", "--precision=full"]
    return np.abs(capture(file, *grid, *options).values).max()


@pytest.mark.parametrize("mixed", [False, True], ids=["rf", "iq"])
@pytest.mark.parametrize(("shape", "emission"), [(burst, (4, SENT)), (chirp, SWEEP)], ids=["burst", "chirp"])
def test_a_harmonic_is_in_place_and_its_fundamental_25_db_down(
    in_place, capture, tmp_path, shape, emission, mixed
):
    def file(order):
        traces = plane_echoes(BUBBLE, shape(order))
        stored = traces * np.exp(-2j * np.pi * e.FC * e.clock(samples=600)) if mixed else traces.real
        return plane_wave_file(tmp_path / "scan.bp", stored, emission=emission)

    assert "harmonic" in in_place(file(2), traces=32, targets=BUBBLE).stderr
    assert brightest(capture, file(1)) < 32 * 10 ** (-25 / 20)
    in_place(file(1), "--center-frequency=2.5", traces=32, targets=BUBBLE)


def test_the_fundamental_of_a_short_pulse_is_25_db_down_too(capture, tmp_path):
    fundamental, harmonic = (
        brightest(
            capture,
            plane_wave_file(
                tmp_path / "scan.bp", plane_echoes(BUBBLE, burst(order, 2)).real, emission=(2, SENT)
            ),
        )
        for order in (1, 2)
    )
    assert 20 * np.log10(fundamental / harmonic) < -25


@pytest.mark.parametrize(
    ("version", "flags", "demodulation"), [(2, 0, e.FC), (3, 0, 0), (3, 1, e.FC), (4, 1, e.FC), (4, 0, e.FC)]
)
def test_pulse_inversion_leaves_only_what_is_not_linear(in_place, tmp_path, version, flags, demodulation):
    # This echo is in the harmonic's band, so no filter can remove it.
    linear, bubble = 30 * plane_echoes(BUBBLE * 1.02, burst(2)), plane_echoes(BUBBLE, burst(2))
    traces = np.concatenate([bubble + linear, bubble - linear]).real
    if flags or version == 4:
        traces = traces.sum(0, keepdims=True)
    options = {
        "version": version,
        "contrast": (2, flags),
        "emission": (4, SENT),
        "demodulation": demodulation,
    }
    in_place(plane_wave_file(tmp_path / "a2.bp", traces, **options), traces=64, targets=BUBBLE)


def test_a_live_client_keeps_its_own_filter_whatever_it_says_was_sent(serve, client):
    serve()
    client.kaiser()
    frame = as_int16(forces_echoes())
    plain = client.beamform(client.parameters(), frame)
    for emission in ({"sine": (2, SENT)}, {"sine": (2, 5)}, {"kind": 1, "chirp": SWEEP}):
        np.testing.assert_array_equal(
            client.beamform(client.parameters(emission_parameters=emission), frame), plain
        )
    for changes, cause in [
        ({"acquisition_kind": 12}, "ULM"),
        ({"acquisition_kind": 13}, "kind 13 is unknown"),
        ({"channel_mapping": [0]}, "channel_mapping[0] and [1] are both 0; it has no default"),
    ]:
        buffer = client.ffi.from_buffer(frame)
        assert not client.beamform_data(
            client.parameters(**changes), buffer, frame.nbytes, client.ffi.NULL, 60000
        )
        assert cause in client.cause()


def test_a_live_client_may_push_its_mapping_after_its_parameters(serve, client):
    serve()
    client.kaiser()
    frame = as_int16(forces_echoes())
    expected = client.beamform(client.parameters(), frame)
    client.ok(client.push_simple_parameters(client.parameters(channel_mapping=[0])))
    assert not client.push(frame)
    client.ok(client.push_channel_mapping(list(range(len(frame))), len(frame)))
    client.ok(client.push(frame))
    image = np.zeros_like(expected)
    client.ok(client.last_frames(image))
    np.testing.assert_array_equal(image, expected)
