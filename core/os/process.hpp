#pragma once

#include <cstddef>

namespace glbeam::os {

int process_id();

bool standard_error_is_terminal();

/// The machine's, in bytes.
std::size_t physical_memory();

}  // namespace glbeam::os
