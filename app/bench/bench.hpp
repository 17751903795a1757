// What every workload of `glbeam bench` is written in terms of.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/gl/context.hpp"
#include "core/gl/programs.hpp"
#include "core/stages/beamform/plan.hpp"

namespace glbeam::bench {

/// What the device can do at best, a second.
struct Rates {
  double copied_bytes = 0;  ///< Read plus written.
  double multiply_adds = 0;
  double cached_bytes = 0;
};

struct Bench {
  gl::Programs& programs;
  DeviceLimits limits;  ///< Where `software` is set, workloads scale their sizes down.
  Precision precision = Precision::fast;
  Rates rates;
  /// For a workload that needs a context of its own.
  std::optional<int> device;
  gl::ProgramFolders folders;
  const gl::HeadlessContext* context = nullptr;  ///< The bench's own, to share objects with.
};

struct Result {
  double seconds = 0;
  std::optional<double> error_db;  ///< Relative RMS, against the float64 reference.
  std::string kernel;
  std::string bound_by;                                 ///< The limit that it comes nearest to,
  double share = 0;                                     ///< and how near.
  std::vector<std::pair<std::string, double>> figures;  ///< More, named with their units, as in `gb_s`.
};

struct Workload {
  std::string name;
  std::function<Result(Bench&)> run;
};

/// By the clock on the wall.
double seconds_taken_by(const std::function<void()>& work);

/// Calls `sample` for 350 ms, since a GPU that has paused runs slowly at first, then gives the median of
/// more.
double median_after_warm_up(const std::function<double()>& sample);

double median_wall_seconds(const std::function<void()>& work);

/// The median time that the GPU spends on what `issue` issues, back to back.
double median_gpu_seconds(const Bench& bench, const std::function<void()>& issue);

Rates measure_rates(const Bench& bench);

std::vector<Workload> beamforming_workloads();
std::vector<Workload> research_workloads();
std::vector<Workload> medium_workloads();
std::vector<Workload> factorized_workloads();
std::vector<Workload> front_end_workloads();
std::vector<Workload> live_workloads();
std::vector<Workload> doppler_workloads();
std::vector<Workload> file_workloads();
std::vector<Workload> ulm_workloads();
std::vector<Workload> volume_workloads();

/// In the order in which they are run and listed.
std::vector<Workload> all_workloads();

}  // namespace glbeam::bench
