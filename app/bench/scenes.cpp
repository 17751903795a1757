#include "app/bench/scenes.hpp"

#include <algorithm>
#include <cstring>
#include <glm/common.hpp>
#include <numeric>
#include <random>

#include "core/schemes/filter_design.hpp"
#include "core/schemes/row_column.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::bench {
namespace {

constexpr double mm = 1e-3;
// Of the IQ noise at -6 dB, over the sampling rate.
constexpr double noise_bandwidth = 0.333;

std::mt19937 seeded_random() { return std::mt19937(2024); }  // NOLINT(cert-msc32-c,cert-msc51-cpp)

// In mm. A small scene has an eighth of the points along each axis.
Grid scene_grid(bool small, Axis x, Axis y, Axis z) {
  for (Axis* axis : {&x, &y, &z})
    *axis = {axis->first * mm, axis->last * mm, small ? (axis->count + 7) / 8 : axis->count};
  return Grid::from_axes(x, y, z);
}

RawLayout shuffled_rf(int channels, int events, int samples) {
  RawLayout raw = RawLayout::by_channel(SampleKind::int16, false, channels, events, samples);
  raw.channel_map.resize(channels);
  std::iota(raw.channel_map.begin(), raw.channel_map.end(), 0);
  std::shuffle(raw.channel_map.begin(), raw.channel_map.end(), seeded_random());
  return raw;
}

Scene row_column_scene(RowColumnScheme scheme, bool rf, bool small) {
  const int lines = small ? 16 : 128;
  Acquisition acquisition = row_column_acquisition(
      {.scheme = scheme,
       .raw = rf ? shuffled_rf(lines, lines, 4096)
                 : RawLayout::by_channel(SampleKind::float32, true, lines, lines, 2048),
       .code = rf ? Decode::hadamard : Decode::none,
       .sampling_frequency = rf ? 20e6 : 10e6,
       .demodulation_frequency = 5e6,
       .pulse = rf ? sine_pulse(5e6, 2) : Pulse{5e6, noise_bandwidth * 10e6},
       .transform = centered_transform(lines, lines, {0.3 * mm, 0.3 * mm}),
       .pitch = {0.3 * mm, 0.3 * mm}});
  acquisition.preferences = {
      scheme == RowColumnScheme::forces
          ? scene_grid(small, {-30, 30, 512}, {}, {10, 140, 1024})
          : scene_grid(small, {-19.05, 19.05, 128}, {-19.05, 19.05, 128}, {20, 80, 128}),
      0.5};
  return {acquisition};
}

Scene plane_wave_scene(const Probe& probe, int angles, int samples, const Sampling& sampling,
                       double sound_speed) {
  std::vector<Transmit> waves;
  for (int i = 0; i < angles; ++i) {
    const double degrees = angles == 1 ? 0 : -16 + 32.0 * i / (angles - 1);
    waves.push_back(plane_wave(probe, steering(degrees * pi / 180), sound_speed / sampling.mixing_frequency));
  }
  return {
      {.scheme = "plane waves",
       .raw = RawLayout::by_event(SampleKind::float32, true, angles, static_cast<int>(probe.size()), samples),
       .sampling = sampling,
       .pulse = {sampling.mixing_frequency, noise_bandwidth * sampling.rate},
       .groups = probe_groups(probe, waves),
       .sound_speed = sound_speed}};
}

}  // namespace

Scene decode_scene(int order, bool small) {
  const int channels = small ? 8 : 256;
  Scene scene = plane_wave_scene(linear_probe(channels, 0.3 * mm), 1, 1, {20e6, 0, 5e6}, 1540);
  scene.acquisition.raw = shuffled_rf(channels, order, small ? 512 : 4096);
  scene.acquisition.sampling.mixing_frequency = 0;
  scene.acquisition.code = Decode::hadamard;
  scene.acquisition.preferences.grid = scene_grid(small, {}, {}, {10, 10, 1});
  return scene;
}

Scene forces_rf_scene(bool small) {
  Scene scene = row_column_scene(RowColumnScheme::forces, true, small);
  scene.acquisition.preferences.filter =
      kaiser_filter({scene.acquisition.sampling, false, 5e6, 2}, {2.5e6, 5.65, 73});
  return scene;
}

Scene forces_scene(bool small) { return row_column_scene(RowColumnScheme::forces, false, small); }

Scene hercules_scene(bool small) { return row_column_scene(RowColumnScheme::hercules, false, small); }

