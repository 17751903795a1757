#include "core/stages/factorized/reference.hpp"

#include <algorithm>

#include "core/schemes/filter_design.hpp"

namespace glbeam::reference {
namespace {

// A Kaiser-windowed sinc, within -70 dB up to 0.43 of the rate.
constexpr int sinc_reach = 16;
constexpr int sinc_steps = 4096;
using SincTaps = std::array<double, 2 * std::size_t{sinc_reach}>;

std::vector<SincTaps> sinc_table() {
  constexpr double beta = 7;
  std::vector<SincTaps> table(sinc_steps + 1);
  for (int step = 0; step <= sinc_steps; ++step) {
    for (int tap = 0; tap < 2 * sinc_reach; ++tap) {
      const double x = tap - (sinc_reach - 1) - static_cast<double>(step) / sinc_steps;
      const double window =
          bessel_i0(beta * std::sqrt(1 - x * x / (sinc_reach * sinc_reach))) / bessel_i0(beta);
      table[step][tap] = x == 0 ? 1 : window * std::sin(pi * x) / (pi * x);
    }
  }
  return table;
}

Complex band_limited(const Trace& trace, double index) {
  static const std::vector<SincTaps> table = sinc_table();
  const SincTaps& taps = table[std::lround((index - std::floor(index)) * sinc_steps)];
  const auto first = static_cast<std::ptrdiff_t>(std::floor(index)) - (sinc_reach - 1);
  Complex sum;
  for (std::ptrdiff_t n = std::max<std::ptrdiff_t>(first, 0);
       n < std::min(first + std::ssize(taps), std::ssize(trace)); ++n)
    sum += taps[n - first] * trace[n];
  return sum;
}

}  // namespace

Complex ideal_sum(const Recipe& recipe, const Traces& traces, const Vec3& point) {
  return beamform(recipe, traces, point, band_limited);
}

}  // namespace glbeam::reference
