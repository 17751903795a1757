#include "core/simulate/pulse_table.hpp"

#include "core/simulate/propagation.hpp"

namespace glbeam::simulate {
namespace {

double pulse_duration(const Pulse& pulse) {
  return pulse.chirp ? pulse.chirp->duration : 7 * burst_sigma(pulse);
}

Complex analytic_pulse(const Pulse& pulse, double time) {
  if (!pulse.chirp)
    return std::exp(-std::pow(time / burst_sigma(pulse), 2) / 2) * phasor(pulse.center_frequency * time);
  const auto [duration, start, end] = *pulse.chirp;
  const double from_end = std::max(0.5 - std::abs(time) / duration, 0.0);
  const double envelope = std::pow(std::sin(pi / 2 * std::min(from_end / 0.1, 1.0)), 2);
  return envelope * phasor(time * (start + end + (end - start) * time / duration) / 2);
}

}  // namespace

PulseTable::PulseTable(const Pulse& pulse, double rate)
    : length_(block_size * static_cast<int>(std::ceil((pulse_duration(pulse) * rate + 1) / block_size))) {
  for (int fraction = 0; fraction < fractions; ++fraction) {
    for (int first = 0; first < length_; first += block_size) {
      Block& block = blocks_.emplace_back();
      for (int i = 0; i < block_size; ++i) {
        const Complex value =
            analytic_pulse(pulse, (first + i - length_ / 2.0 - (fraction + 0.5) / fractions) / rate);
        block.real[i] = static_cast<float>(value.real());
        block.imag[i] = static_cast<float>(value.imag());
      }
    }
  }
}

}  // namespace glbeam::simulate
