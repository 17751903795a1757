#pragma once

#include <glm/vec2.hpp>

#include "core/gl/buffer.hpp"

namespace glbeam::gl {

/// For shaders that read the buffer through a pointer, low word first; earlier writes become visible to them.
/// Needs GL_NV_shader_buffer_load.
glm::uvec2 resident_address(const Buffer& buffer);

}  // namespace glbeam::gl
