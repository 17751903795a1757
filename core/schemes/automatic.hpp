// What is chosen from an acquisition when neither the user nor the source has chosen. `pulse` is the
// acquisition's, with the user's corrections.
#pragma once

#include "core/model/acquisition.hpp"
#include "core/model/medium.hpp"

namespace glbeam {

/// Covers what was insonified and recorded: a plane or a volume under the probe, or inside it.
Grid automatic_grid(const Acquisition& acquisition, const Pulse& pulse);

/// The same where a medium bends the rays. With `any_surface`, it also suits a first layer of any other
/// thickness.
Grid refracted_grid(const Acquisition& acquisition, const Pulse& pulse, const Refraction& refraction,
                    bool any_surface);

/// `face_speed` is that of what the probe touches.
double automatic_f_number(const Acquisition& acquisition, const Pulse& pulse, double face_speed);

bool automatic_transmit_apodization(const Acquisition& acquisition);

/// The usual distance between neighbouring receivers; infinite if there is only one.
double pitch_in_wavelengths(const Acquisition& acquisition);

/// The axes of the smallest box that holds `grid`, a box that may be tilted, at about its spacing.
std::array<Axis, 3> enclosing_axes(const Grid& grid);

}  // namespace glbeam
