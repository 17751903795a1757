#pragma once

#include "core/model/acquisition.hpp"
#include "core/model/medium.hpp"
#include "generated/model.hpp"

namespace glbeam {

/// Silences each filtered trace until `delay` after its transmit's wave reaches its receiver. No echo can
/// come before that wave. The gain then rises to 1 over `rise`, as a smoothstep.
struct Mute {
  double delay = 0;
  double rise = 0;
  bool operator==(const Mute&) const = default;
};

/// For the beamformers that need a voxel's delayed channels side by side.
struct Adaptive {
  /// So many voxels each way along that index of the grid are averaged.
  int depth_index = 2;
  int depth_reach = 0;
  double subarray = 0.5;  ///< This and `max_lag` are parts of a voxel's aperture.
  double loading = 0.01;
  double max_lag = 0.2;
  int gcf_cutoff = 2;
  bool operator==(const Adaptive&) const = default;
};

inline bool is_coherence(Beamformer beamformer) {
  return beamformer == Beamformer::slsc || beamformer == Beamformer::loc;
}
inline bool averages_depths(Beamformer beamformer) {
  return beamformer == Beamformer::mv || is_coherence(beamformer);
}
inline bool is_adaptive(Beamformer beamformer) {
  return averages_depths(beamformer) || beamformer == Beamformer::gcf;
}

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
  Pulse pulse;                        ///< With a bandwidth, which is a guess if the source states none.
  std::vector<double> trace_weights;  ///< [decoded event][channel], or empty.
  Adaptive adaptive;
  /// Set if paths are not straight lines at `sound_speed`, which is then the one that waves were programmed
  /// for.
  std::optional<Refraction> refraction;

  [[nodiscard]] double trace_weight(int event, int channel) const {
    return trace_weights.empty() ? 1
                                 : trace_weights[static_cast<std::size_t>(event) * raw.channels + channel];
  }
  [[nodiscard]] int decoded_events() const { return glbeam::decoded_events(decode_matrix, raw.events); }
  bool operator==(const Recipe&) const = default;
};

/// When the gain of a trace starts to rise, on the recording's clock. The recipe must have a mute.
double mute_end(const Recipe& recipe, const Transmit& transmit, const Receiver& receiver);

/// Whether they lack a phase, as those of RF without a filter do.
bool gives_real_images(const Recipe& recipe);

/// Of the waves there and back together.
double imaged_sound_speed(const Recipe& recipe, const Vec3& point);
/// In the middle of the grid.
double imaged_sound_speed(const Recipe& recipe);

}  // namespace glbeam
