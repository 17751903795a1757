#include "tests/simulate/experiments/experiment.hpp"
#include "core/schemes/resolve.hpp"

#include "core/schemes/filter_design.hpp"
#include "core/schemes/waves.hpp"
#include "core/simulate/scanner.hpp"

namespace glbeam::test {

std::vector<std::byte> Experiment::record() const {
  std::vector<simulate::Scatterer> scatterers;
  scatterers.reserve(targets.size());
  for (const Vec3& target : targets) scatterers.push_back({target});
  return simulate::Scanner(rig).record(scatterers);
}

RowColumn array_of(RowColumnScheme scheme, int channels, int events, int samples) {
  const bool coded =
      scheme != RowColumnScheme::tpw && scheme != RowColumnScheme::vls && scheme != RowColumnScheme::flash;
  return {.scheme = scheme,
          .raw = RawLayout::by_channel(SampleKind::float32, false, channels, events, samples),
          .code = coded ? Decode::hadamard : Decode::none,
          .sampling_frequency = 4 * frequency,
          .demodulation_frequency = frequency,
          .pulse = sine_pulse(frequency, 2),
          .sound_speed = speed,
          .time_offset = 0.37e-6,
          .transform = centered_transform(channels, channels, {0.3 * mm, 0.3 * mm}),
          .pitch = {0.3 * mm, 0.3 * mm}};
}

Experiment row_column_experiment(const RowColumn& description, std::vector<Vec3> targets,
                                 std::optional<std::array<int, 2>> lines) {
  const int channels = description.raw.channels;
  return {row_column_acquisition(description),
          simulate::row_column_rig(description, lines.value_or(std::array{channels, channels})),
          std::move(targets)};
}

Firing plane_firing(const Probe& probe, const Vec3& direction) {
  return {simulate::steered_times(probe, direction, speed),
          first_firing_at(plane_wave(probe, direction, wavelength), probe, 0, speed)};
}

Firing source_firing(const Probe& probe, const Vec3& source, int first, int count) {
  const auto active = std::span(probe).subspan(first, std::min<std::size_t>(count, probe.size() - first));
  return {simulate::sub_aperture(simulate::focused_times(probe, source, speed), first, count),
          first_firing_at(point_wave(active, source, wavelength), active, 0, speed)};
}

Firing element_firing(const Probe& probe, int element) {
  return {simulate::sub_aperture(simulate::FiringTimes(probe.size()), element, 1),
          element_wave(probe[element], wavelength)};
}

Experiment probe_experiment(const Probe& probe, const std::vector<Firing>& events, std::vector<Vec3> targets,
                            const std::function<void(Acquisition&)>& change) {
  std::vector<simulate::FiringTimes> times;
  std::vector<Transmit> waves;
  for (const Firing& event : events) {
    times.push_back(event.times);
    waves.push_back(event.wave);
  }
  Acquisition acquisition{
      .raw = RawLayout::by_event(SampleKind::float32, false, static_cast<int>(events.size()),
                                 static_cast<int>(probe.size()), 832),
      .sampling = {.rate = 4 * frequency},
      .pulse = sine_pulse(frequency, 2),
      .groups = probe_groups(probe, waves),
      .sound_speed = speed};
  if (change) change(acquisition);
  validate(acquisition);
  return {acquisition, simulate::probe_rig(acquisition, probe, times), std::move(targets)};
}

Imager::Imager(const Acquisition& acquisition, std::span<const std::byte> frame,
               const BeamformSettings& settings)
    : recipe_(resolve(acquisition, settings)), traces_(reference::front_end(recipe_, frame)) {}

Vec3 Imager::peak_near(const Vec3& point) const {
  Vec3 best = point;
  double height = magnitude(best);
  const auto climb_to = [&](const Vec3& next) {
    const double next_height = magnitude(next);
    if (next_height <= height) return false;
    best = next;
    height = next_height;
    return true;
  };
  for (int step = -6; step <= 6; ++step) climb_to(point + Vec3(0, 0, step * wavelength / 2));
  for (int fraction = 4; fraction <= 32; fraction *= 2) {
    for (bool moved = true; moved;) {
      moved = false;
      for (const Vec3& edge : recipe_.grid.edges) {
        if (edge == Vec3(0)) continue;
        const Vec3 step = glm::normalize(edge) * (wavelength / fraction);
        moved = climb_to(best + step) || climb_to(best - step) || moved;
      }
    }
  }
  return best;
}

double half_height_width(const std::function<double(double offset)>& profile) {
  const double half = profile(0) / 2;
  double width = 0;
  for (const double step : {wavelength / 6, -wavelength / 6}) {
    double inner = 2 * half;
    for (int index = 1; index < 200; ++index) {
      const double outer = profile(index * step);
      if (outer < half) {
        width += std::abs(step) * (index - (half - outer) / (inner - outer));
        break;
      }
      inner = outer;
    }
  }
  return width;
}

}  // namespace glbeam::test
