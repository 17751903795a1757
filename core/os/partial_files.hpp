// The hidden names of unfinished outputs. Each tells whose it is, so that those of a killed process can go.
#pragma once

#include <filesystem>

namespace glbeam::os {

std::filesystem::path new_partial_name();

/// Removes those whose process is known to have ended. That is never known of another machine or container.
void remove_stale_partials(const std::filesystem::path& folder);

}  // namespace glbeam::os
