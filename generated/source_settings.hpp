// Generated from meta/source_settings.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

struct SourceSettings {
  static constexpr std::string_view heading = "Source";
  std::optional<int> acquisition;
  std::optional<Span> frames;
  bool operator==(const SourceSettings&) const = default;
};
template <class Group, class Visitor>
  requires std::is_same_v<std::remove_const_t<Group>, SourceSettings>
void visit_fields(Group& group, Visitor&& visitor) {
  static constexpr SettingInfo acquisition_info{"acquisition", "Which slice, buffer or data set of a file that holds several, from 0.", "", 1, 0, 1000000, 0, 1000000};
  visitor(acquisition_info, group.acquisition);
  static constexpr SettingInfo frames_info{"frames", "Repetitions in time, half-open and counted from 0.", "", 1, 0, 0, 0, 0};
  visitor(frames_info, group.frames);
}

}  // namespace glbeam
