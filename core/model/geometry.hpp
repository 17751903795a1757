// SI units throughout. x is lateral, y elevation, z depth; the origin is the centre of the probe's face.
#pragma once

#include <complex>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace glbeam {

using Vec3 = glm::dvec3;
using Complex = std::complex<double>;

inline constexpr double pi = std::numbers::pi;

/// exp(j 2 pi cycles)
inline Complex phasor(double cycles) { return std::polar(1.0, 2 * pi * cycles); }

/// The nearest whole number of 1 / `parts`, and never -0, so that it is short as text.
inline double round_to_parts(double value, double parts) { return std::round(value * parts) / parts + 0.0; }

/// `offset` less its part along the unit vector `axis`; a zero axis leaves it whole.
inline Vec3 across(const Vec3& offset, const Vec3& axis) { return offset - axis * glm::dot(offset, axis); }

}  // namespace glbeam
