#pragma once

#include <array>
#include <optional>

#include "core/model/geometry.hpp"
#include "generated/model.hpp"

namespace glbeam {

/// A point, or an endless line, that receives.
struct Receiver {
  Vec3 position{0};
  Vec3 normal{0, 0, 1};
  Vec3 axis{0};  ///< Unit vector along a line receiver; zero for a point.
  int channel = 0;
  /// Added to the transmit's event. Not zero where the code selects receivers, as in HERCULES.
  int event = 0;
  double weight = 1;
  /// Of the probe, where a channel hears different ones in different events. Otherwise it is `channel`.
  std::optional<int> element;
  bool operator==(const Receiver&) const = default;
};

/// Where a probe ends, along one or two directions.
struct ProbeEdges {
  struct Side {
    Vec3 across{0};                ///< Unit vector; zero if there is no such direction.
    std::array<Receiver, 2> ends;  ///< Half a pitch beyond the outermost receivers.
    bool operator==(const Side&) const = default;
  };
  std::array<Side, 2> sides;
  bool operator==(const ProbeEdges&) const = default;
};

double distance_to(const Receiver& receiver, const Vec3& point);

/// The window across a cone about the receiver's normal that is 1 / `f_number` wide at unit depth.
/// With `edges`, it is stretched over the part of that cone which the probe has.
double aperture_weight(const Receiver& receiver, const Vec3& point, double f_number, Window window,
                       const std::optional<ProbeEdges>& edges = std::nullopt);

}  // namespace glbeam
