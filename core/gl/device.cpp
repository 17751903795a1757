// What a device can do, with every workaround for a driver.
#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>

#include "core/gl/context.hpp"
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

// Core OpenGL cannot tell, so a device without either extension is taken to have 4 GiB.
std::size_t memory_bytes() {
  std::array<GLint, 4> kibibytes{};
  if (has_extension("GL_NVX_gpu_memory_info")) {
    glGetIntegerv(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, kibibytes.data());
  } else if (has_extension("GL_ATI_meminfo")) {
    glGetIntegerv(GL_VBO_FREE_MEMORY_ATI, kibibytes.data());
  }
  return kibibytes[0] > 0 ? static_cast<std::size_t>(kibibytes[0]) << 10 : std::size_t{4} << 30;
}

DeviceLimits read_limits(const std::string& renderer) {
  DeviceLimits limits;
  // Shaders index with int.
  limits.storage_block_bytes = std::min<std::size_t>(limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), 0x7fffffff);
  limits.shared_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
  limits.memory_bytes = memory_bytes() / 4 * 3;
  limits.texture_3d_side = static_cast<int>(limit(GL_MAX_3D_TEXTURE_SIZE));
  limits.half_arithmetic = has_extension("GL_NV_gpu_shader5") && has_extension("GL_NV_shader_buffer_load");
  constexpr std::size_t needed = GL_SUBGROUP_FEATURE_BASIC_BIT_KHR | GL_SUBGROUP_FEATURE_ARITHMETIC_BIT_KHR;
  limits.subgroups = has_extension("GL_KHR_shader_subgroup") &&
                     (limit(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & needed) == needed;
  // NVIDIA's compiler aims at as many warps as may be, but a multiprocessor gives OpenGL only about 64 KiB of
  // shared memory to spill to: kernels that spilled ran up to eight times slower.
  limits.hoards_registers = text_of(GL_VENDOR).starts_with("NVIDIA");
  limits.software = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
  // llvmpipe silently ends an invocation's loops after 65,535 iterations in all, so it keeps the defaults.
  if (!limits.software) {
    limits.loop_iterations = std::numeric_limits<int>::max();
    // Desktop drivers reset a GPU that spends about two seconds on one submission. Memory is the only
    // hint of speed that OpenGL gives, and integrated GPUs are some fifty times slower than large cards.
    limits.submission_terms = limits.half_arithmetic ? limits.memory_bytes / 2 : 1'000'000'000;
    limits.running_invocations = std::clamp<std::size_t>(limits.memory_bytes >> 19, 1 << 10, 1 << 16);
  }
  return limits;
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
  device.limits = read_limits(device.renderer);
  check("reading the device's limits");
  return device;
}

}  // namespace glbeam::gl
