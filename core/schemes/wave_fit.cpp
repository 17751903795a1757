// Recognises the wave that a list of element delays makes.
#include "core/schemes/wave_fit.hpp"

#include <algorithm>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <numeric>

#include "core/model/error.hpp"
#include "core/schemes/aperture.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam {
namespace {

// A front through the aperture's centre has three parameters: its direction's slope along each tangent, and
// its curvature times the aperture's size. Unlike a source's position, they pass smoothly from focused to
// diverging.
struct FrontFamily {
  Vec3 free{1};  ///< 1 for each parameter that is fitted.
  Vec3 axis{0};  ///< Of a line source.
};

struct FrontFit {
  FrontFamily family;
  Vec3 direction{0};
  double curvature = 0;
  double path_at_center = 0;
  double worst_error = 0;
};

class FrontFitter {
 public:
  FrontFitter(const Probe& active, const Aperture& aperture, std::vector<double> paths)
      : active_(active),
        aperture_(aperture),
        size_(std::hypot(aperture.widths[0], aperture.widths[1])),
        paths_(std::move(paths)) {}

  [[nodiscard]] FrontFit fit(const FrontFamily& family) const {
    Vec3 front(0);
    std::vector<double> errors = residuals(family, front);
    for (int iteration = 0; iteration < 60; ++iteration) {
      Vec3 step = gauss_newton_step(family, front, errors);
      if (!(glm::length(step) > 1e-9)) break;
      std::vector<double> next = residuals(family, front + step);
      for (int halving = 0; halving < 12 && !(variation(next) < variation(errors)); ++halving) {
        step /= 2;
        next = residuals(family, front + step);
      }
      if (!(variation(next) < variation(errors))) break;
      front += step;
      errors = std::move(next);
    }
    FrontFit result{family, direction(front), front.z / size_, mean(errors)};
    for (const double error : errors) {
      result.worst_error = std::max(result.worst_error, std::abs(error - result.path_at_center));
    }
    return result;
  }

 private:
  static double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }

  static double covariation(const std::vector<double>& a, const std::vector<double>& b) {
    const double mean_a = mean(a);
    const double mean_b = mean(b);
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - mean_a) * (b[k] - mean_b);
    return sum;
  }

  static double variation(const std::vector<double>& values) { return covariation(values, values); }

  [[nodiscard]] Vec3 direction(const Vec3& front) const {
    return glm::normalize(aperture_.normal + aperture_.tangents[0] * front.x +
                          aperture_.tangents[1] * front.y);
  }

  [[nodiscard]] std::vector<double> residuals(const FrontFamily& family, const Vec3& front) const {
    const Vec3 forward = direction(front);
    const double curvature = front.z / size_;
    std::vector<double> errors = paths_;
    for (std::size_t k = 0; k < errors.size(); ++k) {
      const Vec3 offset = across(active_[k].position - aperture_.center, family.axis);
      const double lead = 2 * glm::dot(forward, offset) + curvature * glm::dot(offset, offset);
      errors[k] -= lead / (1 + std::sqrt(std::max(1 + curvature * lead, 0.0)));
    }
    return errors;
  }

  [[nodiscard]] Vec3 gauss_newton_step(const FrontFamily& family, const Vec3& front,
                                       const std::vector<double>& errors) const {
    constexpr double nudge = 1e-6;
    std::array<std::vector<double>, 3> slopes;
    for (int i = 0; i < 3; ++i) {
      Vec3 nudged = front;
      nudged[i] += nudge * family.free[i];
      slopes[i] = residuals(family, nudged);
      for (std::size_t k = 0; k < errors.size(); ++k)
        slopes[i][k] = (errors[k] - slopes[i][k]) / (nudge * size_);
    }
    glm::dmat3 normal_matrix(1e-12);
    Vec3 gradient;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) normal_matrix[i][j] += covariation(slopes[i], slopes[j]);
      gradient[i] = covariation(slopes[i], errors) / size_;
    }
    const Vec3 step = glm::inverse(normal_matrix) * gradient;
    return step / std::max(1.0, glm::length(step) / (1 + glm::length(front)));
  }

  const Probe& active_;
  const Aperture& aperture_;
  double size_;
  std::vector<double> paths_;
};

// The simplest first.
std::vector<FrontFamily> front_families(const Aperture& aperture) {
  if (!aperture.extends(1)) return {{{1, 0, 0}}, {{1, 0, 1}}};
  return {{{1, 1, 0}}, {{1, 1, 1}}, {{1, 0, 1}, aperture.tangents[1]}, {{0, 1, 1}, aperture.tangents[0]}};
}

Transmit fitted_wave(const FrontFit& fit, const Probe& active, const Aperture& aperture, double wavelength) {
  if (std::abs(fit.curvature) < 1e-3) return plane_wave(active, fit.direction, wavelength);
  const Vec3 source = aperture.center - fit.direction / fit.curvature;
  return fit.family.axis == Vec3(0) ? point_wave(active, source, wavelength)
                                    : line_wave(active, source, fit.family.axis, wavelength);
}

