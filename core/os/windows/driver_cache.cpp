#include "core/os/driver_cache.hpp"

namespace glbeam::os {

// The drivers of Windows map no such file.

std::string driver_cache_folder() { return {}; }

bool disk_is_full(const char* /*folder*/) { return false; }

void avoid_full_driver_cache() {}

}  // namespace glbeam::os
