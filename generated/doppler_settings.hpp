// Generated from meta/doppler_settings.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int max_ensemble = 1024;

enum class Mode { bmode, power, velocity, vector, xdoppler, ulm };
constexpr std::array<std::string_view, 6> enum_names(Mode) { return {"bmode", "power", "velocity", "vector", "xdoppler", "ulm"}; }

enum class ClutterFilter { none, polynomial, svd, butterworth };
constexpr std::array<std::string_view, 4> enum_names(ClutterFilter) { return {"none", "polynomial", "svd", "butterworth"}; }

struct DopplerSettings {
  static constexpr std::string_view heading = "Doppler";
  Mode mode = Mode::bmode;
  std::optional<int> ensemble;
  std::optional<int> ensemble_step;
  std::optional<ClutterFilter> clutter_filter;
  std::optional<int> clutter_cutoff;
  bool auto_cutoff = false;
  std::optional<int> clutter_upper_cutoff;
  std::optional<int> clutter_block;
  std::optional<double> clutter_frequency;
  std::optional<int> clutter_order;
  std::optional<double> vector_smoothing;
  std::optional<double> frame_rate;
  bool operator==(const DopplerSettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, DopplerSettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo mode_info{"mode", "Complex echoes; each ensemble's Doppler power, velocity, its vector or XDoppler; or a map of microbubbles' tracks.", "", 1, 0, 0, 0, 0};
  visitor(mode_info, group.mode);
  static constexpr SettingInfo ensemble_info{"ensemble", "Frames in an ensemble. Default: all, up to 256.", "", 1, 2, 1024, 2, 256};
  visitor(ensemble_info, group.ensemble);
  static constexpr SettingInfo ensemble_step_info{"ensemble_step", "Frames from the start of one ensemble to the next; fewer than it has makes them overlap. Default: no overlap.", "", 1, 1, 1000000, 1, 256};
  visitor(ensemble_step_info, group.ensemble_step);
  static constexpr SettingInfo clutter_filter_info{"clutter_filter", "What removes tissue from an ensemble. Default: svd, and none for bmode.", "", 1, 0, 0, 0, 0};
  visitor(clutter_filter_info, group.clutter_filter);
  static constexpr SettingInfo clutter_cutoff_info{"clutter_cutoff", "How many components the clutter filter removes. Default: a tenth of the ensemble, and a fiftieth for ulm.", "", 1, 0, 1023, 0, 64};
  visitor(clutter_cutoff_info, group.clutter_cutoff);
  static constexpr SettingInfo auto_cutoff_info{"auto_cutoff", "Put each ensemble's cut-off at the knee of its singular values.", "", 1, 0, 0, 0, 0};
  visitor(auto_cutoff_info, group.auto_cutoff);
  static constexpr SettingInfo clutter_upper_cutoff_info{"clutter_upper_cutoff", "Components after the first so many are removed too, as noise. Default: none.", "", 1, 1, 1024, 1, 256};
  visitor(clutter_upper_cutoff_info, group.clutter_upper_cutoff);
  static constexpr SettingInfo clutter_block_info{"clutter_block", "Filter by SVD in overlapping blocks of so many voxels a side. Default: the whole image.", "", 1, 4, 65535, 8, 256};
  visitor(clutter_block_info, group.clutter_block);
  static constexpr SettingInfo clutter_frequency_info{"clutter_frequency", "Where the Butterworth high-pass is 6 dB down. Default: a twentieth of the frame rate.", "Hz", 1, 0.0001, 5000000, 5, 1000};
  visitor(clutter_frequency_info, group.clutter_frequency);
  static constexpr SettingInfo clutter_order_info{"clutter_order", "Of the Butterworth filter, which runs both ways. Default: 4.", "", 1, 1, 16, 1, 8};
  visitor(clutter_order_info, group.clutter_order);
  static constexpr SettingInfo vector_smoothing_info{"vector_smoothing", "The radius over which velocity vectors are averaged. Default: two wavelengths.", "mm", 1e-3, 0, 100, 0, 3};
  visitor(vector_smoothing_info, group.vector_smoothing);
  static constexpr SettingInfo frame_rate_info{"frame_rate", "Rate of compounded frames, for velocity and ulm. Default: as recorded.", "Hz", 1, 0.001, 10000000, 100, 20000};
  visitor(frame_rate_info, group.frame_rate);
}

}  // namespace glbeam