Scene hercules_fine_scene(bool small) {
  Scene scene = hercules_scene(small);
  scene.acquisition.preferences.grid =
      scene_grid(small, {-19.05, 19.05, 256}, {-19.05, 19.05, 256}, {20, 80, 512});
  return scene;
}

Scene rca_scene(bool small) {
  const int lines = small ? 16 : 128;
  const int angles = small ? 6 : 48;
  const std::array pitch{0.27 * mm, 0.27 * mm};
  RowColumn description{.scheme = RowColumnScheme::tpw,
                        .raw = RawLayout::by_channel(SampleKind::float32, true, lines, 2 * angles, 1024),
                        .code = Decode::none,
                        .sampling_frequency = 12e6,
                        .demodulation_frequency = 6e6,
                        .pulse = {6e6, noise_bandwidth * 12e6},
                        .transform = centered_transform(lines, lines, pitch),
                        .pitch = pitch,
                        .events = {}};
  for (int event = 0; event < 2 * angles; ++event) {
    const double degrees = -8 + 16.0 * (event % angles) / (angles - 1);
    description.events.push_back(event < angles ? RowColumnEvent{Lines::rows, Lines::columns}
                                                : RowColumnEvent{Lines::columns, Lines::rows});
    description.events.back().angle = degrees * pi / 180;
  }
  Scene scene{row_column_acquisition(description)};
  scene.acquisition.preferences = {
      .grid = scene_grid(small, {-17.145, 17.145, 128}, {-17.145, 17.145, 128}, {10, 50, 256}),
      .f_number = 0.75,
      .transmit_apodization = false};
  return scene;
}

Grid middle_of(const Grid& grid) {
  const glm::ivec3 counts =
      glm::min(grid.box().counts, grid.dimensions() == 3 ? glm::ivec3(16) : glm::ivec3(64, 1, 64));
  return grid.part({(grid.box().counts - counts) / 2, counts});
}

Scene pw75_scene(bool small) {
  Scene scene =
      plane_wave_scene(linear_probe(128, 0.3 * mm), small ? 9 : 75, 832, {5.208e6, 0, 5.208e6}, 1540);
  scene.acquisition.preferences = {scene_grid(small, {-19, 19, 387}, {}, {5, 50, 609}), 1.75};
  return scene;
}

Scene disk_scene(bool small) {
  Scene scene = plane_wave_scene(linear_probe(128, 0.298 * mm), 1, 334, {6.667e6, 9.95e-6, 5e6}, 1480);
  scene.acquisition.preferences = {scene_grid(small, {-12.5, 12.5, 251}, {}, {10, 35, 251}), 1};
  scene.frames = 32;
  return scene;
}

Scene matrix_scene(bool small) {
  const int side = small ? 8 : 32;
  Scene scene =
      plane_wave_scene(matrix_probe(side, side, 0.5 * mm, 0.5 * mm), 1, 512, {3.08e6, 0, 3.08e6}, 1540);
  scene.acquisition.preferences = {scene_grid(small, {-8, 8, 64}, {-8, 8, 64}, {10, 26, 64}), 0.5};
  scene.frames = small ? 16 : 128;
  return scene;
}

std::shared_ptr<MemorySource> noise_source(const Scene& scene) {
  // Stretches of one long record, which is much quicker than drawing every sample.
  const RawLayout& raw = scene.acquisition.raw;
  constexpr std::size_t record_samples = 1 << 18;
  constexpr int reach = 6;
  std::mt19937 random = seeded_random();
  std::normal_distribution<double> normal(0, 1000);
  std::vector<Complex> white(record_samples + 2 * std::size_t{reach});
  for (Complex& value : white) value = {normal(random), normal(random)};
  std::vector<std::byte> record(record_samples * raw.sample_bytes());
  for (std::size_t n = 0; n < record_samples; ++n) {
    Complex smooth;
    for (int i = -reach; i <= reach; ++i)
      smooth += white[n + reach + i] * std::exp(-(0.2 * pi * i) * (0.2 * pi * i));
    store_sample(raw, record, n, raw.complex ? smooth : white[n]);
  }

  std::vector<std::byte> frames(raw.frame_bytes() * scene.frames);
  const std::size_t trace_bytes = raw.samples * raw.sample_bytes();
  for (std::size_t at = 0; at < frames.size(); at += trace_bytes) {
    std::memcpy(&frames[at], &record[random() % (record_samples - raw.samples) * raw.sample_bytes()],
                trace_bytes);
  }
  return std::make_shared<MemorySource>(scene.acquisition, std::move(frames));
}

}  // namespace glbeam::bench
