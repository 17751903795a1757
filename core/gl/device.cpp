// Asks the current context what it is. driver.cpp draws the conclusions.
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/gl/context.hpp"
#include "core/gl/driver.hpp"
#include "core/gl/error.hpp"

namespace glbeam::gl {
namespace {

std::size_t limit(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return static_cast<std::size_t>(value);
}

std::string text_of(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

bool has_extension(std::string_view name) {
  for (GLuint i = 0; i < limit(GL_NUM_EXTENSIONS); ++i) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

std::size_t kibibytes_as_bytes(GLenum name) {
  std::array<GLint, 4> values{};  // ATI's queries give four.
  glGetIntegerv(name, values.data());
  return static_cast<std::size_t>(std::max(values[0], 0)) << 10;
}

DriverReport ask_driver() {
  constexpr std::size_t needed = GL_SUBGROUP_FEATURE_BASIC_BIT_KHR | GL_SUBGROUP_FEATURE_ARITHMETIC_BIT_KHR;
  DriverReport driver{
      .vendor = text_of(GL_VENDOR),
      .renderer = text_of(GL_RENDERER),
      .storage_block_bytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
      .shared_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
      .texture_3d_side = static_cast<int>(limit(GL_MAX_3D_TEXTURE_SIZE)),
      .half_arithmetic = has_extension("GL_NV_gpu_shader5") && has_extension("GL_NV_shader_buffer_load"),
      .subgroups = has_extension("GL_KHR_shader_subgroup") &&
                   (limit(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & needed) == needed};
  if (has_extension("GL_NVX_gpu_memory_info")) {
    driver.dedicated_bytes = kibibytes_as_bytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX);
    driver.total_bytes = kibibytes_as_bytes(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX);
  } else if (has_extension("GL_ATI_meminfo")) {
    driver.dedicated_bytes = kibibytes_as_bytes(GL_VBO_FREE_MEMORY_ATI);
  }
  return driver;
}

}  // namespace

DeviceInfo adopt_current_context(ProcAddress (*get_proc_address)(const char*)) {
  // The addresses are those of the dispatcher and serve every context, so other threads' must not be
  // rewritten.
  static std::mutex loading;
  {
    const std::lock_guard lock(loading);
    if (GLAD_GL_VERSION_4_5 == 0 && gladLoadGL(get_proc_address) == 0) throw Error("cannot load OpenGL");
  }
  DeviceInfo device{text_of(GL_RENDERER), text_of(GL_VERSION)};
  if (limit(GL_MAJOR_VERSION) * 10 + limit(GL_MINOR_VERSION) < 45) {
    throw Error(fmt::format("{} has OpenGL {}; glbeam needs 4.5", device.renderer, device.version));
  }
  device.limits = limits_of(ask_driver());
  check("reading the device's limits");
  return device;
}

}  // namespace glbeam::gl
