// Generated from meta/device.meta. Do not edit.
#pragma once

#include "meta/schema.hpp"

namespace glbeam {

struct DeviceLimits {
  std::size_t storage_block_bytes = 16777216;
  std::size_t shared_bytes = 32768;
  std::size_t memory_bytes = 2147483648;
  int texture_3d_side = 2048;
  std::size_t loop_iterations = 65535;
  std::size_t submission_terms = 10000000;
  std::size_t running_invocations = 1;
  std::size_t overlapped_series_bytes = 0;
  bool half_arithmetic = 0;
  bool subgroups = 0;
  bool spills_to_shared_memory = 0;
  bool few_registers = 0;
  bool emulated_doubles = 0;
  bool software = 0;
  bool operator==(const DeviceLimits&) const = default;
};

}  // namespace glbeam
