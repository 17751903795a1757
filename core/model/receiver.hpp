#pragma once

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

double distance_to(const Receiver& receiver, const Vec3& point);

/// The window across a cone about the receiver's normal that is 1 / `f_number` wide at unit depth.
double aperture_weight(const Receiver& receiver, const Vec3& point, double f_number, Window window);

}  // namespace glbeam
