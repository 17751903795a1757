#include "core/schemes/filter_design.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

// A Kaiser window with the default beta stops 60 dB, after a transition this many times the rate over the
// length.
constexpr double kaiser_transition = 3.62;

bool is_paired(const Sampling& sampling) { return sampling.pair_gap != 0; }

// The time of a sample `offset` places after an even one.
double tap_time(const Sampling& sampling, int offset) {
  if (!is_paired(sampling)) return offset / sampling.rate;
  const int second = offset & 1;
  return (offset - second) / sampling.rate + second * sampling.pair_gap;
}

// How far a band can reach on each side of its centre before it meets a copy of itself.
double free_half_band(const FilterInput& input) {
  const double rate = input.sampling.rate;
  if (input.complex) return rate / 2;
  if (is_paired(input.sampling)) return rate / 4;
  const double alias = std::abs(std::remainder(input.center_frequency, rate));
  const double half_band = std::min(alias, rate / 2 - alias);
  if (!(half_band > 0.02 * std::min(input.center_frequency, rate))) {
    throw InputError(
        "RF at {:g} MHz, sampled at {:g} MHz, overlaps its mirror image; check the centre frequency",
        input.center_frequency / 1e6, rate / 1e6);
  }
  return half_band;
}

double kaiser_window(double position, double beta) {
  if (std::abs(position) >= 1) return 0;
  return bessel_i0(beta * std::sqrt(1 - position * position)) / bessel_i0(beta);
}

double chirp_taper(double position) {
  const double into_taper = std::clamp((std::abs(position) - 0.8) / 0.2, 0.0, 1.0);
  return 0.5 + 0.5 * std::cos(pi * into_taper);
}

// Removes the response to a constant, unless sampling has folded the echoes onto it.
void reject_offset(Filter& filter, const FilterInput& input) {
  if (input.complex || is_paired(input.sampling) || input.center_frequency == 0 || filter.lead == 0) return;
  const Complex leak = std::accumulate(filter.taps.begin(), filter.taps.end(), Complex());
  // At four samples a period the taps are real and imaginary in turn, which halves the work: keep them so.
  const int step = std::abs(input.sampling.rate / input.center_frequency - 4) < 1e-9 ? 2 : 1;
  const int reach = filter.lead / step;
  const double span = reach + 1.0;
  for (int i = -reach; i <= reach; ++i) {
    filter.taps[i * step + filter.lead] -= leak * (0.5 + 0.5 * std::cos(pi * i / span)) / span;
  }
}

// Correlates with a pulse, given by its envelope and its phase in cycles. An echo of the shape `echo` keeps
// its size.
struct Replica {
  double half_length = 0;  ///< In samples.
  std::function<double(double time)> envelope;
  std::function<double(double time)> cycles;
  std::function<double(double time)> echo = [](double) { return 1.0; };
};

Filter correlator(const FilterInput& input, const Replica& replica) {
  if (input.decimation < 1) throw InputError("the decimation must be at least 1, not {}", input.decimation);
  if (is_paired(input.sampling) && input.decimation % 2 != 0) {
    throw InputError("samples in quadrature pairs need an even decimation, not {}", input.decimation);
  }
  if (!(replica.half_length > 0) || replica.half_length > max_filter_taps / 2.0) {
    throw InputError("a filter has 1 to {} taps, not {:.0f}", max_filter_taps, 2 * replica.half_length);
  }
  Filter filter{.taps = {}, .decimation = input.decimation};
  filter.lead = static_cast<int>(std::ceil(replica.half_length)) - 1;
  filter.shift = input.center_frequency - input.sampling.mixing_frequency;
  double gain = 0;
  for (int offset = -filter.lead; offset <= filter.lead; ++offset) {
    const double time = tap_time(input.sampling, offset);
    const double envelope = replica.envelope(time);
    filter.taps.push_back(envelope * phasor(input.sampling.mixing_frequency * time - replica.cycles(time)));
    gain += envelope * replica.echo(time);
  }
  // Half of a real echo is at negative frequencies.
  if (!input.complex && input.center_frequency != 0) gain /= 2;
  for (Complex& tap : filter.taps) tap /= gain;
  reject_offset(filter, input);
  return filter;
}

Filter band_pass(const FilterInput& input, double middle, const KaiserShape& shape) {
  if (!(shape.cutoff > 0) || !std::isfinite(shape.cutoff) || !(shape.beta >= 0 && shape.beta <= 100)) {
    throw InputError("a Kaiser filter needs a positive cutoff and a beta of 0 to 100, not {:g} Hz and {:g}",
                     shape.cutoff, shape.beta);
  }
  const double half_duration = shape.length / (2 * input.sampling.rate);
  const auto low_pass = [&](double time) {
    const double angle = 2 * pi * shape.cutoff * time;
    return (angle == 0 ? 1 : std::sin(angle) / angle) * kaiser_window(time / half_duration, shape.beta);
  };
  return correlator(input, {shape.length / 2.0, low_pass, [&](double time) { return middle * time; }});
}

