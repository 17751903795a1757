#include "core/runner/headless_gpu.hpp"

#include "core/io/user_folders.hpp"
#include "core/model/error.hpp"

namespace glbeam {

HeadlessGpu::HeadlessGpu(std::optional<int> device, gl::ProgramFolders folders) {
  try {
    context_.emplace(device);
  } catch (const std::out_of_range& error) {
    throw InputError("{}", error.what());
  }
  programs_.emplace(std::move(folders));
}

DeviceLimits HeadlessGpu::limits(std::optional<std::size_t> gpu_memory) const {
  DeviceLimits allowed = device().limits;
  allowed.memory_bytes = gpu_memory.value_or(allowed.memory_bytes);
  return allowed;
}

gl::ProgramFolders program_folders(std::optional<std::filesystem::path> shaders) {
  const auto cache = io::cache_folder();
  return {std::move(shaders), cache ? std::optional(*cache / "programs") : std::nullopt};
}

}  // namespace glbeam
