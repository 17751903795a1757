#pragma once

#include <filesystem>

#include "core/gl/program.hpp"

namespace glbeam::gl {

/// The program from `folder` if this driver has compiled this text before; otherwise compiles it and keeps it
/// there. A cache that is damaged or cannot be written only costs time.
Program compile_through_cache(const std::filesystem::path& folder, const ShaderText& text,
                              std::string_view label);

}  // namespace glbeam::gl
