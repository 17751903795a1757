// Paths through layers in float64, with no tables. Maps have no twin; the tests hold them against closed
// forms.
#pragma once

#include "core/model/recipe.hpp"

namespace glbeam::reference {

struct TimedPath {
  double time = 0;
  double weight = 1;
};

/// When a transmit's pulse reaches a point, on the recording's clock, and its beam's weight there. Nothing if
/// it does not. Both also serve a recipe without a medium.
std::optional<TimedPath> way_there(const Recipe& recipe, const Transmit& transmit, const Vec3& point);

/// How long an echo takes to a receiver, and the window's weight there.
TimedPath way_back(const Recipe& recipe, const Group& group, const Receiver& receiver, const Vec3& point);

}  // namespace glbeam::reference
