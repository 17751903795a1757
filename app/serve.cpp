#include "app/messages.hpp"
#include "app/options.hpp"
#include "app/ui/window.hpp"
#include "core/live/server.hpp"
#include "core/pipeline/headless_gpu.hpp"

namespace glbeam::app {

ExitCode run_serve(const Options& options) {
  const BeamformSettings& chosen = options.settings.beamform;
  const live::ServerOptions serving{
      .name = options.private_name.value_or(server_name()),
      .is_private = options.private_name.has_value(),
      .precision = chosen.precision.value_or(Precision::fast),
      .algorithm = chosen.algorithm,
      .surroundings = {chosen.medium.value_or(Medium{}), chosen.path, chosen.element_delays},
      // Its client reads the notes, and may leave standard error unread for long.
      .log = options.private_name ? nullptr : say};
  if (!options.headless) {
    try {
      Settings settings = options.settings;
      // Those are the server's.
      settings.beamform.precision.reset();
      settings.beamform.medium.reset();
      settings.beamform.path.reset();
      settings.beamform.element_delays.clear();
      settings.beamform.algorithm = window_defaults().beamform.algorithm;
      ui::run_window({.settings = settings,
                      .folders = program_folders(options.shaders),
                      .gpu_memory = options.gpu_memory,
                      .server = serving});
      return exit_success;
    } catch (const ui::NoDisplay&) {
      throw InputError("there is no display; use glbeam serve --headless");
    }
  }
  GlThread gl_thread(
      {headless_context(options.device), program_folders(options.shaders), options.gpu_memory});
  const live::Server server(gl_thread, serving);
  server.wait_until_ended();
  return exit_success;
}

}  // namespace glbeam::app
