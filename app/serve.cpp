#include <future>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "app/ui/window.hpp"
#include "core/live/server.hpp"
#include "core/runner/headless_gpu.hpp"
#include "core/runner/runner.hpp"

namespace glbeam::app {

ExitCode run_serve(const Options& options) {
  const live::ServerOptions serving{live::server_name(),
                                    options.settings.beamform.precision.value_or(Precision::fast), say};
  if (!options.headless) {
    try {
      ui::run_window(
          {.folders = program_folders(options.shaders), .gpu_memory = options.gpu_memory, .server = serving});
      return exit_success;
    } catch (const ui::NoDisplay&) {
      throw InputError("there is no display; use glbeam serve --headless");
    }
  }
  Runner runner({headless_context(options.device), program_folders(options.shaders), options.gpu_memory});
  const live::Server server(runner, serving);
  std::promise<void> never;
  never.get_future().wait();  // A signal ends the program.
  return exit_success;
}

}  // namespace glbeam::app
