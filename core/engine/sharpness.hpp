#pragma once

#include "core/engine/device_image.hpp"
#include "core/gl/programs.hpp"
#include "generated/device.hpp"

namespace glbeam {

/// The mean fourth power of an echo image's envelope. Waits for the GPU.
double measure_sharpness(gl::Programs& programs, const DeviceLimits& limits, const DeviceImage& image);

}  // namespace glbeam
