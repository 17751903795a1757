#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/time_options.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::app {

enum ExitCode { exit_success = 0, exit_failure = 1, exit_bad_input = 2, exit_differs = 3 };

/// What the command line said. Each command offers only the options that it uses.
struct Options {
  SourceSpec source;
  Settings settings;
  std::optional<std::filesystem::path> settings_file;  ///< Already read into `settings`.
  BeamformSettings from_file;                          ///< Before the options changed them.
  bool has_window_defaults = false;                    ///< Under the options that were given.

  std::optional<int> device;
  std::optional<std::size_t> gpu_memory;
  std::optional<std::filesystem::path> shaders;

  std::vector<std::filesystem::path> outputs;
  std::optional<std::filesystem::path> targets;
  std::optional<std::filesystem::path> tracks;
  std::optional<std::filesystem::path> save_settings;
  std::optional<std::filesystem::path> times;
  TimeOptions in_time;
  std::optional<std::filesystem::path> compare;
  double tolerance_db = -50;
  bool json = false;
  bool headless = false;
  std::optional<std::string> private_name;  ///< Of a server that `glbeam_start` has started.

  std::vector<std::string> workloads;
  bool core_gl = false;
};

ExitCode run_window(const Options& options);
ExitCode run_bench(const Options& options);
ExitCode run_capture(const Options& options);
ExitCode run_info(const Options& options);
ExitCode run_serve(const Options& options);
ExitCode run_simulate(const Options& options);

}  // namespace glbeam::app
