#pragma once

#include <cstddef>

namespace glbeam::os {

int process_id();

/// The machine's, in bytes.
std::size_t physical_memory();

}  // namespace glbeam::os
