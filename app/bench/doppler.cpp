// From complex64 IQ on the GPU, through the SVD filter, to power.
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

constexpr int series_ensembles = 24;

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
  void read(std::size_t first, std::span<std::byte> destination) override {
    first %= frames_.frame_count();
    const std::size_t bytes =
        std::min(destination.size(), (frames_.frame_count() - first) * acquisition().raw.frame_bytes());
    frames_.read(first, destination.first(bytes));
    if (bytes < destination.size()) read(0, destination.subspan(bytes));
  }

 private:
  Source& frames_;
};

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
  std::vector<Image> images(count);
  for (int frame = 0; frame < count; ++frame) images[frame] = frames.image(frame);
  result.error_db = std::max(image_error_db(recipe, source->frame(count - 1), images.back()),
                             power_error_db(doppler, images, executor.view(power_image).read<float>()));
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
  for (const auto& [name, count] :
       {std::pair{"alone_ms", 1}, std::pair{"in_series_ms", bench.limits.software ? 4 : series_ensembles}}) {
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
