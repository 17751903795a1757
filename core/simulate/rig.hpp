// A scanner as the simulator sees it: elements that fire at given times, and elements that listen. It knows
// nothing of wavefronts, so it checks the beamformer's delays instead of repeating them.
#pragma once

#include <span>
#include <vector>

#include "core/schemes/probe.hpp"
#include "core/schemes/row_column.hpp"
#include "core/simulate/boundary.hpp"

namespace glbeam::simulate {

struct Scatterer {
  Vec3 position{0};
  double amplitude = 1;
};

/// A point of the probe or, with an axis, an endless line.
struct Patch {
  Vec3 position{0};
  Vec3 normal{0, 0, 1};
  Vec3 axis{0};
};

/// Patches that fire together. One patch alone sends a wave of amplitude 1, and so does a wide flat aperture.
struct Shot {
  std::vector<Patch> patches;  ///< None for a flash of light, at `times[0]`.
  std::vector<double> times;   ///< When the centre of the pulse leaves each.
  int dimensions = 1;          ///< In how many directions the patches are spread,
  double cell = 0;             ///< and the length or area that each stands for.
};

/// The patches that feed each channel.
using Listeners = std::vector<std::vector<Patch>>;

/// The echoes of a shot, as some listeners hear them, are part of one event before it is encoded.
struct EchoPath {
  int shot = 0;
  int listeners = 0;
  int event = 0;
  double sign = 1;
};

/// Echoes do not fade with depth, as after a perfect time gain.
struct Rig {
  RawLayout raw;
  Sampling sampling;
  Pulse pulse;  ///< A chirp, or a Gaussian burst of its bandwidth (by default 60 %).
  Decode code = Decode::none;
  double sound_speed = 1540;
  std::vector<Shot> shots;
  std::vector<Listeners> listeners;
  std::vector<EchoPath> paths;
  bool directional = false;          ///< Whether patches are less sensitive to the side, as real ones are.
  double gain = 1;                   ///< The stored amplitude of an echo of amplitude 1.
  std::optional<Boundary> boundary;  ///< For point patches in the plane of the scatterers.
};

/// When each element of a probe fires; NaN for those that do not.
using FiringTimes = std::vector<double>;

/// Delay laws. The first element fires at time 0. A `focus` behind the probe gives a diverging wave.
FiringTimes steered_times(const Probe& probe, const Vec3& direction, double sound_speed);
FiringTimes focused_times(const Probe& probe, const Vec3& focus, double sound_speed);

/// Keeps only `count` elements from `first` on, the earliest of which fires at time 0.
FiringTimes sub_aperture(FiringTimes times, int first, int count);

/// Event k fires `events[k]` and all elements listen. Of `format` it takes everything but the groups.
Rig probe_rig(const Acquisition& format, const Probe& probe, std::span<const FiringTimes> events);

/// `lines` counts the columns and the rows, which a description does not.
Rig row_column_rig(const RowColumn& description, const std::array<int, 2>& lines);

}  // namespace glbeam::simulate
