% Generated from meta/*.meta. Do not edit.
function [settings, units] = declaredSettings()
% Name, group, kind, unit, least, most, and whether it is an index.
settings = {
  'x', 'Beamforming', 'axis', 'mm', -Inf, Inf, false
  'y', 'Beamforming', 'axis', 'mm', -Inf, Inf, false
  'z', 'Beamforming', 'axis', 'mm', -Inf, Inf, false
  'basis', 'Beamforming', 'reals', '', -Inf, Inf, false
  'transmits', 'Beamforming', 'int', '', 1, 16384, false
  'transmit_list', 'Beamforming', 'list', '', -Inf, Inf, true
  'per_transmit', 'Beamforming', 'bool', '', -Inf, Inf, false
  'decode', 'Beamforming', 'word', '', -Inf, Inf, false
  'sound_speed', 'Beamforming', 'real', 'm/s', 100, 20000, false
  'f_number', 'Beamforming', 'real', '', 0, 100, false
  'window', 'Beamforming', 'word', '', -Inf, Inf, false
  'fit_window', 'Beamforming', 'bool', '', -Inf, Inf, false
  'receiver_weights', 'Beamforming', 'reals', '', -Inf, Inf, false
  'transmit_weights', 'Beamforming', 'reals', '', -Inf, Inf, false
  'trace_weights', 'Beamforming', 'reals', '', -Inf, Inf, false
  'transmit_apodization', 'Beamforming', 'bool', '', -Inf, Inf, false
  'interpolation', 'Beamforming', 'word', '', -Inf, Inf, false
  'beamformer', 'Beamforming', 'word', '', -Inf, Inf, false
  'filter', 'Beamforming', 'word', '', -Inf, Inf, false
  'decimation', 'Beamforming', 'int', '', 1, 256, false
  'filter_taps', 'Beamforming', 'reals', '', -Inf, Inf, false
  'filter_shift', 'Beamforming', 'real', 'MHz', -1000, 1000, false
  'time_offset', 'Beamforming', 'real', 'us', -100000, 100000, false
  'center_frequency', 'Beamforming', 'real', 'MHz', 0.001, 1000, false
  'dead_channels', 'Beamforming', 'list', '', -Inf, Inf, true
  'hercules_weight', 'Beamforming', 'bool', '', -Inf, Inf, false
  'mute_direct_wave', 'Beamforming', 'real', '', 0, 1000, false
  'precision', 'Beamforming', 'word', '', -Inf, Inf, false
  'subarray', 'Beamforming', 'real', '', 0.01, 1, false
  'diagonal_loading', 'Beamforming', 'real', '', 0.0001, 1000, false
  'depth_averaging', 'Beamforming', 'real', '', 0, 16, false
  'max_lag', 'Beamforming', 'real', '', 0.001, 1, false
  'gcf_cutoff', 'Beamforming', 'int', '', 0, 16, false
  'average', 'Beamforming', 'int', '', 1, 256, false
  'algorithm', 'Beamforming', 'word', '', -Inf, Inf, false
  'medium', 'Beamforming', 'medium', '', -Inf, Inf, false
  'path', 'Beamforming', 'path', '', -Inf, Inf, false
  'refract_lens', 'Beamforming', 'bool', '', -Inf, Inf, false
  'element_delays', 'Beamforming', 'reals', 'ns', -Inf, Inf, false
  'estimate_delays', 'Beamforming', 'bool', '', -Inf, Inf, false
  'find_surface', 'Beamforming', 'bool', '', -Inf, Inf, false
  'focus_layer', 'Beamforming', 'int', '', 0, 7, true
  'sector', 'Beamforming', 'bool', '', -Inf, Inf, false
  'azimuth', 'Beamforming', 'axis', 'deg', -Inf, Inf, false
  'elevation', 'Beamforming', 'axis', 'deg', -Inf, Inf, false
  'distance', 'Beamforming', 'axis', 'mm', -Inf, Inf, false
  'apex_x', 'Beamforming', 'real', 'mm', -100000, 100000, false
  'apex_y', 'Beamforming', 'real', 'mm', -100000, 100000, false
  'apex_z', 'Beamforming', 'real', 'mm', -100000, 100000, false
  'white_level', 'Display', 'real', 'dB', -800, 800, false
  'dynamic_range', 'Display', 'real', 'dB', 1, 200, false
  'gain', 'Display', 'real', 'dB', -200, 200, false
  'depth_gain', 'Display', 'real', 'dB/cm', -100, 100, false
  'gamma', 'Display', 'real', '', 0.1, 10, false
  'compression', 'Display', 'word', '', -Inf, Inf, false
  'colormap', 'Display', 'word', '', -Inf, Inf, false
  'velocity_range', 'Display', 'real', 'mm/s', 0.001, 100000, false
  'flow_level', 'Display', 'real', 'dB', -800, 800, false
  'view', 'Display', 'word', '', -Inf, Inf, false
  'opacity', 'Display', 'real', '', 0, 1, false
  'opacity_curve', 'Display', 'reals', '', -Inf, Inf, true
  'shading', 'Display', 'real', '', 0, 1, false
  'clip_x_min', 'Display', 'real', 'mm', -100000, 100000, false
  'clip_x_max', 'Display', 'real', 'mm', -100000, 100000, false
  'clip_y_min', 'Display', 'real', 'mm', -100000, 100000, false
  'clip_y_max', 'Display', 'real', 'mm', -100000, 100000, false
  'clip_z_min', 'Display', 'real', 'mm', -100000, 100000, false
  'clip_z_max', 'Display', 'real', 'mm', -100000, 100000, false
  'slice', 'Display', 'word', '', -Inf, Inf, false
  'slice_x', 'Display', 'real', 'mm', -100000, 100000, false
  'slice_y', 'Display', 'real', 'mm', -100000, 100000, false
  'slice_z', 'Display', 'real', 'mm', -100000, 100000, false
  'slice_turn', 'Display', 'real', 'deg', -360, 360, false
  'slice_tilt', 'Display', 'real', 'deg', -360, 360, false
  'camera_azimuth', 'Display', 'real', 'deg', -360, 360, false
  'camera_elevation', 'Display', 'real', 'deg', -90, 90, false
  'zoom', 'Display', 'real', '', 0.1, 1000, false
  'pan_right', 'Display', 'real', 'mm', -100000, 100000, false
  'pan_down', 'Display', 'real', 'mm', -100000, 100000, false
  'width', 'Display', 'int', '', 16, 8192, false
  'height', 'Display', 'int', '', 16, 8192, false
  'axes', 'Display', 'bool', '', -Inf, Inf, false
  'title', 'Display', 'text', '', -Inf, Inf, false
  'background', 'Display', 'word', '', -Inf, Inf, false
  'print_width', 'Display', 'real', 'mm', 5, 2000, false
  'print_height', 'Display', 'real', 'mm', 5, 2000, false
  'dpi', 'Display', 'real', '', 10, 2400, false
  'font_size', 'Display', 'real', '', 3, 72, false
  'distance_marks', 'Display', 'reals', 'mm', -Inf, Inf, false
  'region_marks', 'Display', 'reals', 'mm', -Inf, Inf, false
  'rectangle_marks', 'Display', 'reals', 'mm', -Inf, Inf, false
  'mark_targets', 'Display', 'int', '', 0, 1000, false
  'movie_rate', 'Display', 'real', 'Hz', 0.1, 240, false
  'target_count', 'Display', 'int', '', 1, 1000000, false
  'target_threshold', 'Display', 'real', 'dB', 0, 800, false
  'crop_to_sector', 'Display', 'bool', '', -Inf, Inf, false
  'mode', 'Doppler', 'word', '', -Inf, Inf, false
  'ensemble', 'Doppler', 'int', '', 2, 1024, false
  'ensemble_step', 'Doppler', 'int', '', 1, 1000000, false
  'clutter_filter', 'Doppler', 'word', '', -Inf, Inf, false
  'clutter_cutoff', 'Doppler', 'int', '', 0, 1023, false
  'auto_cutoff', 'Doppler', 'bool', '', -Inf, Inf, false
  'clutter_upper_cutoff', 'Doppler', 'int', '', 1, 1024, false
  'clutter_block', 'Doppler', 'int', '', 4, 65535, false
  'clutter_frequency', 'Doppler', 'real', 'Hz', 0.0001, 5000000, false
  'clutter_order', 'Doppler', 'int', '', 1, 16, false
  'vector_smoothing', 'Doppler', 'real', 'mm', 0, 100, false
  'frame_rate', 'Doppler', 'real', 'Hz', 0.001, 10000000, false
  'acquisition', 'Source', 'int', '', 0, 1000000, true
  'frames', 'Source', 'span', '', -Inf, Inf, true
  'ulm_map', 'Localization', 'word', '', -Inf, Inf, false
  'ulm_threshold', 'Localization', 'real', 'dB', -800, 800, false
  'ulm_link_distance', 'Localization', 'real', 'mm', 0.0001, 1000, false
  'ulm_min_length', 'Localization', 'int', '', 2, 100000, false
  'ulm_smoothing', 'Localization', 'int', '', 2, 1000, false
  'ulm_scale', 'Localization', 'int', '', 1, 64, false
};
% Each unit, and its size in SI units.
units = {
  '', 1
  'Hz', 1
  'MHz', 1e6
  'dB', 1
  'dB/cm', 1
  'deg', 1
  'm/s', 1
  'mm', 1e-3
  'mm/s', 1e-3
  'ns', 1e-9
  'us', 1e-6
};
end
