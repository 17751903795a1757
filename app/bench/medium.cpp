// `pw75` through a medium, to be set beside `pw75-das`. `tables_ms` is what a change of the medium costs.
#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam::bench {
namespace {

// Skin, fat and muscle.
Medium flat_layers() { return {{{1600, {}, Surface{2e-3}}, {1450, {}, Surface{12e-3}}, {1570}}}; }

double wavy_depth(double x) { return 12e-3 + 1.5e-3 * std::sin(x / 3e-3); }

Medium curved_layers() {
  Surface bottom;
  for (int step = -30; step <= 30; ++step) bottom.points.emplace_back(step * 1e-3, wavy_depth(step * 1e-3));
  return {{{1450, {}, bottom}, {1570}}};
}

Medium mapped_layers() {
  SpeedMap map{{-20e-3, 0, 0}, {20e-3, 0, 50e-3}, {201, 1, 251}};
  for (int sample = 0; sample < map.counts.x * map.counts.z; ++sample) {
    const int row = sample / map.counts.x;
    map.speeds.push_back(row * 0.2e-3 < wavy_depth(map.first.x + sample % map.counts.x * 0.2e-3) ? 1450
                                                                                                 : 1570);
  }
  return {.map = finished_map(std::move(map))};
}

Result time_in_medium(Bench& bench, const Medium& medium) {
  const Scene scene = pw75_scene(bench.limits.software);
  const Recipe recipe = resolve(scene.acquisition, {.precision = Precision::full, .medium = medium});
  const auto source = noise_source(scene);
  ResidentFrames frames(bench, source, recipe);
  Result result{median_after_warm_up([&] { return frames.timed().back().seconds; })};
  // A front takes the reference a ray for each firing, and a map has none.
  if (recipe.refraction.value().common_normal())
    result.error_db = image_error_db(recipe, source->frame(0), frames.image(0));
  result.kernel = name_of(frames.plan().sums.front().shader.kernel);
  result.figures = {
      {"tables_ms",
       1e3 * median_gpu_seconds(bench, [&] { frames.executor().run(frames.plan().preparation); })},
      {"planning_ms", 1e3 * seconds_taken_by([&] {
                        make_plan({recipe, bench.limits});
                      })}};
  return result;
}

}  // namespace

std::vector<Workload> medium_workloads() {
  return {{"pw75-layers", [](Bench& bench) { return time_in_medium(bench, flat_layers()); }},
          {"pw75-curved", [](Bench& bench) { return time_in_medium(bench, curved_layers()); }},
          {"pw75-map", [](Bench& bench) { return time_in_medium(bench, mapped_layers()); }}};
}

}  // namespace glbeam::bench
