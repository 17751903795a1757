#pragma once

#include <cstddef>

namespace glbeam::os {

int process_id();

/// False if it runs, or if that cannot be told.
bool process_has_ended(int id);

/// `forget` runs in each forked child, on a system that forks.
void after_fork(void (*forget)());

void set_environment(const char* name, const char* value);

/// The machine's, in bytes.
std::size_t physical_memory();

}  // namespace glbeam::os
