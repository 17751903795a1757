#include "app/ui/window.hpp"

#include <fmt/core.h>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/pipeline/headless_gpu.hpp"

namespace glbeam::app {
namespace {

std::filesystem::path unused_picture_name() {
  std::filesystem::path file = "glbeam.png";
  const auto taken = [&] {
    return std::filesystem::exists(file) || std::filesystem::exists(file.stem() += "_0000.png");
  };
  for (int number = 2; taken(); ++number) file = fmt::format("glbeam-{}.png", number);
  return std::filesystem::absolute(file);
}

ExitCode write_picture_instead(Options options) {
  // It is a capture, which scripts compare with stored ones.
  if (options.has_window_defaults) options.settings.beamform.algorithm = Algorithm::direct;
  options.outputs = {unused_picture_name()};
  const ExitCode code = run_capture(options);
  const auto& file = options.outputs.front();
  say(fmt::format("there is no display, so the picture is in {}{}", file.string(),
                  std::filesystem::exists(file) ? "" : ", numbered from 0000"));
  return code;
}

}  // namespace

ExitCode run_window(const Options& options) {
  SourceSpec source = options.source;
  if (source.is_demo() && source.demo.empty()) source.demo = ui::first_demo;
  try {
    ui::run_window({.source = source,
                    .settings = options.settings,
                    .from_file = options.from_file,
                    .folders = program_folders(options.shaders),
                    .gpu_memory = options.gpu_memory});
    return exit_success;
  } catch (const ui::NoDisplay&) {
    return write_picture_instead(options);
  }
}

}  // namespace glbeam::app
