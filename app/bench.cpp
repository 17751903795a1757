#include "app/bench/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/messages.hpp"
#include "app/options.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/headless_gpu.hpp"

namespace glbeam::app {
namespace {

std::vector<bench::Workload> named_workloads(const std::vector<std::string>& names) {
  const std::vector<bench::Workload> all = bench::all_workloads();
  std::vector<bench::Workload> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name, &bench::Workload::name);
    if (found == all.end()) throw InputError("there is no workload '{}'; see glbeam bench --help", name);
    chosen.push_back(*found);
  }
  return names.empty() ? all : chosen;
}

nlohmann::ordered_json result_json(const std::string& name, const bench::Result& result) {
  nlohmann::ordered_json json{{"name", name}, {"ms", result.seconds * 1e3}, {"error_db", nullptr}};
  if (result.error_db) json["error_db"] = *result.error_db;
  if (!result.kernel.empty()) json["kernel"] = result.kernel;
  if (!result.bound_by.empty())
    json.update({{"bound_by", result.bound_by}, {"share_of_limit", result.share}});
  for (const auto& [key, value] : result.figures) json[key] = value;
  return json;
}

void print_result(const std::string& name, const bench::Result& result) {
  std::string line = fmt::format("{:<16}{:>9.3f} ms", name, result.seconds * 1e3);
  if (result.error_db) line += fmt::format("{:>8.1f} dB", *result.error_db);
  if (!result.bound_by.empty())
    line += fmt::format("{:>5.0f} % of {:<12}", result.share * 100, result.bound_by);
  if (!result.kernel.empty()) line += fmt::format("  {:<9}", result.kernel);
  for (const auto& [key, value] : result.figures) line += fmt::format("  {} {:.4g}", key, value);
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

}  // namespace

ExitCode run_bench(const Options& options) {
  const std::vector<bench::Workload> workloads = named_workloads(options.workloads);
  HeadlessGpu gpu(options.device, program_folders(options.shaders));
  bench::Bench bench{gpu.programs(), gpu.limits(std::nullopt),
                     options.settings.beamform.precision.value_or(Precision::fast)};
  bench.device = options.device;
  bench.context = &gpu.context();
  bench.folders = program_folders(options.shaders);
  if (options.core_gl) bench.limits.half_arithmetic = bench.limits.subgroups = false;
  if (bench.limits.software)
    say("this is a software renderer: the workloads are scaled down, and their times mean little");
  bench.rates = bench::measure_rates(bench);

  nlohmann::ordered_json report{{"format_version", 1},
                                {"device", gpu.device().renderer},
                                {"driver", gpu.device().version},
                                {"scaled_down", bench.limits.software},
                                {"copy_gb_s", bench.rates.copied_bytes / 1e9},
                                {"arithmetic_tflop_s", 2 * bench.rates.multiply_adds / 1e12},
                                {"cached_loads_gb_s", bench.rates.cached_bytes / 1e9}};
  if (!options.json) {
    fmt::print("{}, {}\ncopy {:.0f} GB/s, arithmetic {:.3g} TFLOP/s, cached loads {:.0f} GB/s\n",
               gpu.device().renderer, gpu.device().version, bench.rates.copied_bytes / 1e9,
               2 * bench.rates.multiply_adds / 1e12, bench.rates.cached_bytes / 1e9);
  }
  for (const bench::Workload& workload : workloads) {
    const bench::Result result = workload.run(bench);
    report["workloads"].push_back(result_json(workload.name, result));
    if (!options.json) print_result(workload.name, result);
  }
  if (options.json) fmt::print("{}\n", report.dump(2));
  return exit_success;
}

}  // namespace glbeam::app
