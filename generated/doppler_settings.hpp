// Generated from meta/doppler_settings.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {
inline constexpr int max_ensemble = 1024;

enum class Mode { bmode, power, velocity };
constexpr std::array<std::string_view, 3> enum_names(Mode) { return {"bmode", "power", "velocity"}; }

enum class ClutterFilter { none, polynomial, svd };
constexpr std::array<std::string_view, 3> enum_names(ClutterFilter) { return {"none", "polynomial", "svd"}; }

struct DopplerSettings {
  static constexpr std::string_view title = "Doppler";
  Mode mode = Mode::bmode;
  std::optional<int> ensemble;
  std::optional<int> ensemble_step;
  std::optional<ClutterFilter> clutter_filter;
  std::optional<int> clutter_cutoff;
  std::optional<double> frame_rate;
  bool operator==(const DopplerSettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, DopplerSettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo mode_info{"mode", "Complex echoes, or the Doppler power or velocity of each ensemble.", "", 1, 0, 0, 0, 0};
  visitor(mode_info, group.mode);
  static constexpr SettingInfo ensemble_info{"ensemble", "Frames in an ensemble. Default: all, up to 256.", "", 1, 2, 1024, 2, 256};
  visitor(ensemble_info, group.ensemble);
  static constexpr SettingInfo ensemble_step_info{"ensemble_step", "Frames from the start of one ensemble to the next; fewer than it has makes them overlap. Default: no overlap.", "", 1, 1, 1000000, 1, 256};
  visitor(ensemble_step_info, group.ensemble_step);
  static constexpr SettingInfo clutter_filter_info{"clutter_filter", "What removes tissue from an ensemble. Default: svd for power and velocity, none for bmode.", "", 1, 0, 0, 0, 0};
  visitor(clutter_filter_info, group.clutter_filter);
  static constexpr SettingInfo clutter_cutoff_info{"clutter_cutoff", "How many components the clutter filter removes. Default: a tenth of the ensemble.", "", 1, 0, 1023, 0, 64};
  visitor(clutter_cutoff_info, group.clutter_cutoff);
  static constexpr SettingInfo frame_rate_info{"frame_rate", "Rate of compounded frames, for velocity. Default: as recorded.", "Hz", 1, 0.001, 10000000, 100, 20000};
  visitor(frame_rate_info, group.frame_rate);
}

}  // namespace glbeam
