#include "core/pipeline/capture.hpp"

#include "app/comparison.hpp"
#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/headless_gpu.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/stages/autofocus/search.hpp"

namespace glbeam::app {

ExitCode run_capture(const Options& options) {
  const auto time_plots = options.in_time.requests();
  if (options.outputs.empty() && time_plots.empty() && !options.times && !options.targets &&
      !options.tracks && !options.save_settings && !options.compare) {
    throw InputError("capture needs an output, such as -o image.png");
  }
  // A misspelt extension is refused before a large file is opened.
  for (const auto& output : options.outputs) io::image_format_of(output);
  for (const auto& input : {options.settings_file, options.compare}) {
    if (input) io::protect_input(*input);
  }

  CaptureRequest request{.source = open_source(options.source, options.settings),
                         .demo = options.source.is_demo(),
                         .settings = options.settings,
                         .outputs = options.outputs,
                         .targets = options.targets,
                         .save_settings = options.save_settings,
                         .tracks = options.tracks,
                         .times = options.times,
                         .time_plots = time_plots};
  std::optional<Comparison> comparison;
  if (options.compare) {
    comparison.emplace(*options.compare);
    request.inspect = std::bind_front(&Comparison::add, &*comparison);
  }

  HeadlessGpu gpu(options.device, program_folders(options.shaders));
  Pipeline pipeline(gpu.programs(), gpu.limits(options.gpu_memory));
  ProgressBar bar;
  const CaptureResult result = capture(pipeline, request, [&](double done) {
    bar.show(done);
    return true;
  });

  const Acquisition& acquisition = request.source->acquisition();
  say_notes(acquisition.notes);
  say_notes(override_warnings(acquisition, options.from_file, options.settings.beamform));
  say_notes(result.report.notes);
  if (const auto* curve = result.report.find<FocusCurve>(); curve != nullptr && curve->optimum)
    fmt::print("sound speed: {:.1f} m/s\n", *curve->optimum);
  say_warnings(acquisition.warnings);
  say_warnings(result.report.warnings);
  if (!comparison) return exit_success;
  fmt::print("{}\n", one_line(comparison->verdict(options.tolerance_db)));
  return comparison->within(options.tolerance_db) ? exit_success : exit_differs;
}

}  // namespace glbeam::app
