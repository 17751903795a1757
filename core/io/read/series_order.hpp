#pragma once

#include <filesystem>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam::io {

/// Adds a warning if the files are as a shell lists them (run_1, run_10, run_2), and a note if their numbers
/// go back in a way that the user must have chosen.
void check_series_order(const std::vector<std::filesystem::path>& files, Acquisition& acquisition);

}  // namespace glbeam::io
