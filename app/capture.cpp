#include "core/runner/capture.hpp"

#include "app/comparison.hpp"
#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/doubts.hpp"
#include "core/model/error.hpp"
#include "core/runner/headless_gpu.hpp"

namespace glbeam::app {

ExitCode run_capture(const Options& options) {
  if (options.outputs.empty() && !options.targets && !options.save_settings && !options.compare) {
    throw InputError("capture needs an output, such as -o image.png");
  }
  // A misspelt extension is refused before a large file is opened.
  for (const auto& output : options.outputs) io::image_format_of(output);
  for (const auto& input : {options.settings_file, options.compare}) {
    if (input) io::protect_input(*input);
  }

  CaptureRequest request{.source = open_source(options.source, options.settings),
                         .demo = options.source.files.empty(),
                         .settings = options.settings,
                         .outputs = options.outputs,
                         .targets = options.targets,
                         .save_settings = options.save_settings};
  std::optional<Comparison> comparison;
  if (options.compare) {
    comparison.emplace(*options.compare);
    request.inspect = std::bind_front(&Comparison::add, &*comparison);
  }

  HeadlessGpu gpu(options.device, program_folders(options.shaders));
  ProgressBar bar;
  const CaptureResult result =
      capture(gpu.programs(), gpu.limits(options.gpu_memory), request, [&](double done) {
        bar.show(done);
        return true;
      });

  const Acquisition& acquisition = request.source->acquisition();
  say_notes(acquisition.notes);
  say_notes(overruling_doubts(acquisition, options.from_file, options.settings.beamform));
  say_notes(result.notes);
  if (result.found_sound_speed) fmt::print("sound speed: {:.1f} m/s\n", *result.found_sound_speed);
  say_warnings(acquisition.warnings);
  say_warnings(result.warnings);
  if (!comparison) return exit_success;
  fmt::print("{}\n", one_line(comparison->verdict(options.tolerance_db)));
  return comparison->within(options.tolerance_db) ? exit_success : exit_differs;
}

}  // namespace glbeam::app
