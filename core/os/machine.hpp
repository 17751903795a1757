#pragma once

#include <string>

namespace glbeam::os {

/// The same for all processes that see each other's numbers.
std::string machine_identity();

}  // namespace glbeam::os
