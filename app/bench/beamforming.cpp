// Delay-and-sum from the packed traces; `from_complex64_ms` adds finding the peak and packing them.
#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/front_end/trace_format.hpp"

namespace glbeam::bench {
namespace {

// The arithmetic in each kernel's inner loop for one term, with half floats and linear interpolation.
double instructions_a_term(const BeamformShader& shader) {
  if (shader.team > 1) return 9;
  const int cubic = shader.interpolation == Interpolation::cubic ? 2 : 0;
  return std::array{9, 6, 16, 3}.at(static_cast<std::size_t>(shader.kernel)) + cubic;
}

Result time_beamforming(Bench& bench, const Scene& scene, BeamformSettings settings) {
  if (bench.precision == Precision::full) settings.precision = Precision::full;
  const Recipe recipe = resolve(scene.acquisition, settings);
  const auto source = noise_source(scene);
  ResidentFrames frames(bench, source, recipe);
  const double from_complex64 = median_gpu_seconds(bench, [&] { frames.beamform(); });
  Result result{median_after_warm_up([&] { return frames.timed().back().seconds; })};
  result.error_db = image_error_db(recipe, source->frame(scene.frames - 1), frames.image(scene.frames - 1));

  const Group& group = recipe.groups.front();
  const auto terms = static_cast<double>(recipe.grid.voxels() * group.transmits.size() *
                                         group.receivers.size() * scene.frames);
  const double inside_a_second = terms * part_inside_aperture(recipe) / result.seconds;
  const BeamformShader& shader = frames.plan().sums.front().shader;
  double of_loads = inside_a_second * TraceFormat(recipe).entry_bytes / bench.rates.cached_bytes;
  const double of_arithmetic = inside_a_second * instructions_a_term(shader) / bench.rates.multiply_adds;
  result.kernel = name_of(shader.kernel);
  if (shader.team > 1) of_loads = 0;  // Most of its terms need none.
  result.bound_by = of_loads > of_arithmetic ? "cached loads" : "arithmetic";
  result.share = std::max(of_loads, of_arithmetic);
  result.figures = {{"from_complex64_ms", from_complex64 * 1e3},
                    {"gterms_s", terms / result.seconds / 1e9},
                    {"inside_gterms_s", inside_a_second / 1e9}};
  return result;
}

Workload beamforming(
    const std::string& name, Scene (*make)(bool), const BeamformSettings& settings = {},
    const std::function<void(Scene&)>& change = [](Scene&) {}) {
  return {name, [=](Bench& bench) {
            Scene scene = make(bench.limits.software);
            change(scene);
            return time_beamforming(bench, scene, settings);
          }};
}

}  // namespace

std::vector<Workload> beamforming_workloads() {
  const BeamformSettings cubic{.interpolation = Interpolation::cubic};
  std::vector<Workload> workloads{
      beamforming("forces-linear", forces_scene),
      beamforming("forces-cubic", forces_scene, cubic),
      beamforming("hercules-linear", hercules_scene),
      beamforming("hercules-cubic", hercules_scene, cubic),
      beamforming("hercules-fine", hercules_fine_scene),
      beamforming("rca", rca_scene),
      beamforming("pw75", pw75_scene),
      beamforming("disk", disk_scene),
      beamforming("matrix", matrix_scene),
      beamforming("matrix-full", matrix_scene, {.precision = Precision::full}),
      beamforming("pw75-x10", pw75_scene, {},
                  [](Scene& scene) { scene.acquisition.preferences.grid.value().counts[0] *= 10; }),
      beamforming("disk-x10", disk_scene, {}, [](Scene& scene) { scene.frames *= 10; })};
  for (const int frames : {1, 3, 33, 129}) {
    workloads.push_back(beamforming("matrix-" + std::to_string(frames), matrix_scene, {},
                                    [=](Scene& scene) { scene.frames = frames; }));
  }
  for (const auto beamformer : {Beamformer::das, Beamformer::cf, Beamformer::pcf, Beamformer::dmas}) {
    workloads.push_back(beamforming("pw75-" + std::string(name_of(beamformer)), pw75_scene,
                                    {.beamformer = beamformer, .precision = Precision::full}));
  }
  return workloads;
}

}  // namespace glbeam::bench
