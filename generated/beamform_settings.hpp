// Generated from meta/beamform_settings.meta. Do not edit.
#pragma once

#include "generated/factorized.hpp"
#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {

struct BeamformSettings {
  static constexpr std::string_view heading = "Beamforming";
  std::optional<Axis> x;
  std::optional<Axis> y;
  std::optional<Axis> z;
  std::vector<double> basis;
  std::optional<int> transmits;
  std::vector<int> transmit_list;
  bool per_transmit = false;
  std::optional<Decode> decode;
  std::optional<double> sound_speed;
  std::optional<double> f_number;
  Window window = Window::hann;
  bool fit_window = false;
  std::vector<double> receiver_weights;
  std::vector<double> transmit_weights;
  std::vector<double> trace_weights;
  std::optional<bool> transmit_apodization;
  std::optional<Interpolation> interpolation;
  std::optional<Beamformer> beamformer;
  std::optional<FilterKind> filter;
  std::optional<int> decimation;
  std::vector<double> filter_taps;
  double filter_shift = 0 * 1e6;
  double time_offset = 0 * 1e-6;
  std::optional<double> center_frequency;
  std::vector<int> dead_channels;
  std::optional<bool> hercules_weight;
  double mute_direct_wave = 0 * 1;
  std::optional<Precision> precision;
  double subarray = 0.5 * 1;
  double diagonal_loading = 0.01 * 1;
  double depth_averaging = 0.75 * 1;
  double max_lag = 0.2 * 1;
  int gcf_cutoff = 2;
  int average = 1;
  Algorithm algorithm = Algorithm::direct;
  std::optional<Medium> medium;
  std::optional<WavePath> path;
  bool refract_lens = false;
  std::vector<double> element_delays;
  bool estimate_delays = false;
  bool find_surface = false;
  std::optional<int> focus_layer;
  std::optional<bool> sector;
  std::optional<Axis> azimuth;
  std::optional<Axis> elevation;
  std::optional<Axis> distance;
  std::optional<double> apex_x;
  std::optional<double> apex_y;
  std::optional<double> apex_z;
  bool operator==(const BeamformSettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, BeamformSettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo x_info{"x", "Lateral positions: first, last and number of points.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(x_info, group.x);
  static constexpr SettingInfo y_info{"y", "Elevation positions: first, last and number of points.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(y_info, group.y);
  static constexpr SettingInfo z_info{"z", "Depths: first, last and number of points.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(z_info, group.z);
  static constexpr SettingInfo basis_info{"basis", "Tilts the grid: the directions that x, y and z are counted along, as nine numbers.", "", 1, 0, 0, 0, 0};
  visitor(basis_info, group.basis);
  static constexpr SettingInfo transmits_info{"transmits", "A demo fires this many events; a file keeps this many evenly spaced decoded events.", "", 1, 1, 16384, 1, 16384};
  visitor(transmits_info, group.transmits);
  static constexpr SettingInfo transmit_list_info{"transmit_list", "The decoded events to keep, counted from 0, such as 0,4,10-20. Default: all.", "", 1, 0, 0, 0, 0};
  visitor(transmit_list_info, group.transmit_list);
  static constexpr SettingInfo per_transmit_info{"per_transmit", "Give an image for each decoded event, in place of their sum.", "", 1, 0, 0, 0, 0};
  visitor(per_transmit_info, group.per_transmit);
  static constexpr SettingInfo decode_info{"decode", "How to undo the transmit code; matrix is by the source's own weights. Default: as recorded.", "", 1, 0, 0, 0, 0};
  visitor(decode_info, group.decode);
  static constexpr SettingInfo sound_speed_info{"sound_speed", "Speed of sound in the medium; auto finds the one that focuses best. Default: as recorded.", "m/s", 1, 100, 20000, 1400, 1650};
  visitor(sound_speed_info, group.sound_speed);
  static constexpr SettingInfo f_number_info{"f_number", "Depth over the width of the receive aperture; 0 takes the whole aperture, unweighted.", "", 1, 0, 100, 0, 4};
  visitor(f_number_info, group.f_number);
  static constexpr SettingInfo window_info{"window", "Weights across the receive aperture.", "", 1, 0, 0, 0, 0};
  visitor(window_info, group.window);
  static constexpr SettingInfo fit_window_info{"fit_window", "Stretch the window over the part of the aperture that the probe has, so that its edge does not cut it off.", "", 1, 0, 0, 0, 0};
  visitor(fit_window_info, group.fit_window);
  static constexpr SettingInfo receiver_weights_info{"receiver_weights", "A weight for each receiver.", "", 1, 0, 0, 0, 0};
  visitor(receiver_weights_info, group.receiver_weights);
  static constexpr SettingInfo transmit_weights_info{"transmit_weights", "A weight for each decoded event.", "", 1, 0, 0, 0, 0};
  visitor(transmit_weights_info, group.transmit_weights);
  static constexpr SettingInfo trace_weights_info{"trace_weights", "A weight for each trace: the channels of the first decoded event, then of the next.", "", 1, 0, 0, 0, 0};
  visitor(trace_weights_info, group.trace_weights);
  static constexpr SettingInfo transmit_apodization_info{"transmit_apodization", "Use each transmit only where its beam went. Default: on where the image needs it.", "", 1, 0, 0, 0, 0};
  visitor(transmit_apodization_info, group.transmit_apodization);
  static constexpr SettingInfo interpolation_info{"interpolation", "How the direct sum reads between samples. Default: linear.", "", 1, 0, 0, 0, 0};
  visitor(interpolation_info, group.interpolation);
  static constexpr SettingInfo beamformer_info{"beamformer", "Delay-and-sum, a weighting of it by coherence, minimum variance (mv) or spatial coherence (slsc, loc). Default: das.", "", 1, 0, 0, 0, 0};
  visitor(beamformer_info, group.beamformer);
  static constexpr SettingInfo filter_info{"filter", "Receive filter. Default: chosen from the pulse.", "", 1, 0, 0, 0, 0};
  visitor(filter_info, group.filter);
  static constexpr SettingInfo decimation_info{"decimation", "Keep every Nth filtered sample. Default: chosen from the pulse.", "", 1, 1, 256, 1, 256};
  visitor(decimation_info, group.decimation);
  static constexpr SettingInfo filter_taps_info{"filter_taps", "A filter of your own: the real and imaginary part of each of an odd number of taps.", "", 1, 0, 0, 0, 0};
  visitor(filter_taps_info, group.filter_taps);
  static constexpr SettingInfo filter_shift_info{"filter_shift", "How far the output of filter_taps is mixed down.", "MHz", 1e6, -1000, 1000, 0, 20};
  visitor(filter_shift_info, group.filter_shift);
  static constexpr SettingInfo time_offset_info{"time_offset", "Added to every time of flight; a positive value moves targets up.", "us", 1e-6, -100000, 100000, -5, 5};
  visitor(time_offset_info, group.time_offset);
  static constexpr SettingInfo center_frequency_info{"center_frequency", "Centre frequency of the echoes. Default: as recorded.", "MHz", 1e6, 0.001, 1000, 1, 20};
  visitor(center_frequency_info, group.center_frequency);
  static constexpr SettingInfo dead_channels_info{"dead_channels", "Channels to leave out, counted from 0, such as 3,17,40-43.", "", 1, 0, 0, 0, 0};
  visitor(dead_channels_info, group.dead_channels);
  static constexpr SettingInfo hercules_weight_info{"hercules_weight", "Weight the first decoded event of HERCULES by 1 / sqrt(events), which hides what ignores the bias. Default: on.", "", 1, 0, 0, 0, 0};
  visitor(hercules_weight_info, group.hercules_weight);
  static constexpr SettingInfo mute_direct_wave_info{"mute_direct_wave", "Silence each trace until this many periods after the wave from its sender arrives; try 3.", "", 1, 0, 1000, 0, 16};
  visitor(mute_direct_wave_info, group.mute_direct_wave);
  static constexpr SettingInfo precision_info{"precision", "fast stores samples as half floats; full uses none. Default: full for data outputs, fast for pictures and live.", "", 1, 0, 0, 0, 0};
  visitor(precision_info, group.precision);
  static constexpr SettingInfo subarray_info{"subarray", "For mv: the length of a sub-array, as a part of the aperture. Longer is sharper and less robust.", "", 1, 0.01, 1, 0.1, 0.5};
  visitor(subarray_info, group.subarray);
  static constexpr SettingInfo diagonal_loading_info{"diagonal_loading", "For mv: added to the covariance's diagonal, as a part of its mean. More is nearer to delay-and-sum.", "", 1, 0.0001, 1000, 0.001, 1};
  visitor(diagonal_loading_info, group.diagonal_loading);
  static constexpr SettingInfo depth_averaging_info{"depth_averaging", "For mv, slsc and loc: how many wavelengths above and below a voxel are averaged with it.", "", 1, 0, 16, 0, 4};
  visitor(depth_averaging_info, group.depth_averaging);
  static constexpr SettingInfo max_lag_info{"max_lag", "For slsc: the longest lag, as a part of the aperture.", "", 1, 0.001, 1, 0.02, 0.5};
  visitor(max_lag_info, group.max_lag);
  static constexpr SettingInfo gcf_cutoff_info{"gcf_cutoff", "For gcf: the highest spatial frequency that counts as coherent, in cycles across the aperture.", "", 1, 0, 16, 0, 8};
  visitor(gcf_cutoff_info, group.gcf_cutoff);
  static constexpr SettingInfo average_info{"average", "Average this many successive frames, coherently.", "", 1, 1, 256, 1, 256};
  visitor(average_info, group.average);
  static constexpr SettingInfo algorithm_info{"algorithm", "direct sums every term; factorized needs far fewer on large grids; auto, which the window starts with, takes it where it is clearly faster.", "", 1, 0, 0, 0, 0};
  visitor(algorithm_info, group.algorithm);
  static constexpr SettingInfo medium_info{"medium", "Layers or a map of the sound speed: a TOML file with a [medium] table, or none. Default: as recorded.", "", 1, 0, 0, 0, 0};
  visitor(medium_info, group.medium);
  static constexpr SettingInfo path_info{"path", "The waves in a solid, as they travel: L-L, T-T, L-T, or by way of the back wall, such as LT-T. Default: L-L, or T-T on a shear wedge.", "", 1, 0, 0, 0, 0};
  visitor(path_info, group.path);
  static constexpr SettingInfo refract_lens_info{"refract_lens", "Refract in the lens that the source states, in place of a fixed delay.", "", 1, 0, 0, 0, 0};
  visitor(refract_lens_info, group.refract_lens);
  static constexpr SettingInfo element_delays_info{"element_delays", "How late each element's sound is, each way: a phase screen.", "ns", 1e-9, 0, 0, 0, 0};
  visitor(element_delays_info, group.element_delays);
  static constexpr SettingInfo estimate_delays_info{"estimate_delays", "Estimate element_delays from the echoes in the image's region.", "", 1, 0, 0, 0, 0};
  visitor(estimate_delays_info, group.estimate_delays);
  static constexpr SettingInfo find_surface_info{"find_surface", "Move the first layer's bottom to the strongest flat echo.", "", 1, 0, 0, 0, 0};
  visitor(find_surface_info, group.find_surface);
  static constexpr SettingInfo focus_layer_info{"focus_layer", "Whose speed the sound speed auto searches, counted from 0. Default: the last layer's.", "", 1, 0, 7, 0, 7};
  visitor(focus_layer_info, group.focus_layer);
  static constexpr SettingInfo sector_info{"sector", "Beamform by angle and distance about an apex, not on x, y and z. Default: if a part of one is given.", "", 1, 0, 0, 0, 0};
  visitor(sector_info, group.sector);
  static constexpr SettingInfo azimuth_info{"azimuth", "A sector's angles from z towards x: first, last and number of points.", "deg", 1, 0, 0, 0, 0};
  visitor(azimuth_info, group.azimuth);
  static constexpr SettingInfo elevation_info{"elevation", "A sector's angles out of the xz plane, towards y: first, last and number of points.", "deg", 1, 0, 0, 0, 0};
  visitor(elevation_info, group.elevation);
  static constexpr SettingInfo distance_info{"distance", "A sector's distances from its apex: first, last and number of points.", "mm", 1e-3, 0, 0, 0, 0};
  visitor(distance_info, group.distance);
  static constexpr SettingInfo apex_x_info{"apex_x", "Where a sector's lines meet, laterally. Default: the middle of the probe.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(apex_x_info, group.apex_x);
  static constexpr SettingInfo apex_y_info{"apex_y", "Where a sector's lines meet, in elevation. Default: the middle of the probe.", "mm", 1e-3, -100000, 100000, -50, 50};
  visitor(apex_y_info, group.apex_y);
  static constexpr SettingInfo apex_z_info{"apex_z", "Where a sector's lines meet, in depth. Default: the probe's face, or a convex probe's centre of curvature.", "mm", 1e-3, -100000, 100000, -100, 20};
  visitor(apex_z_info, group.apex_z);
}

}  // namespace glbeam
