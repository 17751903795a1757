// Mesa maps a sparse file in its shader cache, and crashes on touching it once that disk is full.
#pragma once

#include <string>

namespace glbeam::os {

/// The folder that the driver's cache is in, or would be made in.
std::string driver_cache_folder();

/// Also for a quota. A signal handler may call it.
bool disk_is_full(const char* folder);

/// Turns the driver's cache off if there is no room for it. Call it before the first context is made.
void avoid_full_driver_cache();

}  // namespace glbeam::os
