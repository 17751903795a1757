// The factorized sum from the packed traces, against the ideal sum.
#include <algorithm>

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam::bench {
namespace {

// The whole grid, and then the depths that err most: the ends of each slab.
std::vector<VoxelSample> samples_of(Factorization& factorization) {
  std::vector<VoxelSample> samples{{factorization.recipe().grid.box()}};
  for (const factorized::Slab& slab : factorization.designs().front().slabs) {
    for (const int depth : {0, slab.voxels.counts.z - 1}) {
      VoxelBox& row = samples.emplace_back(VoxelSample{slab.voxels, 400}).box;
      row.first.z += depth;
      row.counts.z = 1;
    }
  }
  return samples;
}

Result time_factorized(Bench& bench, const Scene& scene) {
  const Recipe recipe = resolve(scene.acquisition, {.precision = bench.precision});
  std::optional<Factorization> factorization;
  factorized::Prediction prediction;
  const double planning = seconds_taken_by([&] { prediction = factorization.emplace(recipe).prediction(); });
  const auto source = noise_source(scene);
  ResidentFrames frames(bench, source, recipe, {}, Algorithm::factorized);
  const double from_complex64 = median_gpu_seconds(bench, [&] { frames.beamform(); });

  const Plan& plan = frames.plan();
  const auto seconds_of = [&](const Steps& steps) {
    return median_gpu_seconds(bench, [&] { frames.executor().run(steps); });
  };
  const auto is_merge = [](const Step& step) {
    return std::holds_alternative<Pass>(step) && std::get<Pass>(step).name == "merge";
  };
  Result result{seconds_of({std::ranges::find_if(plan.graph.steps, is_merge), plan.graph.steps.end()})};
  const std::vector<PassTime> passes = frames.timed();
  const auto milliseconds = [&](std::string_view name) {
    return 1e3 * std::ranges::find(passes, name, &PassTime::name)->seconds;
  };
  const int last = scene.frames - 1;
  const std::vector<double> errors = errors_db(recipe, source->frame(last), frames.image(last),
                                               samples_of(*factorization), Yardstick::ideal);
  result.error_db = errors.front();
  result.figures = {
      {"from_complex64_ms", from_complex64 * 1e3},
      {"worst_depth_db", std::ranges::max(errors)},
      {"merge_ms", milliseconds("merge")},
      {"finish_ms", milliseconds("beamform")},
      {"tables_ms", seconds_of(plan.preparation) * 1e3},
      {"predicted_ms", prediction.seconds * scene.frames * 1e3},
      {"predicted_db", prediction.error_db},
      {"planning_ms", planning * 1e3},
      {"gb_beyond_frames",
       static_cast<double>(plan.graph.bytes() - recipe.raw.frame_bytes() * scene.frames) / 1e9}};
  return result;
}

// Sparser voxels would leave nothing to merge, so a software renderer gets the middle of the full grid.
Workload factorized_workload(const std::string& name, Scene (*make)(bool)) {
  return {name + "-factorized", [=](Bench& bench) {
            Scene scene = make(bench.limits.software);
            if (bench.limits.software)
              scene.acquisition.preferences.grid =
                  middle_of(make(false).acquisition.preferences.grid.value());
            return time_factorized(bench, scene);
          }};
}

}  // namespace

std::vector<Workload> factorized_workloads() {
  return {factorized_workload("forces", forces_scene),
          factorized_workload("hercules", hercules_scene),
          factorized_workload("hercules-fine", hercules_fine_scene),
          factorized_workload("pw75", pw75_scene),
          factorized_workload("matrix", matrix_scene),
          factorized_workload("rca", rca_scene)};
}

}  // namespace glbeam::bench
