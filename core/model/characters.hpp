#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace glbeam {

/// Nothing unless `text` is UTF-8.
inline std::optional<std::u32string> characters_of(std::string_view text) {
  try {
    return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
  } catch (const std::filesystem::filesystem_error&) {
    return std::nullopt;
  }
}

}  // namespace glbeam
