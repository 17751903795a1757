#pragma once

#include "core/settings/user_stage.hpp"
#include "generated/beamform_settings.hpp"
#include "generated/display_settings.hpp"
#include "generated/doppler_settings.hpp"
#include "generated/source_settings.hpp"
#include "generated/ulm_settings.hpp"

namespace glbeam {

/// Everything that a user can set, and save.
struct Settings {
  SourceSettings source;
  BeamformSettings beamform;
  DisplaySettings display;
  DopplerSettings doppler;
  UlmSettings ulm;
  bool autofocus = false;         ///< Users set it with "auto" for the sound speed.
  std::vector<UserStage> stages;  ///< In the order that they were given.

  bool operator==(const Settings&) const = default;
};

/// Whether some settings are to be found from the echoes.
inline bool searches(const Settings& settings) {
  return settings.autofocus || settings.beamform.find_surface || settings.beamform.estimate_delays;
}

/// With those settings as they were `found`, so that nothing is searched again.
inline Settings settled(Settings settings, const BeamformSettings& found) {
  BeamformSettings& beamform = settings.beamform;
  if (settings.autofocus || beamform.find_surface) beamform.medium = found.medium;
  if (settings.autofocus) beamform.sound_speed = found.sound_speed;
  if (beamform.estimate_delays) beamform.element_delays = found.element_delays;
  settings.autofocus = beamform.find_surface = beamform.estimate_delays = false;
  return settings;
}

/// For images whose numbers leave the program: full precision, unless another is stated. Whoever filters them
/// would find the rounding of half floats above the blood.
inline Settings for_numbers(Settings settings) {
  settings.beamform.precision = settings.beamform.precision.value_or(Precision::full);
  return settings;
}

/// What the window starts with. Elsewhere the sum is direct unless asked, since those images are compared
/// with stored ones.
inline Settings window_defaults(std::vector<UserStage> stages = {}) {
  return {.beamform = {.algorithm = Algorithm::auto_}, .stages = std::move(stages)};
}

/// Calls `visitor(group)` for each generated settings struct. A group has a `heading`, and
/// `visit_fields(group, f)` calls `f(const SettingInfo&, field)` for each of its settings.
template <class AnySettings, class Visitor>
void visit_groups(AnySettings& settings, Visitor&& visitor) {
  visitor(settings.source);
  visitor(settings.beamform);
  visitor(settings.doppler);
  visitor(settings.ulm);
  visitor(settings.display);
}

}  // namespace glbeam
