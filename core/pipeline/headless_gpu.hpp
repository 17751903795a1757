#pragma once

#include <optional>

#include "core/gl/context.hpp"
#include "core/gl/programs.hpp"

namespace glbeam {

/// `device` indexes `gl::list_devices()`. Throws an InputError if there is no such device.
gl::HeadlessContext context_on(std::optional<int> device);

/// A context without a display and its programs, on the thread that makes it.
class HeadlessGpu {
 public:
  HeadlessGpu(std::optional<int> device, gl::ProgramFolders folders);

  [[nodiscard]] const gl::HeadlessContext& context() const { return context_; }
  [[nodiscard]] const gl::DeviceInfo& device() const { return context_.device(); }
  /// The device's limits, with no more memory than the user allows.
  [[nodiscard]] DeviceLimits limits(std::optional<std::size_t> gpu_memory) const;
  [[nodiscard]] gl::Programs& programs() { return programs_; }

 private:
  gl::HeadlessContext context_;
  gl::Programs programs_;
};

/// The embedded shaders, or those in `shaders`, with compiled programs kept in the user's cache folder.
gl::ProgramFolders program_folders(std::optional<std::filesystem::path> shaders = std::nullopt);

}  // namespace glbeam
