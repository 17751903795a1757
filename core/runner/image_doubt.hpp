#pragma once

#include <optional>
#include <string>

#include "core/engine/engine.hpp"

namespace glbeam {

/// What is suspicious about the engine's latest image, if anything. Waits for the GPU.
std::optional<std::string> image_doubt(gl::Programs& programs, const Engine& engine, const Recipe& recipe);

}  // namespace glbeam
