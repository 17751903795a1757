#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>

#include "core/gl/programs.hpp"
#include "core/live/server.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::ui {

/// What the window opens on. `capture` has another default.
inline constexpr const char* first_demo = "vessels";

struct WindowOptions {
  SourceSpec source;  ///< The window chooses `demo_size` to suit the device.
  Settings settings;
  BeamformSettings from_file;  ///< What a settings file said, before the options changed it.
  gl::ProgramFolders folders;
  std::optional<std::size_t> gpu_memory;      ///< The most that beamforming may allocate, in bytes.
  std::optional<live::ServerOptions> server;  ///< Shows a scanner's images in place of `source`.
};

/// There is no display to open a window on.
class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Shows the window until the user closes it. Throws NoDisplay; a gl::Error if the display has no usable
/// OpenGL or the context is lost; and an InputError if the first source cannot be opened or the settings do
/// not suit it.
void run_window(const WindowOptions& options);

}  // namespace glbeam::ui
