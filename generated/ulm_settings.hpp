// Generated from meta/ulm_settings.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

enum class UlmMap { density, speed };
constexpr std::array<std::string_view, 2> enum_names(UlmMap) { return {"density", "speed"}; }

struct UlmSettings {
  static constexpr std::string_view heading = "Localization";
  UlmMap ulm_map = UlmMap::density;
  std::optional<double> ulm_threshold;
  std::optional<double> ulm_link_distance;
  int ulm_min_length = 10;
  int ulm_smoothing = 9;
  std::optional<int> ulm_scale;
  bool operator==(const UlmSettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, UlmSettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo ulm_map_info{"ulm_map", "How many tracks cross each voxel, or their mean speed there.", "", 1, 0, 0, 0, 0};
  visitor(ulm_map_info, group.ulm_map);
  static constexpr SettingInfo ulm_threshold_info{"ulm_threshold", "The level that a bubble must exceed. Default: for each frame, from its noise and its peak.", "dB", 1, -800, 800, 0, 160};
  visitor(ulm_threshold_info, group.ulm_threshold);
  static constexpr SettingInfo ulm_link_distance_info{"ulm_link_distance", "The farthest that a bubble moves from one frame to the next. Default: a wavelength.", "mm", 1e-3, 0.0001, 1000, 0.01, 1};
  visitor(ulm_link_distance_info, group.ulm_link_distance);
  static constexpr SettingInfo ulm_min_length_info{"ulm_min_length", "The fewest points that make a track.", "", 1, 2, 100000, 2, 50};
  visitor(ulm_min_length_info, group.ulm_min_length);
  static constexpr SettingInfo ulm_smoothing_info{"ulm_smoothing", "How many points of a track give each position and speed on the map; 2 smooths nothing.", "", 1, 2, 1000, 2, 41};
  visitor(ulm_smoothing_info, group.ulm_smoothing);
  static constexpr SettingInfo ulm_scale_info{"ulm_scale", "How many times finer the map is than the grid. Default: to a tenth of a wavelength.", "", 1, 1, 64, 1, 16};
  visitor(ulm_scale_info, group.ulm_scale);
}

}  // namespace glbeam
