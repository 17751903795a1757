"""Linux's own tests of each format, whose images `cli` also compares with Linux's."""

# ruff: noqa: F401
from test_containers import test_npz_holds_samples_and_values
from test_outputs import (
    test_mat_has_the_values_and_their_axes,
    test_npy_is_frame_z_y_x,
    test_nrrd_has_the_envelope_with_spacing_and_origin_in_mm,
    test_png_and_targets_show_the_brightest_target_in_its_place,
    test_simulated_channel_data_gives_the_demo_s_image,
    test_uff_places_every_pixel,
    written,
)
from test_read_bp import test_targets_are_in_place_with_no_options, test_xdoppler_sums_both_halves
from test_read_description import (
    test_an_output_never_replaces_the_described_samples,
    test_damaged_and_unknown_compression_get_one_line,
    test_every_container_and_order_gives_the_same_bytes,
    test_probes_and_waves,
)
from test_read_mfmc import test_focal_laws_with_delays
from test_read_must import test_brain_common_source, test_iq_frames_with_elements_switched_off
from test_read_uff import test_bad_files_get_one_line, test_picmus, test_plane_waves_with_delays_and_frames
from test_read_verasonics import test_units_connector_peak_lens_and_frame_ring
from test_read_zea import test_current_with_blosc_pulse_peak_and_lens, test_every_codec_of_blosc

pytest_plugins = ["echoes"]
