#include "core/simulate/bubbles_demo.hpp"

#include <random>

#include "core/model/parallel.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "core/simulate/scanner.hpp"

namespace glbeam::simulate {
namespace {

constexpr double bubbles_frequency = 5e6;
constexpr double bubbles_sound_speed = 1540;
constexpr double bubbles_frame_rate = 500;
constexpr double vessels_apart = bubbles_sound_speed / bubbles_frequency / 3;

/// From -1 to 1. The standard fixes this engine's numbers, but not those of its distributions.
double signed_fraction(std::mt19937& engine) { return static_cast<double>(engine()) / 2147483648.0 - 1; }

struct Bubble {
  bool circles = false;  ///< Or else it sinks.
  double aside = 0;      ///< From the middle of its pair of vessels.
  double speed = 0;
  double start = 0;
  double amplitude = 1;

  /// Nothing while it is in no vessel.
  [[nodiscard]] std::optional<Vec3> position(double time) const {
    const double way = speed * (time - start);
    const double radius = 2e-3 + aside;
    if (way < 0 || way > (circles ? 2 * pi * radius : 8e-3)) return std::nullopt;
    if (!circles) return Vec3(-2.8e-3 + aside, 0, 5e-3 + way);
    return Vec3(1.2e-3 + radius * std::sin(way / radius), 0, 9e-3 - radius * std::cos(way / radius));
  }
};

/// The vessels of a pair take turns, so that the echoes of their bubbles seldom overlap.
std::vector<Bubble> injected_bubbles(double duration) {
  std::mt19937 engine(3);
  std::vector<Bubble> bubbles;
  const auto inject = [&](bool circles, double side, double speed, double start) {
    bubbles.push_back({circles, side * vessels_apart / 2 + 8e-6 * signed_fraction(engine), speed,
                       start + 4e-3 * signed_fraction(engine), 1 + 0.2 * signed_fraction(engine)});
  };
  for (int turn = -2; turn * 0.14 < duration; ++turn) {
    inject(false, -1, 40e-3, turn * 0.14);
    inject(false, 1, 60e-3, turn * 0.14 + 0.1);
    inject(true, -1, 50e-3, turn * 0.14);
    inject(true, 1, 50e-3, turn * 0.14 + 0.07);
  }
  return bubbles;
}

std::vector<Scatterer> tissue_round_bubbles() {
  std::mt19937 engine(4);
  std::vector<Scatterer> tissue(1500);
  for (Scatterer& each : tissue) {
    each.position.x = 4.5e-3 * signed_fraction(engine);
    each.position.z = 9e-3 + 4.5e-3 * signed_fraction(engine);
    each.amplitude = std::copysign(5, signed_fraction(engine));
  }
  return tissue;
}

class BubblesSource : public FrameSource {
 public:
  BubblesSource(Acquisition acquisition, Rig rig, std::size_t frames)
      : acquisition_(std::move(acquisition)),
        rig_(std::move(rig)),
        frames_(frames),
        bubbles_(injected_bubbles(static_cast<double>(frames) / bubbles_frame_rate)) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return frames_; }

  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    require_frame(frame);
    if (!scanner_) scanner_.emplace(rig_, tissue_round_bubbles());
    std::vector<Scatterer> present;
    for (const Bubble& bubble : bubbles_) {
      if (const auto position = bubble.position(static_cast<double>(frame) / bubbles_frame_rate))
        present.push_back({*position, bubble.amplitude});
    }
    std::vector<float> samples(acquisition_.raw.frame_samples);
    scanner_->record(present, std::as_writable_bytes(std::span(samples)));
    std::mt19937 engine(frame);
    for (float& sample : samples) sample += static_cast<float>(rig_.gain / 4 * signed_fraction(engine));
    parallel_copy(std::as_bytes(std::span(samples)), destination);
  }

 private:
  Acquisition acquisition_;
  Rig rig_;
  std::size_t frames_;
  std::vector<Bubble> bubbles_;
  std::optional<Scanner>
      scanner_;  ///< Made for the first frame, since describing a demo should cost nothing.
};

}  // namespace

std::unique_ptr<Source> open_bubbles_demo(const SceneRequest& request) {
  const Probe probe = linear_probe(64, 0.2e-3);
  const int events = request.transmits.value_or(request.pick(1, 3));
  std::vector<FiringTimes> times;
  std::vector<Transmit> transmits;
  for (int event = 0; event < events; ++event) {
    times.push_back(
        steered_times(probe, steering(spread(event, events) * 6 * pi / 180), bubbles_sound_speed));
    transmits.push_back(wave_from_delays(probe, times.back(), bubbles_sound_speed, bubbles_frequency));
  }
  Acquisition acquisition{
      .scheme = "plane waves",
      .raw = RawLayout::by_event(SampleKind::float32, false, events, static_cast<int>(probe.size()), 448),
      .sampling = {.rate = 4 * bubbles_frequency},
      .pulse = sine_pulse(bubbles_frequency, 2),
      .groups = probe_groups(probe, std::move(transmits)),
      .sound_speed = bubbles_sound_speed,
      .frame_rate = bubbles_frame_rate,
      .preferences = {.grid = Grid::from_axes({-4e-3, 4e-3, 53}, {}, {5e-3, 13e-3, 53})}};
  Rig rig = probe_rig(acquisition, probe, times);
  rig.directional = true;
  rig.gain = 1000;
  return std::make_unique<BubblesSource>(std::move(acquisition), std::move(rig), request.pick(384, 4096));
}

}  // namespace glbeam::simulate
