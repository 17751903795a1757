// The client library and a server, joined as they are between two processes.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <random>
#include <thread>

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/scenes.hpp"
#include "core/live/server.hpp"
#include "core/os/process.hpp"
#include "core/pipeline/headless_gpu.hpp"
#include "core/schemes/resolve.hpp"
#include "core/viewer/viewer.hpp"

namespace glbeam::bench {
namespace {

void require_success(std::uint32_t ok) {
  if (ok == 0) throw std::runtime_error(beamformer_get_last_error_string());
}

/// What a scanner's script sets for `forces_rf_scene`.
live::Block scanner_block(const Acquisition& acquisition) {
  const RawLayout& raw = acquisition.raw;
  const Grid& grid = acquisition.preferences.grid.value();
  const auto count = [](auto value) { return static_cast<std::uint32_t>(value); };
  live::Block block{.parameters = {.xdc_element_pitch = {0.3e-3F, 0.3e-3F},
                                   .raw_data_dimensions = {count(raw.channel_stride), count(raw.channels)},
                                   .sample_count = count(raw.samples),
                                   .channel_count = count(raw.channels),
                                   .acquisition_count = count(raw.events),
                                   .decode_mode = BeamformerDecodeMode_Hadamard,
                                   .output_points = {grid.counts[0], grid.counts[1], grid.counts[2]},
                                   .sampling_frequency = 20e6,
                                   .demodulation_frequency = 5e6,
                                   .speed_of_sound = 1540,
                                   .f_number = 0.5,
                                   .interpolation_mode = BeamformerInterpolationMode_Linear,
                                   .compute_stages = {BeamformerShaderKind_Demodulate,
                                                      BeamformerShaderKind_Decode, BeamformerShaderKind_DAS},
                                   .compute_stages_count = 3},
                    .filters = {{.sampling_frequency = 10e6, .kaiser = {2.5e6, 5.65F, 36}}},
                    .filter_created = {1}};
  const glm::mat4 voxels(glm::dmat4x3(grid.edges[0], grid.edges[1], grid.edges[2], grid.origin));
  const glm::mat4 transducer(centered_transform(raw.channels, raw.channels, {0.3e-3, 0.3e-3}));
  std::memcpy(block.parameters.das_voxel_transform, glm::value_ptr(voxels), sizeof voxels);
  std::memcpy(block.parameters.xdc_transform, glm::value_ptr(transducer), sizeof transducer);
  std::ranges::copy(raw.channel_map, block.parameters.channel_mapping);
  return block;
}

/// A context on the bench's device, which shares its objects with `shared`.
GpuOptions gpu_options(const Bench& bench, const gl::HeadlessContext* shared) {
  const auto with_context = [&bench, shared](const auto& work) {
    const gl::HeadlessContext context(bench.device, false, shared);
    gl::DeviceInfo device = context.device();
    device.limits = bench.limits;
    work(device);
  };
  return {with_context, bench.folders};
}

/// A client with a server of its own.
class Scanner {
 public:
  Scanner(const Bench& bench, const gl::HeadlessContext* shared, std::function<void(LiveFrames)> on_frame)
      : scene_(forces_rf_scene(bench.limits.software)),
        source_(noise_source(scene_)),
        block_(scanner_block(scene_.acquisition)),
        burst_(bench.limits.software ? 4 : 50),
        gl_thread_(gpu_options(bench, shared)),
        server_(gl_thread_, {.name = fmt::format("bench-{:08x}", std::random_device()()),
                             .precision = bench.precision,
                             .on_frame = std::move(on_frame)}) {
    const live::Setup setup =
        live::check_block(std::as_bytes(std::span(&block_, 1)), live::Budget(bench.limits, bench.precision));
    recipe_ = resolve(setup.acquisition, setup.settings.beamform);
    image_ = {{recipe_.grid}, std::vector<float>(2 * recipe_.grid.voxels())};
    os::set_environment("GLBEAM_SERVER", server_.name().c_str());
    beamformer_set_global_timeout(120'000);
    require_success(beamformer_create_filter(block_.filters, 0, 0));
    require_success(beamformer_push_simple_parameters(&block_.parameters));
  }

  /// As fast as the server takes them.
  double seconds_a_frame() {
    return median_after_warm_up([&] { return seconds_for(burst_) / burst_; });
  }
  double push_to_image() {
    return median_after_warm_up([&] { return seconds_for(1); });
  }
  /// At a scanner's steady rate.
  double longest_push(double period) {
    const auto start = std::chrono::steady_clock::now();
    double longest = 0;
    for (int i = 0; i < 4 * burst_; ++i) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(i * period));
      longest = std::max(longest, seconds_taken_by([&] { push(); }));
    }
    seconds_for(0);
    return longest;
  }

