#include "core/stages/medium/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/model/rays.hpp"
#include "core/schemes/wave_sources.hpp"

namespace glbeam::reference {
namespace {

// Empty where the way does not lead.
std::vector<Leg> legs_to(const Refraction& refraction, const Way& way, const Vec3& point) {
  const Medium& medium = refraction.medium;
  if (medium.map) throw std::logic_error("a map has no reference");
  if (way.shear_after_wall && point.z > depth_at(medium.layers.back().bottom.value(), point.x)) return {};
  return legs_of(medium, way, layer_at(medium, point));
}

struct FrontArrival {
  double time = 0;
  double outside = 0;  ///< Of the beam, in margins.
};

// A front passes a point when the wavelet of the firing whose time is stationary does: the first before a
// focus, and the last beyond it. Between firings that time lies on a parabola. If it is that of an outermost
// firing, the point is beside the beam, by as much as `margins` times the rise of the time towards the next
// firing.
FrontArrival row_arrival(std::vector<FrontArrival> row, bool converging, std::array<double, 2> margins) {
  if (row.size() < 3) return {std::min(row.front().time, row.back().time), row.back().outside};
  double sum = 0;
  for (const FrontArrival& each : row) sum += each.time;
  const bool is_first =
      !converging || row.front().time + row.back().time > 2 * sum / static_cast<double>(row.size());
  const double order = is_first ? 1 : -1;
  for (FrontArrival& each : row) each.time *= order;

  const auto inner = std::ranges::min_element(row.begin() + 1, row.end() - 1, {}, &FrontArrival::time);
  const double slope = (inner[1].time - inner[-1].time) / 2;
  const double bend = inner[1].time + inner[-1].time - 2 * inner->time;
  const double time = bend > std::abs(slope) ? inner->time - slope * slope / bend / 2 : inner->time;
  if (time < std::min(row.front().time, row.back().time)) return {order * time, inner->outside};

  const bool from_back = row.back().time < row.front().time;
  if (from_back) std::ranges::reverse(row);
  const auto rise_from = [](auto end) {
    return 2 * (end[1].time - end[0].time) - (end[2].time - end[0].time) / 2;
  };
  const double rise = std::max(rise_from(row.begin()), 0.0);
  // Beside a focus, the two ends' times are blended, so that there is no seam at its depth.
  const double blend = converging ? rise / std::max(rise + std::abs(rise_from(row.rbegin())), 1e-300) : 0;
  return {order * std::lerp(row.front().time, row.back().time, blend),
          std::hypot(row.front().outside, rise * margins.at(from_back ? 1 : 0))};
}

// Far behind an uneven layer the first arrival is a faint one, and the wave's phase is that of all wavelets
// that come soon after it. The programmed wave's own phase is taken off, so a uniform medium changes nothing.
// It is in periods, and fades beside the beam, and where too few firings take part for their sum to be
// smooth.
double diffraction(const std::vector<double>& bent, const std::vector<double>& straight) {
  const auto summed = [](const std::vector<double>& periods) {
    const double first = std::ranges::min(periods);
    std::pair<Complex, double> sums;
    for (const double each : periods) {
      sums.first += std::exp((first - each) / 2) * phasor(each - first);
      sums.second += std::exp((first - each) / 2);
    }
    return sums;
  };
  const auto [own, own_weight] = summed(bent);
  const auto [programmed, programmed_weight] = summed(straight);
  const double cycles = std::arg(own * std::conj(programmed) * phasor(-0.2)) / (2 * pi) + 0.2;
  const double in_beam = std::clamp(10 * std::abs(programmed) / programmed_weight - 1, 0.0, 1.0);
  return cycles * in_beam * std::clamp((std::min(own_weight, programmed_weight) - 10) / 4, 0.0, 1.0);
}

FrontArrival front_arrival(const Front& front, std::span<const Leg> legs, const Vec3& point,
                           const Recipe& recipe) {
  const double sound_speed = recipe.sound_speed;
  const double frequency = recipe.pulse.center_frequency;
  const auto margins = [&](int one, int other, double pitch) {
    const auto of = [&](const Emitter& firing) {
      return glm::length(across(point - firing.position, firing.axis)) * sound_speed /
             std::max(pitch * front.margin, 1e-300);
    };
    return std::array{of(front.firings[one]), of(front.firings[other])};
  };
  std::vector<double> bent;
  std::vector<double> straight;
  std::vector<FrontArrival> rows;
  for (int first = 0; first < std::ssize(front.firings); first += front.columns) {
    std::vector<FrontArrival> row;
    for (const Emitter& firing : std::span(front.firings).subspan(first, front.columns)) {
      row.push_back({firing.delay + quickest_ray(legs, firing.position, firing.axis, point).time});
      bent.push_back(frequency * row.back().time);
      straight.push_back(frequency *
                         (firing.delay - firing.late +
                          glm::length(across(point - firing.position, firing.axis)) / sound_speed));
    }
    rows.push_back(
        row_arrival(row, front.converging, margins(first, first + front.columns - 1, front.pitch)));
  }
  if (front.pitch == 0 && front.row_pitch == 0) return {std::ranges::min(bent) / frequency};
  if (front.diffracts) rows.front().time += diffraction(bent, straight) / frequency;
  const int middle = front.columns / 2;
  return row_arrival(rows, front.converging,
                     margins(middle, middle + (front.rows() - 1) * front.columns, front.row_pitch));
}

}  // namespace

std::optional<TimedPath> way_there(const Recipe& recipe, const Transmit& transmit, const Vec3& point) {
  const auto straight = [&](const Transmit& wave) {
    return TimedPath{arrival_time(wave, point, recipe.sound_speed), beam_weight(wave, point)};
  };
  if (!recipe.refraction) return straight(transmit);
  const Refraction& refraction = *recipe.refraction;
  const std::vector<Leg> legs = legs_to(refraction, refraction.path.there, point);
  if (legs.empty()) return std::nullopt;
  const WaveSources sources(recipe);
  const Wave kind = sources.kind(transmit);
  if (kind == Wave::plane) {
    const std::optional<Transmit> plane =
        sources.refracted_planes(transmit)[layer_at(refraction.medium, point)];
    return plane ? std::optional(straight(*plane)) : std::nullopt;
  }
  if (kind == Wave::point) {
    const Emitter emitter = sources.emitter(transmit);
    const QuickestRay ray = quickest_ray(legs, emitter.position, emitter.axis, point);
    const double range = glm::length(across(point - emitter.position, emitter.axis));
    return TimedPath{transmit.time_zero + emitter.delay + ray.time,
                     beam_weight(transmit, transmit.origin + ray.leaving * range)};
  }
  const Front front = sources.front(transmit);
  const FrontArrival arrival = front_arrival(front, legs, point, recipe);
  Transmit sides = transmit;
  sides.beam = front.beam;
  return TimedPath{transmit.time_zero + arrival.time,
                   (0.5 + 0.5 * std::cos(pi * std::min(arrival.outside, 1.0))) * beam_weight(sides, point)};
}

TimedPath way_back(const Recipe& recipe, const Group& group, const Receiver& receiver, const Vec3& point) {
  if (!recipe.refraction) {
    return {distance_to(receiver, point) / recipe.sound_speed,
            aperture_weight(receiver, point, recipe.f_number, recipe.window, group.edges)};
  }
  const Refraction& refraction = *recipe.refraction;
  const std::vector<Leg> legs = legs_to(refraction, refraction.path.back, point);
  if (legs.empty()) return {0, 0};
  const QuickestRay ray = quickest_ray(legs, receiver.position, receiver.axis, point);
  return {ray.time + refraction.delay_at(receiver.position, receiver.axis),
          aperture_weight(receiver, receiver.position + ray.leaving, recipe.f_number, recipe.window)};
}

}  // namespace glbeam::reference
