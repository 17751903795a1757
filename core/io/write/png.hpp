#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "core/io/write/pending_file.hpp"

namespace glbeam::io {

/// Rows from the top down, with no padding. `texts` are keywords and their values, in ASCII.
void write_png(PendingFile& file, int width, int height, std::span<const std::uint8_t> rgba,
               const std::map<std::string, std::string>& texts = {});

}  // namespace glbeam::io
