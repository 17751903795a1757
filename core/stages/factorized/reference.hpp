// The yardstick of the factorized sum, in float64.
#pragma once

#include "core/stages/beamform/reference.hpp"

namespace glbeam::reference {

/// Delay-and-sum with band-limited interpolation, and zeros beyond a trace's ends.
Complex ideal_sum(const Recipe& recipe, const Traces& traces, const Vec3& point);

}  // namespace glbeam::reference
