#pragma once

#include "core/model/acquisition.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// Silences each filtered trace until `delay` after its transmit's wave reaches its receiver. No echo can
/// come before that wave. The gain then rises to 1 over `rise`, as a smoothstep.
struct Mute {
  double delay = 0;
  double rise = 0;
};

/// When the gain of that trace starts to rise, on the recording's clock.
double mute_end(const Mute& mute, const Transmit& transmit, const Receiver& receiver, double sound_speed);

/// An acquisition and the settings with nothing left to choose. The float64 reference and the GPU both
/// compute exactly what this says.
struct Recipe {
  RawLayout raw;
  Sampling sampling;  ///< Of the raw samples.
  Decode decode = Decode::none;
  Filter filter;
  std::vector<Group> groups;  ///< With the user's corrections, and without what the user left out.
  Grid grid;
  double sound_speed = 1540;
  double f_number = 1;
  Window window = Window::hann;
  bool transmit_apodization = false;
  Interpolation interpolation = Interpolation::linear;
  Beamformer beamformer = Beamformer::das;
  Precision precision = Precision::fast;
  DecodeMatrix decode_matrix;  ///< Empty unless `decode` asks for it.
  std::optional<Mute> mute;

  [[nodiscard]] int decoded_events() const { return glbeam::decoded_events(decode_matrix, raw.events); }
};

/// Makes every automatic choice. `grid`, if given, replaces the axes of the settings: it may be tilted.
/// Throws an InputError if the settings do not suit the acquisition. Cheap enough to call for every frame.
Recipe resolve(const Acquisition& acquisition, const BeamformSettings& settings,
               const std::optional<Grid>& grid = std::nullopt);

/// `settings` with the automatic choices written in, so that they give the same image in a later release.
BeamformSettings resolved_settings(const Acquisition& acquisition, const BeamformSettings& settings);

}  // namespace glbeam
