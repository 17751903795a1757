// Power Doppler from opening a file of RF that the system has cached to the last image written.
#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/scenes.hpp"
#include "core/io/open.hpp"
#include "core/io/write/npy_header.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/pipeline/pipeline.hpp"

namespace glbeam::bench {
namespace {

constexpr std::string_view functional_description = R"(version = 1
[data]
axes = ["frame", "event", "channel", "sample"]
[timing]
sampling_frequency_mhz = 62.5
center_frequency_mhz = 15.625
start_time_us = 0
sound_speed_m_per_s = 1540
[probe]
type = "linear"
pitch_mm = 0.1
[transmit]
type = "plane"
angles_deg = [-10, -8, -6, -4, -2, 0, 2, 4, 6, 8, 10]
time_zero = "first-firing"
)";

/// One ensemble of noise, again and again.
void write_noise(io::PendingFile& file, int channels, int frames, int ensembles) {
  Scene scene = pw75_scene(true);  // The noise needs only a layout, in a valid acquisition.
  scene.acquisition.raw = RawLayout::by_event(SampleKind::int16, false, 11, channels, 1024);
  scene.acquisition.groups.front().receivers.resize(channels);
  scene.frames = frames;
  file.require_space(scene.acquisition.raw.frame_bytes() * frames * ensembles);
  const auto noise = noise_source(scene);
  file.append(io::npy_header("<i2", fmt::format("{}, 11, {}, 1024", ensembles * frames, channels)));
  for (int frame = 0; frame < ensembles * frames; ++frame) file.append(noise->frame(frame % frames));
  file.close();
}

double ensemble_error_db(Bench& bench, const std::shared_ptr<Source>& source, const Settings& settings,
                         const DopplerRecipe& doppler, const Image& power) {
  Pipeline pipeline(bench.programs, bench.limits);
  pipeline.configure(source, {.beamform = settings.beamform});
  std::vector<Image> images;
  pipeline.compute_series(doppler.frames, [&](std::size_t /*index*/, const DeviceImage& image) {
    images.push_back(download(image));
  });
  std::vector<std::byte> frame(source->acquisition().raw.frame_bytes());
  source->read(0, frame);
  return std::max(image_error_db(pipeline.recipe(), frame, images.front()),
                  power_error_db(doppler, images, power.values));
}

Result time_file_doppler(Bench& bench) {
  const bool small = bench.limits.software;
  const int frames = small ? 16 : 200;
  const int ensembles = small ? 2 : 10;
  const int channels = small ? 16 : 128;
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  // They never get these names, and go even if the program is interrupted.
  io::PendingFile description(folder / "glbeam-bench.toml");
  io::PendingFile samples(folder / "glbeam-bench.npy");
  io::PendingFile output(folder / "glbeam-bench-power.npy");
  description.append(functional_description);
  description.close();
  write_noise(samples, channels, frames, ensembles);

  const int points = small ? 24 : 128;
  const double half_width = 0.05e-3 * (channels - 1);
  const DopplerRecipe doppler{Mode::power, frames, ClutterFilter::svd, frames / 10};
  const Settings settings{
      .beamform = {.x = Axis{-half_width, half_width, points},
                   .z = Axis{2e-3, 11e-3, points},
                   .precision = Precision::full},
      .doppler = {.mode = Mode::power, .ensemble = frames, .clutter_cutoff = doppler.cutoff}};
  const auto open = [&] {
    return io::open_recording({description.temporary(), samples.temporary()}, settings);
  };
  Image power;
  const auto run = [&](Pipeline& pipeline) {
    pipeline.configure(open(), settings);
    pipeline.compute_series(ensembles, [&](std::size_t index, const DeviceImage& image) {
      power = download(image);
      output.write_at(index * image.shape.bytes(), std::as_bytes(std::span(power.values)));
    });
  };
  std::optional<Pipeline> pipeline(std::in_place, bench.programs, bench.limits);
  Result result{median_wall_seconds([&] { run(*pipeline); })};
  pipeline.emplace(bench.programs, bench.limits);
  const double fresh_seconds = seconds_taken_by([&] { run(*pipeline); });
  pipeline.reset();

  result.error_db = ensemble_error_db(bench, open(), settings, doppler, power);
  const auto bytes = static_cast<double>(std::filesystem::file_size(samples.temporary()));
  result.figures = {{"gb_s", bytes / result.seconds / 1e9}, {"with_allocating_ms", fresh_seconds * 1e3}};
  return result;
}

}  // namespace

std::vector<Workload> file_workloads() { return {{"file-doppler", time_file_doppler}}; }

}  // namespace glbeam::bench
