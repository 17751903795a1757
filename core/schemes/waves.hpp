// Builders of transmits. `active` holds the elements that fire; it sets the origin and the sides of the beam.
// A new wave is at its origin at time 0: move that with `passing` or `first_firing_at`.
#pragma once

#include <span>

#include "core/schemes/probe.hpp"

namespace glbeam {

/// The unit vector (sin a cos e, sin e, cos a cos e), from radians.
Vec3 steering(double azimuth, double elevation = 0);

Transmit plane_wave(std::span<const Element> active, const Vec3& direction, double wavelength);

/// Diverging if `source` lies behind the probe, focused if ahead, and a single element's wave if on its face.
Transmit point_wave(std::span<const Element> active, const Vec3& source, double wavelength);

/// The same for a line through `source` along the unit vector `axis`.
Transmit line_wave(std::span<const Element> active, const Vec3& source, const Vec3& axis, double wavelength);

Transmit element_wave(const Element& element, double wavelength);

/// A flash of light at `time`, for photoacoustics.
Transmit light_pulse(double time);

/// `times[k]` is when the centre of the pulse leaves element k, on the recording's clock; NaN if it is off.
/// Gives the plane, point or line wave that fits to a twentieth of a period, and only otherwise
/// `Wave::delays`. Its time zero is already set.
Transmit wave_from_delays(const Probe& probe, std::span<const double> times, double sound_speed,
                          double center_frequency);

/// `transmit`, timed so that the centre of its pulse is at `point` at `time`. The point may be the source.
Transmit passing(Transmit transmit, const Vec3& point, double time, double sound_speed);

/// `transmit`, timed so that the centre of its pulse leaves the first of the active elements at `time`.
Transmit first_firing_at(Transmit transmit, std::span<const Element> active, double time, double sound_speed);

}  // namespace glbeam
