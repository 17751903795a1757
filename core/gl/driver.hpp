// From what a driver reports to what the planner may do. A pure function: it needs no context.
#pragma once

#include <string>

#include "generated/device.hpp"

namespace glbeam::gl {

/// A driver's strings and numbers, as it gives them. Sizes are in bytes.
struct DriverReport {
  std::string vendor;
  std::string renderer;
  std::size_t storage_block_bytes = 0;
  std::size_t shared_bytes = 0;
  int texture_3d_side = 0;
  /// The card's own memory, and all that it can reach. Core OpenGL cannot tell, so both may be 0.
  std::size_t dedicated_bytes = 0;
  std::size_t total_bytes = 0;
  bool half_arithmetic = false;
  bool subgroups = false;
};

DeviceLimits limits_of(const DriverReport& driver);

}  // namespace glbeam::gl
