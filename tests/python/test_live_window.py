"""`glbeam serve` with its window, worked with the mouse."""

import numpy as np
import pytest
from desktop import open_window, x_server
from scanner import TARGET, as_int16, forces_echoes

# The middle of each control, at 1280 x 720.
RECORD, STOP, SAVE, NAME_TAG = (43, 89), (175, 155), (153, 545), (260, 545)
POWER_ROW, TGC_3_ROW, YZ_OFFSET_ROW, KIND_ROW = 181, 259, 441, 519
IMAGE_CHOICE = (510, 35)


def brightest_column(screen):
    """Of the view, as a part of its width."""
    view = screen[60:660, 410:1220, 0].astype(int)
    return (view > 200).sum(axis=0).argmax() / view.shape[1] if (view > 200).sum() > 200 else None


def test_controls_tags_recording_and_closing(binary, client, capture, tmp_path):
    with x_server(tmp_path) as environment, open_window(binary, ["serve"], environment, tmp_path) as window:
        window.wait_for(lambda: client.reserve_parameter_blocks(1), "the server")
        client.kaiser()
        client.ok(client.push_simple_parameters(client.parameters()))
        offered = client.new(
            "LiveImagingParameters", active=1, save_enabled=1, acquisition_kind_enabled_flags=0b101
        )
        client.ok(client.set_live_parameters(offered))
        controls = client.get_live_parameters()
        window.at_rest()

        def raises(name):
            flags = []
            window.wait_for(
                lambda: flags.append(client.live_parameters_get_dirty_flag()) or max(flags) >= 0, name
            )
            window.at_rest()
            flags += iter(client.live_parameters_get_dirty_flag, -1)
            assert set(flags) - {-1} == {getattr(client, f"LiveFeedbackFlags_{name}")}

        window.click((286, POWER_ROW))
        raises("TransmitPower")
        assert controls.transmit_power == pytest.approx(0.75, abs=0.03)
        window.click((236, TGC_3_ROW))
        raises("TGCControlPoints")
        assert list(controls.tgc_control_points) == pytest.approx([0, 0, 0.5, 0, 0, 0, 0, 0], abs=0.03)
        window.drag((200, YZ_OFFSET_ROW), (230, YZ_OFFSET_ROW))
        raises("ImagePlaneOffsets")
        assert list(controls.image_plane_offsets) == pytest.approx([0, 3e-3, 0, 0], abs=3e-4)
        window.click((200, KIND_ROW))
        window.click((200, KIND_ROW + 48))
        raises("AcquisitionKind")
        assert controls.acquisition_kind == client.AcquisitionKind_HERCULES
        window.click(NAME_TAG)
        window.keys("a", "numbersign", "numbersign", "Return")
        raises("SaveNameTag")
        assert bytes(controls.save_name_tag)[: controls.save_name_tag_length] == b"a##"
        window.click(SAVE)
        raises("SaveData")
        assert controls.save_active == 1
        window.click(STOP)
        raises("StopImaging")

        recording = tmp_path / "scan.bp"
        (tmp_path / "answer").write_text(f"{recording}\n")
        window.click(RECORD)
        window.wait_for(lambda: not (tmp_path / "answer").exists(), "the file dialog")
        window.at_rest()
        for tag, side in ((client.ViewPlaneTag_XZ, 1), (client.ViewPlaneTag_YZ, -1)):
            client.ok(client.push(as_int16(forces_echoes(TARGET * [side, 1, 1])), tag))
        client.ok(client.last_frames(np.zeros((65, 33), np.complex64)))
        assert brightest_column(window.at_rest()) < 0.45
        window.click(IMAGE_CHOICE)
        window.click((IMAGE_CHOICE[0], IMAGE_CHOICE[1] + 68))
        assert brightest_column(window.at_rest()) > 0.55

        window.click(IMAGE_CHOICE)
        window.click((IMAGE_CHOICE[0], IMAGE_CHOICE[1] + 148))  # All tags
        window.at_rest()
        window.drag((800, 400), (840, 400))
        raises("ImagePlaneOffsets")
        # Both planes lie in y = 0, and the XZ one is found first. Rightwards on the screen is towards -y.
        assert controls.image_plane_offsets[0] < -5e-4

        window.quit()
        assert client.push(as_int16(forces_echoes())) == 0
        assert client.error() == "InvalidAccess"

    recorded = capture(recording, "--x=-4:4:33", "--z=6:14:65")
    assert [recorded.peak(frame) for frame in range(len(recorded.values))] == [(1, 0, 10), (-1, 0, 10)]
