// From complex64 IQ on the GPU, through the SVD filter, to power.
#include "core/stages/doppler/reference.hpp"

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/waves.hpp"
#include "core/stages/doppler/clutter_basis.hpp"
#include "core/stages/doppler/passes.hpp"

namespace glbeam::bench {
namespace {

constexpr int series_ensembles = 8;

Scene doppler_scene(bool small) {
  constexpr double frequency = 5.208e6;
  constexpr int angles = 11;
  const Probe probe = linear_probe(small ? 16 : 128, 0.3e-3);
  std::vector<Transmit> waves;
  for (int index = 0; index < angles; ++index) {
    waves.push_back(plane_wave(probe, steering((2 * index - 10) * pi / 180), 1540 / frequency));
  }
  const double half_width = probe.back().position.x;
  const int points = small ? 24 : 128;
  return {{.scheme = "plane waves",
           .raw = RawLayout::by_event(SampleKind::float32, true, angles, static_cast<int>(probe.size()), 256),
           .sampling = {frequency, 0, frequency},
           .pulse = {frequency},
           .groups = probe_groups(probe, waves),
           .sound_speed = 1540,
           .preferences = {Grid::from_axes({-half_width, half_width, points}, {}, {5e-3, 35e-3, points}), 1}},
          small ? 24 : 200};
}

/// The same frames again and again.
class RepeatedEnsemble : public Source {
 public:
  explicit RepeatedEnsemble(Source& frames) : frames_(frames) {}
  [[nodiscard]] const Acquisition& acquisition() const override { return frames_.acquisition(); }
  [[nodiscard]] std::size_t frame_count() const override { return series_ensembles * frames_.frame_count(); }
  void read(std::size_t frame, std::span<std::byte> destination) override {
    frames_.read(frame % frames_.frame_count(), destination);
  }

 private:
  Source& frames_;
};

double median_wall_seconds(const std::function<void()>& work) {
  return median_after_warm_up([&] { return seconds_taken_by(work); });
}

/// The reference starts from the GPU's frames, which are checked apart.
double power_error_db(const DopplerRecipe& doppler, const ResidentFrames& beamformed,
                      const std::vector<float>& power) {
  reference::Frames frames;
  for (int frame = 0; frame < doppler.frames; ++frame) {
    const Image image = beamformed.image(frame);
    std::vector<Complex>& values = frames.emplace_back();
    for (std::size_t voxel = 0; voxel < image.shape.grid.voxels(); ++voxel)
      values.emplace_back(image.echo(voxel));
  }
  const std::vector<double> expected =
      reference::doppler_power(reference::filter_clutter(doppler, std::move(frames)));
  double error = 0;
  double energy = 0;
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
    error += std::pow(power[voxel] - expected[voxel], 2);
    energy += std::pow(expected[voxel], 2);
  }
  return 10 * std::log10(error / energy);
}

Result time_doppler_passes(Bench& bench, const std::shared_ptr<MemorySource>& source,
                           const DopplerRecipe& doppler) {
  const Recipe recipe = resolve(source->acquisition(), {.precision = Precision::full});
  const int count = doppler.frames;
  ResidentFrames frames(bench, source, recipe, Kernel::ensemble);  // As the Doppler stage asks for them.
  Executor& executor = frames.executor();
  const EnsemblePlan plan = plan_ensemble(recipe.grid, bench.limits, frames.plan().graph.bytes(), count);
  if (plan.slabs.size() > 1) throw InputError("this device cannot hold {} such frames at once", count);
  BufferSet buffers(executor);
  buffers.assign(ensemble_buffers(plan));

  const std::vector<Page> pages = pages_of(plan, 0, 0);
  PageSteps measure(plan, bench.limits);
  PageSteps filter(plan, bench.limits);
  for (const Page& page : pages) measure.store(page, frames.images());
  measure.steps.emplace_back(Clear{gram_matrix});
  for (const Page& page : pages) {
    measure.add_to_gram(page);
    filter.sum(page, doppler.cutoff, 0);
  }
  executor.run({Clear{page_peaks}});
  executor.run(measure.steps);

  const std::vector<Complex> gram = read_gram(executor);
  const double eigen_seconds = median_wall_seconds([&] { singular_basis_for(doppler, gram, false); });
  write_clutter(executor, singular_clutter(doppler, singular_basis_for(doppler, gram, false)));
  const double gram_seconds = median_gpu_seconds(bench, [&] { executor.run(measure.steps); });
  const double filter_seconds = median_gpu_seconds(bench, [&] { executor.run(filter.steps); });

  Result result{median_gpu_seconds(bench, [&] {
    frames.beamform();
    executor.run(measure.steps);
    executor.run(filter.steps);
  })};
  result.error_db = std::max(image_error_db(recipe, source->frame(count - 1), frames.image(count - 1)),
                             power_error_db(doppler, frames, executor.view(power_image).read<float>()));
  result.kernel = name_of(frames.plan().sums.front().shader.kernel);
  result.bound_by = "beamforming";
  result.share = 1 - (gram_seconds + filter_seconds) / result.seconds;
  result.figures = {{"gram_ms", gram_seconds * 1e3},
                    {"filter_ms", filter_seconds * 1e3},
                    {"eigenproblem_ms", eigen_seconds * 1e3}};
  return result;
}

Result time_doppler(Bench& bench) {
  const Scene scene = doppler_scene(bench.limits.software);
  const auto source = noise_source(scene);
  const DopplerRecipe doppler{Mode::power, scene.frames, ClutterFilter::svd, scene.frames / 10};
  Result result = time_doppler_passes(bench, source, doppler);

  // From host memory to host memory: alone, and in a series, where each eigenproblem overlaps the next
  // ensemble.
  Pipeline pipeline(bench.programs, bench.limits);
  pipeline.configure(
      std::make_shared<RepeatedEnsemble>(*source),
      {.doppler = {.mode = Mode::power, .ensemble = doppler.frames, .clutter_cutoff = doppler.cutoff}});
  for (const auto& [name, count] : {std::pair{"alone_ms", 1}, std::pair{"in_series_ms", series_ensembles}}) {
    const double seconds = median_wall_seconds([&, images = count] {
      pipeline.forget_frames();
      pipeline.compute_series(images,
                              [](std::size_t /*index*/, const DeviceImage& image) { download(image); });
    });
    result.figures.emplace_back(name, seconds / count * 1e3);
  }
  return result;
}

}  // namespace

std::vector<Workload> doppler_workloads() { return {{"doppler", time_doppler}}; }

}  // namespace glbeam::bench