// The elements of a row-column probe are `lines`, which `Wave::delays` cannot describe: they get the best
// fit.
Transmit wave_from_firings(const Probe& active, std::vector<Firing> firings, double sound_speed,
                           double center_frequency, bool lines) {
  const Aperture aperture(active);
  const double wavelength = sound_speed / center_frequency;
  if (std::max(aperture.widths[0], aperture.widths[1]) < 1.1 * wavelength) {
    Transmit transmit = element_wave({aperture.center, aperture.normal}, wavelength);
    for (const Firing& firing : firings)
      transmit.time_zero += firing.delay / static_cast<double>(firings.size());
    return transmit;
  }

  std::vector<double> paths(firings.size());
  std::ranges::transform(firings, paths.begin(),
                         [&](const Firing& firing) { return firing.delay * sound_speed; });
  const FrontFitter fitter(active, aperture, std::move(paths));
  FrontFit best{.worst_error = HUGE_VAL};
  for (const FrontFamily& family : front_families(aperture)) {
    const FrontFit fit = fitter.fit(family);
    if (fit.worst_error < best.worst_error) best = fit;
    if (best.worst_error < wavelength / 20) break;
  }
  if (lines) best.family.axis = aperture.tangents[1];
  if (lines || best.worst_error < wavelength / 20) {
    Transmit transmit = passing(fitted_wave(best, active, aperture, wavelength), aperture.center,
                                best.path_at_center / sound_speed, sound_speed);
    transmit.firings = std::move(firings);
    return transmit;
  }
  // A rough fit still tells where the beam went, and whether it passes a focus.
  Transmit transmit = best.worst_error < wavelength
                          ? fitted_wave(best, active, aperture, wavelength)
                          : Transmit{.origin = aperture.center, .direction = aperture.normal};
  transmit.wave = Wave::delays;
  transmit.axis = Vec3(0);
  transmit.firings = std::move(firings);
  return transmit;
}

// A firing has no normal; its element faces as the nearest receiver does.
class FiringElements {
 public:
  explicit FiringElements(const Acquisition& acquisition) {
    for (const Group& group : acquisition.groups) {
      for (const Receiver& receiver : group.receivers)
        receivers_.push_back({receiver.position, receiver.normal});
    }
  }

  Probe of(const std::vector<Firing>& firings) {
    Probe active;
    for (const Firing& firing : firings) {
      const Vec3& position = firing.position;
      const auto [entry, is_new] = normals_.try_emplace({position.x, position.y, position.z});
      if (is_new) entry->second = nearest_element(receivers_, position).normal;
      active.push_back({position, entry->second});
    }
    return active;
  }

 private:
  Probe receivers_;
  std::map<std::array<double, 3>, Vec3> normals_;
};

}  // namespace

Transmit wave_from_delays(const Probe& probe, std::span<const double> times, double sound_speed,
                          double center_frequency) {
  if (times.size() != probe.size()) {
    throw InputError("a transmit has {} delays for {} elements", times.size(), probe.size());
  }
  Probe active;
  std::vector<Firing> firings;
  for (std::size_t k = 0; k < probe.size(); ++k) {
    if (std::isnan(times[k])) continue;
    if (std::isinf(times[k])) throw InputError("the transmit delay of element {} is infinite", k);
    active.push_back(probe[k]);
    firings.push_back({probe[k].position, times[k]});
  }
  return wave_from_firings(active, std::move(firings), sound_speed, center_frequency, false);
}

// The fit itself is on time on average.
double delay_since_fit(const Transmit& transmit, double sound_speed) {
  if (transmit.wave == Wave::delays) return transmit.time_zero;
  double sum = 0;
  for (const Firing& firing : transmit.firings)
    sum += arrival_time(transmit, firing.position, sound_speed) - firing.delay;
  return sum / static_cast<double>(transmit.firings.size());
}

void refit_waves(std::vector<Group>& groups, const Acquisition& acquisition, double sound_speed) {
  FiringElements elements(acquisition);
  for (Group& group : groups) {
    for (Transmit& transmit : group.transmits) {
      if (!transmit.firings.empty() && sound_speed != acquisition.sound_speed) {
        const bool lines = transmit.wave != Wave::delays && group.receivers.front().axis != Vec3(0);
        Transmit refitted = wave_from_firings(elements.of(transmit.firings), transmit.firings, sound_speed,
                                              acquisition.pulse.center_frequency, lines);
        refitted.time_zero += delay_since_fit(transmit, acquisition.sound_speed);
        refitted.event = transmit.event;
        refitted.weight = transmit.weight;
        refitted.phase = transmit.phase;
        transmit = std::move(refitted);
      }
      if (transmit.wave != Wave::delays) transmit.firings = std::vector<Firing>();
    }
  }
}

}  // namespace glbeam
