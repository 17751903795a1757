#include "core/pipeline/headless_gpu.hpp"

#include "core/model/error.hpp"
#include "core/os/user_folders.hpp"

namespace glbeam {

gl::HeadlessContext context_on(std::optional<int> device) {
  try {
    return gl::HeadlessContext(device);
  } catch (const std::out_of_range& error) {
    throw InputError("{}", error.what());
  }
}

HeadlessGpu::HeadlessGpu(std::optional<int> device, gl::ProgramFolders folders)
    : context_(context_on(device)), programs_(std::move(folders)) {}

DeviceLimits HeadlessGpu::limits(std::optional<std::size_t> gpu_memory) const {
  DeviceLimits allowed = device().limits;
  allowed.memory_bytes = gpu_memory.value_or(allowed.memory_bytes);
  return allowed;
}

gl::ProgramFolders program_folders(std::optional<std::filesystem::path> shaders) {
  const auto cache = os::cache_folder();
  return {std::move(shaders), cache ? std::optional(*cache / "programs") : std::nullopt};
}

}  // namespace glbeam
