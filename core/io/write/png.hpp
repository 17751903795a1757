#pragma once

#include <cstdint>
#include <span>

#include "core/io/write/pending_file.hpp"

namespace glbeam::io {

/// Rows from the top down, with no padding.
void write_png(PendingFile& file, int width, int height, std::span<const std::uint8_t> rgba);

}  // namespace glbeam::io
