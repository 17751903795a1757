// The client library and a server, joined as they are between two processes.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <random>

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/scenes.hpp"
#include "core/live/server.hpp"
#include "core/pipeline/headless_gpu.hpp"
#include "core/schemes/resolve.hpp"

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

Result run_live(Bench& bench) {
  const Scene scene = forces_rf_scene(bench.limits.software);
  const auto source = noise_source(scene);
  const std::span<const std::byte> frame = source->frame(0);
  const live::Block block = scanner_block(scene.acquisition);
  const live::Setup setup =
      live::check_block(std::as_bytes(std::span(&block, 1)), live::Budget(bench.limits, bench.precision));
  const Recipe recipe = resolve(setup.acquisition, setup.settings.beamform);
  Image image{{recipe.grid}, std::vector<float>(2 * recipe.grid.voxels())};

  const std::string name = fmt::format("bench-{:08x}", std::random_device()());
  setenv("GLBEAM_SERVER", name.c_str(), 1);
  const auto with_context = [&](const auto& work) {
    const gl::HeadlessContext context = context_on(bench.device);
    gl::DeviceInfo device = context.device();
    device.limits = bench.limits;
    work(device);
  };
  GlThread gl_thread({with_context, bench.folders});
  const live::Server server(gl_thread, {name, bench.precision});
  beamformer_set_global_timeout(120'000);
  require_success(beamformer_create_filter(block.filters, 0, 0));
  require_success(beamformer_push_simple_parameters(&block.parameters));

  const auto seconds_a_frame = [&](int frames) {
    return seconds_taken_by([&] {
             for (int i = 0; i < frames; ++i) {
               require_success(beamformer_push_data_with_compute(frame.data(), frame.size(), 0, 0));
             }
             require_success(beamformer_get_last_frames(image.values.data(), image.shape.bytes(), 1));
           }) /
           frames;
  };
  const double seconds =
      median_after_warm_up([&] { return seconds_a_frame(bench.limits.software ? 4 : 50); });
  const double push_to_image = median_after_warm_up([&] { return seconds_a_frame(1); });
  return {.seconds = seconds,
          .error_db = image_error_db(recipe, frame, image),
          .figures = {{"gb_s", static_cast<double>(frame.size()) / seconds / 1e9},
                      {"push_to_image_ms", push_to_image * 1e3}}};
}

}  // namespace

std::vector<Workload> live_workloads() { return {{"live", run_live}}; }

}  // namespace glbeam::bench