int kaiser_length(double rate, double transition) {
  return static_cast<int>(std::min<double>(kaiser_transition * rate / transition, max_filter_taps)) | 1;
}

}  // namespace

// std::cyl_bessel_i writes a global variable, so two threads may not call it.
double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

Filter kaiser_filter(const FilterInput& input, const KaiserShape& shape) {
  return band_pass(input, input.center_frequency, shape);
}

Filter matched_filter(const FilterInput& input, const Chirp& chirp) {
  const double middle = (chirp.start_frequency + chirp.end_frequency) / 2;
  const double sweep_rate = (chirp.end_frequency - chirp.start_frequency) / chirp.duration;
  const auto taper = [&](double time) { return chirp_taper(2 * time / chirp.duration); };
  const auto cycles = [&](double time) { return (middle + sweep_rate * time / 2) * time; };
  return correlator(input, {chirp.duration * input.sampling.rate / 2, taper, cycles, taper});
}

Filter hilbert_filter(const FilterInput& input) {
  if (input.complex || is_paired(input.sampling)) {
    throw InputError("the Hilbert filter is for uniformly sampled RF, and these samples are {}",
                     input.complex ? "complex already" : "in quadrature pairs");
  }
  const double zone = input.sampling.rate / 2;
  const double middle = (std::floor(input.center_frequency / zone) + 0.5) * zone;
  return band_pass(
      input, middle,
      {.cutoff = zone / 2, .length = kaiser_length(input.sampling.rate, free_half_band(input) / 4)});
}

KaiserShape kaiser_shape_for(const FilterInput& input, double bandwidth) {
  const double half_band = free_half_band(input);
  const double output_half_band = input.sampling.rate / input.decimation / 2;
  // Band-pass sampling leaves little room beside the echoes, so the filter uses all of it and falls faster.
  const double cutoff =
      std::min({1.2 * bandwidth, std::max(0.75 * half_band, bandwidth), half_band, output_half_band});
  const double transition = std::clamp(2 * (half_band - cutoff), 0.3 * cutoff, 0.8 * cutoff);
  return {.cutoff = cutoff, .length = kaiser_length(input.sampling.rate, transition)};
}

int decimation_for(const Sampling& sampling, double bandwidth) {
  // Interpolating linearly between samples d apart lowers a Gaussian peak, on average, by (d / sigma)^2 / 12
  // nepers.
  constexpr double allowed_nepers = 0.6 / 8.686;
  const double sigma_samples = sampling.rate * 2.355 / (2 * pi * bandwidth);
  const int decimation =
      static_cast<int>(std::min(std::sqrt(1 + 12 * allowed_nepers * sigma_samples * sigma_samples), 256.0));
  return is_paired(sampling) ? std::max(2, decimation & ~1) : decimation;
}

Pulse sine_pulse(double frequency, double cycles) {
  // The transducer limits the bandwidth of the shortest bursts.
  return {.center_frequency = frequency, .bandwidth = frequency * 1.2 / std::max(cycles, 1.6)};
}

Pulse chirp_pulse(const Chirp& chirp) {
  return {.center_frequency = (chirp.start_frequency + chirp.end_frequency) / 2,
          .bandwidth = std::max(std::abs(chirp.end_frequency - chirp.start_frequency), 1.2 / chirp.duration),
          .chirp = chirp};
}

Pulse received_at(Pulse sent, double receive_frequency) {
  Pulse echo = sent;
  echo.center_frequency = receive_frequency;
  echo.transmit_frequency = sent.transmit_frequency.value_or(sent.center_frequency);
  if (!echo.chirp) {
    if (echo.bandwidth) *echo.bandwidth *= receive_frequency / sent.center_frequency;
    return echo;
  }
  // A chirp's harmonic sweeps that many times as far.
  const auto order = [](const Pulse& pulse) {
    const double ratio = pulse.center_frequency / pulse.transmit_frequency.value_or(pulse.center_frequency);
    return pulse.is_harmonic() ? std::max(std::round(ratio), 0.5) : 1;
  };
  const double factor = order(echo) / order(sent);
  echo.chirp->start_frequency *= factor;
  echo.chirp->end_frequency *= factor;
  if (echo.bandwidth) *echo.bandwidth *= factor;
  return echo;
}

KaiserShape without_fundamental(const FilterInput& input, const KaiserShape& shape,
                                double transmit_frequency) {
  // The two bands meet near the middle of the gap, and the fundamental is by far the stronger.
  const double gap = std::abs(input.center_frequency - transmit_frequency);
  return {.cutoff = std::min(shape.cutoff, 0.4 * gap),
          .length = std::max(shape.length, kaiser_length(input.sampling.rate, 0.4 * gap))};
}

}  // namespace glbeam
