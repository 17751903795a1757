#include "core/simulate/flow_demo.hpp"

#include <random>

#include "core/model/parallel.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "core/simulate/scanner.hpp"

namespace glbeam::simulate {
namespace {

constexpr int flow_frames = 128;
constexpr double flow_frame_rate = 1000;

/// Tissue and blood have as many scatterers to an area, so their amplitudes set the 40 dB.
class FlowPhantom {
 public:
  explicit FlowPhantom(double half_side) : half_length_(1.25 * half_side + vessel_.radius) {
    constexpr double density = 20e6;
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::mt19937 engine(2);
    const auto between = [&](double limit) {
      return limit * (static_cast<double>(engine()) / 2147483648.0 - 1);
    };
    const auto scatter = [&](const Vec3& first, const Vec3& second) {
      std::vector<Scatterer> all(
          static_cast<std::size_t>(4 * glm::length(first) * glm::length(second) * density));
      for (Scatterer& each : all) {
        each.position = vessel_.center + first * between(1);
        each.position += second * between(1);
        each.amplitude = std::copysign(1, between(1));
      }
      return all;
    };
    tissue_ = scatter({half_side, 0, 0}, {0, 0, half_side});
    std::erase_if(tissue_, [&](const Scatterer& each) { return vessel_.off_axis(each.position) < 1; });
    blood_ =
        scatter(vessel_.direction * half_length_, glm::cross(vessel_.direction, Vec3(0, vessel_.radius, 0)));
  }

  /// It sways between a `swing` of -1 and 1. Deeper tissue sways farther.
  [[nodiscard]] std::vector<Scatterer> tissue(double swing) const {
    std::vector<Scatterer> all = tissue_;
    for (Scatterer& each : all)
      each.position += Vec3(10e-6, 0, 15e-6) * (swing * each.position.z / vessel_.center.z);
    return all;
  }

  [[nodiscard]] std::vector<Scatterer> blood(double time) const {
    std::vector<Scatterer> all;
    all.reserve(blood_.size());
    for (const auto& [start, amplitude] : blood_) {
      Vec3 position = start + vessel_.velocity(start) * time;
      if (glm::dot(position - vessel_.center, vessel_.direction) > half_length_)
        position -= vessel_.direction * (2 * half_length_);
      all.push_back({position, amplitude / 100});
    }
    return all;
  }

 private:
  Vessel vessel_;
  double half_length_;
  std::vector<Scatterer> tissue_;
  std::vector<Scatterer> blood_;
};

/// Chebyshev's nodes, between which a polynomial follows the tissue's echoes to 70 dB. They reach twice
/// as far as it sways, which smooths their rounding.
constexpr int tissue_poses = 7;
double swing_of_pose(int pose) { return 2 * std::cos(pi * (pose + 0.5) / tissue_poses); }

double weight_of_pose(int pose, double swing) {
  double weight = 1;
  for (int other = 0; other < tissue_poses; ++other) {
    if (other != pose)
      weight *= (swing - swing_of_pose(other)) / (swing_of_pose(pose) - swing_of_pose(other));
  }
  return weight;
}

/// The simulator rounds its delays. That would make the tissue flicker, so
/// its echoes are interpolated between a few poses.
class FlowSource : public FrameSource {
 public:
  FlowSource(Acquisition acquisition, Rig rig, double half_side)
      : acquisition_(std::move(acquisition)),
        scanner_(std::move(rig)),
        phantom_(half_side),
        frames_(flow_frames) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return flow_frames; }

  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    require_frame(frame);
    if (frames_[frame].empty()) frames_[frame] = simulate_frame(static_cast<double>(frame));
    parallel_copy(std::as_bytes(std::span(frames_[frame])), destination);
  }

 private:
  [[nodiscard]] std::vector<float> record(const std::vector<Scatterer>& scatterers) const {
    std::vector<float> samples(acquisition_.raw.frame_samples);
    scanner_.record(scatterers, std::as_writable_bytes(std::span(samples)));
    return samples;
  }

  std::vector<float> simulate_frame(double frame) {
    std::vector<float> samples = record(phantom_.blood(frame / flow_frame_rate));
    for (int pose = 0; pose < tissue_poses; ++pose) {
      std::vector<float>& tissue = poses_.at(pose);
      if (tissue.empty()) tissue = record(phantom_.tissue(swing_of_pose(pose)));
      const auto weight = static_cast<float>(weight_of_pose(pose, std::sin(2 * pi * frame / flow_frames)));
      for (std::size_t i = 0; i < samples.size(); ++i) samples[i] += weight * tissue[i];
    }
    return samples;
  }

  Acquisition acquisition_;
  Scanner scanner_;
  FlowPhantom phantom_;
  std::array<std::vector<float>, tissue_poses> poses_;
  std::vector<std::vector<float>> frames_;
};

}  // namespace

std::unique_ptr<Source> open_flow_demo(const SceneRequest& request) {
  constexpr double frequency = 5e6;
  constexpr double sound_speed = 1540;
  const Probe probe = linear_probe(64, 0.3e-3);
  const int events = request.transmits.value_or(request.pick(3, 5));
  std::vector<FiringTimes> times;
  std::vector<Transmit> transmits;
  for (int event = 0; event < events; ++event) {
    const double angle = spread(event, events) * std::min(3.0 * (events - 1), 8.0) * pi / 180;
    times.push_back(steered_times(probe, steering(angle), sound_speed));
    transmits.push_back(wave_from_delays(probe, times.back(), sound_speed, frequency));
  }
  const int points = request.pick(101, 301);
  Acquisition acquisition{
      .scheme = "plane waves",
      .raw = RawLayout::by_event(SampleKind::float32, false, events, static_cast<int>(probe.size()), 576),
      .sampling = {.rate = 4 * frequency},
      .pulse = sine_pulse(frequency, 3),
      .groups = probe_groups(probe, std::move(transmits)),
      .sound_speed = sound_speed,
      .frame_rate = flow_frame_rate,
      .preferences = {.grid = Grid::from_axes({-5e-3, 5e-3, points}, {}, {7e-3, 17e-3, points})}};
  Rig rig = probe_rig(acquisition, probe, times);
  rig.directional = true;
  rig.gain = 1000;
  return std::make_unique<FlowSource>(std::move(acquisition), std::move(rig), 5.5e-3);
}

}  // namespace glbeam::simulate
