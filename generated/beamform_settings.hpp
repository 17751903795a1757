// Generated from meta/beamform_settings.meta. Do not edit.
#pragma once

#include "generated/factorized.hpp"
#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {

struct BeamformSettings {
  static constexpr std::string_view title = "Beamforming";
  std::optional<Axis> x;
  std::optional<Axis> y;
  std::optional<Axis> z;
  std::vector<double> basis;
  std::optional<int> transmits;
  std::optional<Decode> decode;
  std::optional<double> sound_speed;
  std::optional<double> f_number;
  Window window = Window::hann;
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
  int average = 1;
  Algorithm algorithm = Algorithm::direct;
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
  static constexpr SettingInfo decode_info{"decode", "How to undo the transmit code; matrix is by the source's own weights. Default: as recorded.", "", 1, 0, 0, 0, 0};
  visitor(decode_info, group.decode);
  static constexpr SettingInfo sound_speed_info{"sound_speed", "Speed of sound in the medium; auto finds the one that focuses best. Default: as recorded.", "m/s", 1, 100, 20000, 1400, 1650};
  visitor(sound_speed_info, group.sound_speed);
  static constexpr SettingInfo f_number_info{"f_number", "Depth over the width of the receive aperture; 0 takes the whole aperture, unweighted.", "", 1, 0, 100, 0, 4};
  visitor(f_number_info, group.f_number);
  static constexpr SettingInfo window_info{"window", "Weights across the receive aperture.", "", 1, 0, 0, 0, 0};
  visitor(window_info, group.window);
  static constexpr SettingInfo transmit_apodization_info{"transmit_apodization", "Use each transmit only where its beam went. Default: on where the image needs it.", "", 1, 0, 0, 0, 0};
  visitor(transmit_apodization_info, group.transmit_apodization);
  static constexpr SettingInfo interpolation_info{"interpolation", "How the direct sum reads between samples. Default: linear.", "", 1, 0, 0, 0, 0};
  visitor(interpolation_info, group.interpolation);
  static constexpr SettingInfo beamformer_info{"beamformer", "Delay-and-sum, or a weighting by coherence on top of it. Default: das.", "", 1, 0, 0, 0, 0};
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
  static constexpr SettingInfo average_info{"average", "Average this many successive frames, coherently.", "", 1, 1, 256, 1, 256};
  visitor(average_info, group.average);
  static constexpr SettingInfo algorithm_info{"algorithm", "direct sums every term; factorized needs far fewer on large grids; auto, which the window starts with, takes it where it is clearly faster.", "", 1, 0, 0, 0, 0};
  visitor(algorithm_info, group.algorithm);
}

}  // namespace glbeam
