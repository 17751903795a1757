#include "core/simulate/propagation.hpp"

#include <cmath>

namespace glbeam::simulate {
namespace {

struct Wavelet {
  double periods = 0;  ///< Its time, in periods of the carrier.
  Complex value;       ///< With the carrier's phase at time 0.
};

Complex tabulated_phasor(double cycles) {
  constexpr int steps = 4096;
  static const std::vector<Complex> table = [] {
    std::vector<Complex> values(steps);
    for (int step = 0; step < steps; ++step) values[step] = phasor((step + 0.5) / steps);
    return values;
  }();
  return table[static_cast<long long>((cycles + 1e6) * steps) & (steps - 1)];
}

// To within about half a period.
double strongest_period(const std::vector<Wavelet>& wavelets) {
  const auto [first, last] = std::ranges::minmax(wavelets, {}, &Wavelet::periods);
  std::vector<Complex> bins(static_cast<std::size_t>(last.periods - first.periods) + 4);
  for (const Wavelet& wavelet : wavelets) {
    const double place = wavelet.periods - first.periods + 1;
    const int bin = static_cast<int>(place);
    bins[bin] += wavelet.value * (bin + 1 - place);
    bins[bin + 1] += wavelet.value * (place - bin);
  }
  const auto strongest =
      std::ranges::max_element(bins, {}, [](const Complex& bin) { return std::norm(bin); });
  return first.periods - 1 + static_cast<double>(strongest - bins.begin());
}

}  // namespace

double burst_sigma(const Pulse& pulse) {
  return std::sqrt(2 * std::numbers::ln2) / (pi * pulse.bandwidth.value_or(0.6 * pulse.center_frequency));
}

Arrival incident_wave(const Rig& rig, const Shot& shot, const Vec3& point) {
  if (shot.patches.empty()) return {shot.times.front(), 1};
  if (shot.patches.size() == 1) {
    const Leg leg(rig, shot.patches.front(), point);
    return {shot.times.front() + leg.length / rig.sound_speed, static_cast<float>(leg.sensitivity)};
  }

  // Huygens and Fresnel: each dimension of the aperture gives a factor sqrt(j / (wavelength * distance)).
  const double frequency = rig.pulse.center_frequency;
  const double wavelength = rig.sound_speed / frequency;
  // Not thread_local: MinGW frees such an object before it runs the destructor.
  std::vector<Wavelet> wavelets;
  wavelets.reserve(shot.patches.size());
  for (std::size_t index = 0; index < shot.patches.size(); ++index) {
    const Leg leg(rig, shot.patches[index], point);
    const double periods = shot.times[index] * frequency + leg.length / wavelength;
    const double spread = shot.dimensions == 2 ? wavelength * leg.length : std::sqrt(wavelength * leg.length);
    wavelets.push_back(
        {periods, tabulated_phasor(shot.dimensions / 8.0 - periods) * (shot.cell * leg.cosine / spread)});
  }

  // The mean time of the wavelets under the envelope leads to the envelope's peak.
  const double sigma = burst_sigma(rig.pulse) * frequency;
  double peak = strongest_period(wavelets);
  Complex sum;
  for (int refinement = 0; refinement < 2; ++refinement) {
    sum = 0;
    Complex moment;
    for (const Wavelet& wavelet : wavelets) {
      const double lag = (wavelet.periods - peak) / sigma;
      if (std::abs(lag) > 4) continue;
      const Complex part = wavelet.value * std::exp(-lag * lag / 2);
      sum += part;
      moment += part * lag;
    }
    if (std::norm(sum) == 0) break;
    peak += sigma * std::clamp((moment * std::conj(sum)).real() / std::norm(sum), -1.0, 1.0);
  }
  return {peak / frequency, std::complex<float>(sum * tabulated_phasor(peak))};
}

}  // namespace glbeam::simulate