  [[nodiscard]] double frame_bytes() const { return static_cast<double>(source_->frame(0).size()); }
  [[nodiscard]] double error_db() const { return image_error_db(recipe_, source_->frame(0), image_); }

 private:
  void push() {
    const std::span<const std::byte> frame = source_->frame(0);
    require_success(beamformer_push_data_with_compute(frame.data(), frame.size(), 0, 0));
  }
  double seconds_for(int frames) {
    return seconds_taken_by([&] {
      for (int i = 0; i < frames; ++i) push();
      require_success(beamformer_get_last_frames(image_.values.data(), image_.shape.bytes(), 1));
    });
  }

  Scene scene_;
  std::shared_ptr<MemorySource> source_;
  live::Block block_;
  int burst_;
  Recipe recipe_;
  Image image_;
  GlThread gl_thread_;
  live::Server server_;
};

Result run_live(Bench& bench) {
  Scanner scanner(bench, nullptr, {});
  const double seconds = scanner.seconds_a_frame();
  return {.seconds = seconds,
          .error_db = scanner.error_db(),
          .figures = {{"gb_s", scanner.frame_bytes() / seconds / 1e9},
                      {"push_to_image_ms", scanner.push_to_image() * 1e3},
                      {"longest_push_ms", scanner.longest_push(1.5 * seconds) * 1e3}}};
}

/// The window's view shows the client's image, and then a volume that takes 64 times as long.
Result run_live_view(Bench& bench) {
  Viewer viewer({gpu_options(bench, bench.context)});
  viewer.set_views({{.size = bench.limits.software ? glm::ivec2(64) : glm::ivec2(1000)}});
  Scanner scanner(bench, bench.context, [&](LiveFrames frames) { viewer.show_live(std::move(frames)); });
  Result result{.seconds = scanner.seconds_a_frame()};
  const double period = 1.5 * result.seconds;
  result.figures = {{"push_to_image_ms", scanner.push_to_image() * 1e3},
                    {"longest_push_ms", scanner.longest_push(period) * 1e3}};

  Settings volume;
  volume.beamform.y = Axis{-10e-3, 10e-3, 64};
  viewer.set_settings(volume);
  viewer.wait_until_idle();  // It compiles.
  // First, since the ring grows meanwhile.
  result.figures.emplace_back("slow_view_longest_push_ms", scanner.longest_push(period) * 1e3);
  result.figures.emplace_back("slow_view_ms", scanner.seconds_a_frame() * 1e3);
  result.figures.emplace_back("slow_view_push_to_image_ms", scanner.push_to_image() * 1e3);
  const ViewerStatus status = viewer.status();
  if (!status.error.empty()) throw std::runtime_error(status.error);
  result.figures.emplace_back("slow_view_image_ms", status.image_seconds.back() * 1e3);
  result.error_db = scanner.error_db();
  return result;
}

}  // namespace

std::vector<Workload> live_workloads() { return {{"live", run_live}, {"live-view", run_live_view}}; }

}  // namespace glbeam::bench
