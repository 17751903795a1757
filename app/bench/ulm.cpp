// From filtered frames on the GPU to a map of tracks there, by the clock on the wall.
#include "core/stages/ulm/reference.hpp"

#include <random>

#include "app/bench/bench.hpp"
#include "core/gl/fence.hpp"
#include "core/model/memory_source.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/waves.hpp"
#include "core/stages/ulm/stage.hpp"

namespace glbeam::bench {
namespace {

constexpr int ulm_side = 128;
constexpr int ulm_ensemble = 100;
using BubbleFrame = std::vector<std::complex<float>>;

/// 100 spots, 26 dB above the noise, each of which goes round its own part of the frame at half a voxel a
/// frame.
BubbleFrame bubble_frame(int frame) {
  std::minstd_rand engine(frame + 1);
  std::normal_distribution<float> noise(0, 0.035F);
  BubbleFrame values(std::size_t{ulm_side} * ulm_side);
  for (std::complex<float>& value : values) value = {noise(engine), noise(engine)};
  for (int bubble = 0; bubble < 100; ++bubble) {
    const double turn = frame / 6.0 + bubble / 3.0;
    const glm::dvec2 centre = 10.0 + 12.0 * glm::dvec2(glm::ivec2(bubble % 10, bubble / 10)) +
                              3.0 * glm::dvec2(std::cos(turn), std::sin(turn));
    for (int near = 0; near < 81; ++near) {
      const glm::ivec2 voxel = glm::ivec2(centre + 0.5) + glm::ivec2(near % 9, near / 9) - 4;
      const glm::dvec2 offset = glm::dvec2(voxel) - centre;
      values[voxel.y * ulm_side + voxel.x] += static_cast<float>(std::exp(-glm::dot(offset, offset) / 2));
    }
  }
  return values;
}

/// Takes the place of the clutter filter, with an ensemble in each batch.
class FilteredBubbles : public Stage {
 public:
  FilteredBubbles(Executor& executor, const Grid& grid, int ensembles)
      : Stage(executor, nullptr), shape_{grid} {
    Graph graph;
    for (int frame = 0; frame < ensembles * ulm_ensemble; ++frame)
      graph.append(std::to_string(frame / ulm_ensemble), bubble_frame(frame));
    buffers_.assign(graph.buffers);
  }

  bool configure(const Job& /*job*/) override { return false; }
  [[nodiscard]] ImageShape shape() const override { return shape_; }
  void plan(const Request& /*request*/) override {}
  bool run(const Request& request, const Sink& sink, const Progress& /*progress*/) override {
    for (std::size_t first = request.first; first < request.first + request.count; first += ulm_ensemble)
      sink({first, {{shape_, {std::to_string(first / ulm_ensemble)}}}, ulm_ensemble, shape_.bytes()});
    return true;
  }

 private:
  ImageShape shape_;
};

Job ulm_job(int frames) {
  constexpr double frequency = 15e6;
  constexpr double wavelength = 1540 / frequency;
  constexpr double side = (ulm_side - 1) * wavelength / 2;
  const Probe probe = linear_probe(2, wavelength);
  const Acquisition acquisition{
      .raw = RawLayout::by_event(SampleKind::float32, true, 1, 2, 256),
      .sampling = {frequency, 0, frequency},
      .pulse = {frequency},
      .groups = probe_groups(probe, {plane_wave(probe, steering(0), wavelength)}),
      .sound_speed = 1540,
      .preferences = {Grid::from_axes({0, side, ulm_side}, {}, {side, 2 * side, ulm_side})}};
  const Settings settings{.doppler = {.mode = Mode::ulm, .ensemble = ulm_ensemble}};
  return {std::make_shared<MemorySource>(acquisition, std::vector<std::byte>(acquisition.raw.frame_bytes())),
          settings, resolve(acquisition, settings.beamform), select_frames(settings, frames)};
}

/// Of the first frame's positions, in voxels.
double spots_error_db(const SpotSearch& search, const std::vector<Spot>& spots) {
  std::vector<double> amplitudes;
  for (const std::complex<float> value : bubble_frame(0)) amplitudes.push_back(std::abs(Complex(value)));
  const std::vector<Vec3> expected = reference::find_spots(search, amplitudes);
  double error = 1e-30;
  for (std::size_t spot = 0; spot < expected.size(); ++spot)
    error += std::pow(glm::distance(Vec3(spots.at(spot).index), expected[spot]), 2);
  return 10 * std::log10(error / static_cast<double>(expected.size()));
}

Result time_ulm(Bench& bench) {
  const int ensembles = bench.limits.software ? 1 : 10;
  const Job job = ulm_job(ensembles * ulm_ensemble);
  Executor executor(bench.programs, bench.limits);
  FilteredBubbles frames(executor, job.recipe.grid, ensembles);
  UlmStage stage(executor, &frames);
  stage.configure(job);
  Result result{median_wall_seconds([&] {
    stage.forget();
    stage.run({.memory_bytes = bench.limits.memory_bytes}, [](const Batch& /*map*/) { return true; }, {});
    gl::Fence::insert().wait();
  })};

  const UlmRecipe recipe = resolve_ulm(job.source->acquisition(), job.settings, job.recipe);
  const std::vector<Spot>& spots = stage.spots();
  const double link_seconds =
      median_wall_seconds([&] { Linker(recipe.tracking).add(spots, [](const Track&) {}); });
  const double host_seconds = median_wall_seconds([&] {
    TrackMap map(recipe.tracking);
    map.add(spots);
    static_cast<void>(map.values(UlmMap::density, 1));
  });
  result.error_db = spots_error_db(recipe.search, spots);
  result.bound_by = "the host";
  result.share = host_seconds / result.seconds;
  result.figures = {{"points", static_cast<double>(spots.size())},
                    {"link_ms", link_seconds * 1e3},
                    {"link_and_draw_ms", host_seconds * 1e3}};
  return result;
}

}  // namespace

std::vector<Workload> ulm_workloads() { return {{"ulm", time_ulm}}; }

}  // namespace glbeam::bench
