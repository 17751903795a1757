// The adaptive beamformers and the adjoint on `pw75`, to be set beside `pw75-das`.
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/adjoint/adjoint.hpp"
#include "core/stages/beamform/reference.hpp"

namespace glbeam::bench {
namespace {

double seconds_of(const std::vector<PassTime>& passes) {
  double seconds = 0;
  for (const PassTime& pass : passes)
    seconds += pass.name == "peak" || pass.name == "pack" ? 0 : pass.seconds;
  return seconds;
}

// A whole column, since each voxel needs its neighbours in depth.
double column_error_db(Recipe recipe, std::span<const std::byte> frame, const Image& image) {
  const VoxelBox column{{recipe.grid.counts[0] / 3, 0, 0}, {1, 1, recipe.grid.counts[2]}};
  recipe.grid = recipe.grid.part(column);
  const std::vector<Complex> expected = reference::beamform(recipe, frame);
  double error = 0;
  double energy = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(Complex(image.echo(image.shape.grid.box().voxel(column.index(i)))) - expected[i]);
    energy += std::norm(expected[i]);
  }
  return 10 * std::log10(error / energy);
}

Result time_adaptive(Bench& bench, Beamformer beamformer) {
  const Scene scene = pw75_scene(bench.limits.software);
  const Recipe recipe = resolve(scene.acquisition, {.beamformer = beamformer, .precision = Precision::full});
  const auto source = noise_source(scene);
  ResidentFrames frames(bench, source, recipe);
  Result result{median_after_warm_up([&] { return seconds_of(frames.timed()); })};
  result.figures = {{"combining_ms", frames.timed().back().seconds * 1e3}};
  result.error_db = column_error_db(recipe, source->frame(0), frames.image(0));
  return result;
}

// Its error is that of the dot-product test, with the frame's own image.
Result time_adjoint(Bench& bench) {
  const Scene scene = pw75_scene(bench.limits.software);
  const Recipe recipe = resolve(scene.acquisition, {.precision = Precision::full});
  const auto source = noise_source(scene);
  const Image forward = ResidentFrames(bench, source, recipe).image(0);
  std::vector<std::complex<float>> image(recipe.grid.voxels());
  double energy = 0;
  for (std::size_t voxel = 0; voxel < image.size(); ++voxel) {
    image[voxel] = forward.echo(voxel);
    energy += std::norm(Complex(image[voxel]));
  }

  Executor executor(bench.programs, bench.limits);
  executor.time_passes(true);
  Adjoint adjoint(executor);
  const RawLayout& raw = recipe.raw;
  std::vector<float> frame(2 * raw.frame_samples);
  Result result{median_after_warm_up([&] {
    adjoint.run(recipe, image, frame);
    return seconds_of(executor.take_timers().read());
  })};
  Complex product;
  const float* back = frame.data();
  for (int trace = 0; trace < raw.events * raw.channels; ++trace) {
    const std::size_t start = raw.trace_start(trace % raw.channels, trace / raw.channels);
    for (int n = 0; n < raw.samples; ++n, back += 2)
      product += Complex(back[0], -back[1]) * load_sample(raw, source->frame(0), start + n);
  }
  result.error_db = 20 * std::log10(std::abs(product - energy) / energy);
  return result;
}

}  // namespace

std::vector<Workload> research_workloads() {
  std::vector<Workload> workloads;
  for (const auto beamformer : {Beamformer::mv, Beamformer::slsc, Beamformer::loc, Beamformer::gcf}) {
    workloads.push_back({"pw75-" + std::string(name_of(beamformer)),
                         [=](Bench& bench) { return time_adaptive(bench, beamformer); }});
  }
  workloads.push_back({"pw75-adjoint", time_adjoint});
  return workloads;
}

}  // namespace glbeam::bench
