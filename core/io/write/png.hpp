#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace glbeam::io {

/// Rows from the top down, with no padding. `texts` are keywords and their values, in ASCII.
std::string png_bytes(int width, int height, std::span<const std::byte> rgba, std::optional<double> dpi = {},
                      const std::map<std::string, std::string>& texts = {});

}  // namespace glbeam::io
