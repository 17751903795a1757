#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/model/geometry.hpp"
#include "generated/model.hpp"

namespace glbeam {

/// An element that fires `delay` seconds after its transmit's time zero.
struct Firing {
  Vec3 position{0};
  double delay = 0;
  bool operator==(const Firing&) const = default;
};

/// Two opposite sides of a beam. At a distance `a` along the transmit's direction from its origin, side i
/// lies at `offsets[i] + slopes[i] * a` along `across`. The sides of a focused beam cross.
struct BeamSides {
  Vec3 across{0};  ///< Unit vector; zero where the beam is unbounded.
  std::array<double, 2> offsets{};
  std::array<double, 2> slopes{};
  bool operator==(const BeamSides&) const = default;
};

/// Focusing along a line source's own axis, as the rows of a FORCES array give.
struct AxialFocus {
  double offset = 0;  ///< Along the axis, from the transmit's `source`.
  double depth = 0;   ///< Along the transmit's direction; negative if diverging.
  bool operator==(const AxialFocus&) const = default;
};

/// One wave, after decoding.
struct Transmit {
  Wave wave = Wave::plane;
  /// A point of the aperture, and the time, on the recording's clock, at which the centre of the pulse is
  /// there. Measuring paths from the aperture keeps this time right when the sound speed is changed.
  Vec3 origin{0};
  double time_zero = 0;
  Vec3 direction{0, 0, 1};  ///< Unit vector along which the wave travels.
  Vec3 source{0};           ///< The element, virtual source or focus; for a line, any point on it.
  Vec3 axis{0};             ///< Unit vector along a line source.
  /// Whether `source` lies ahead, and if so the cosine of the half angle under which it sees the aperture.
  bool converging = false;
  double cone_cosine = 0.9;
  std::optional<AxialFocus> axial_focus;  ///< Only for a diverging line source.
  /// What `Wave::delays` is made of. Another wave keeps those that it was fitted to; see `refit_waves`.
  std::vector<Firing> firings;

  /// Where the wave went, for transmit apodization: the weight falls from 1 to 0 over `beam_margin` outside.
  std::array<BeamSides, 2> beam{};
  double beam_margin = 1e-3;

  int event = 0;  ///< The decoded event that holds its echoes.
  double weight = 1;
  double phase = 0;  ///< In cycles, by which its traces are turned; see `set_start_times`.
  bool operator==(const Transmit&) const = default;
};

/// The way that a point or line source's wave has come since passing the source.
double path_from_source(const Transmit& transmit, const Vec3& point);

/// When the centre of the pulse reaches `point`, on the recording's clock.
double arrival_time(const Transmit& transmit, const Vec3& point, double sound_speed);

/// 1 inside the beam, falling to 0 outside.
double beam_weight(const Transmit& transmit, const Vec3& point);

}  // namespace glbeam
