#include "core/io/read/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace glbeam::io {
namespace {

constexpr std::size_t spectrum_longest_segment = 256;
constexpr std::size_t spectrum_shortest_segment = 16;
constexpr std::size_t spectrum_most_segments = 512;
constexpr std::size_t spectrum_longest_pulse = 16384;
// The window spreads an offset or a slow drift over this many bins on each side of 0 Hz.
constexpr std::size_t spectrum_drift_bins = 2;

// The firings of a contrast sequence, added as they will be for the image.
Complex combined_sample(const RawLayout& layout, std::span<const std::byte> frame, std::size_t index) {
  Complex sum;
  for (int firing = 0; firing < layout.firings_per_event(); ++firing) {
    sum += layout.firing_sign(firing) *
           load_sample(layout, frame, index + static_cast<std::size_t>(firing) * layout.samples);
  }
  return sum;
}

void add_segment_power(std::vector<Complex> segment, const std::vector<Complex>& turns,
                       std::vector<double>& power) {
  const std::size_t length = segment.size();
  const Complex mean =
      std::accumulate(segment.begin(), segment.end(), Complex()) / static_cast<double>(length);
  if (!std::isfinite(std::abs(mean))) return;
  for (std::size_t index = 0; index < length; ++index) {
    segment[index] = (segment[index] - mean) * (1 - turns[index].real());
  }
  for (std::size_t bin = spectrum_drift_bins; bin < power.size(); ++bin) {
    Complex sum;
    for (std::size_t index = 0, turn = 0; index < length; ++index) {
      sum += segment[index] * turns[turn];
      turn += turn + bin < length ? bin : bin - length;
    }
    power[bin] += std::norm(sum);
  }
}

// The centroid, as an index, of what rises above `fraction` of the highest value.
std::optional<double> centroid_of_top(const std::vector<double>& values, double fraction) {
  const double threshold = fraction * *std::ranges::max_element(values);
  double total = 0;
  double moment = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double excess = std::max(values[index] - threshold, 0.0);
    total += excess;
    moment += excess * static_cast<double>(index);
  }
  return total > 0 ? std::optional(moment / total) : std::nullopt;
}

// Only what lies within 10 dB of the peak counts, so that noise does not draw the estimate to the middle.
std::optional<double> middle_of_band(const std::vector<double>& power) { return centroid_of_top(power, 0.1); }

bool rises_above_noise(std::vector<double> power) {
  std::ranges::sort(power);
  return power.back() > 10 * power[power.size() / 4];
}

// How many samples share a signal's energy.
double effective_length(std::span<const double> signal) {
  double squares = 0;
  double fourth_powers = 0;
  for (const double value : signal) {
    squares += value * value;
    fourth_powers += value * value * value * value;
  }
  return squares * squares / fourth_powers;
}

double product_sum(std::span<const double> one, std::span<const double> other) {
  return std::inner_product(one.begin(), one.begin() + std::min(std::ssize(one), std::ssize(other)),
                            other.begin(), 0.0);
}

}  // namespace

std::optional<double> estimate_frequency(const RawLayout& layout, std::span<const std::byte> frame) {
  const std::size_t length = std::min<std::size_t>(spectrum_longest_segment, layout.samples);
  if (length < spectrum_shortest_segment) return std::nullopt;
  std::vector<Complex> turns(length);
  for (std::size_t index = 0; index < length; ++index) {
    turns[index] = phasor(-static_cast<double>(index) / static_cast<double>(length));
  }

  // Whole traces from all over the frame, in segments that overlap by half or more.
  const std::size_t spare = layout.samples - length;
  const std::size_t hops = (2 * spare + length - 1) / length;
  const std::size_t traces = static_cast<std::size_t>(layout.channels) * layout.events;
  const std::size_t used = std::clamp<std::size_t>(spectrum_most_segments / (hops + 1), 1, traces);
  std::vector<double> power(layout.complex ? length + 1 - spectrum_drift_bins : length / 2 + 1);
  std::vector<double> later_power(power.size());  // Without each trace's first segment.
  std::vector<Complex> segment(length);
  for (std::size_t pick = 0; pick < used; ++pick) {
    const auto channel = static_cast<int>((2 * pick + 1) * layout.channels / (2 * used));
    const std::size_t trace = layout.trace_start(channel, static_cast<int>(pick % layout.events));
    for (std::size_t hop = 0; hop <= hops; ++hop) {
      const std::size_t start = trace + spare * hop / std::max<std::size_t>(hops, 1);
      for (std::size_t index = 0; index < length; ++index)
        segment[index] = combined_sample(layout, frame, start + index);
      add_segment_power(segment, turns, hop == 0 ? power : later_power);
    }
  }

  for (std::size_t index = 0; index < power.size(); ++index) power[index] += later_power[index];
  std::optional<double> bin = middle_of_band(power);
  // The transmitter's ring-down can outweigh all echoes, at a frequency of its own.
  const std::optional<double> later = middle_of_band(later_power);
  if (bin && later && std::abs(*bin - *later) > 0.25 * *later && rises_above_noise(later_power)) bin = later;
  return bin ? std::optional(*bin / static_cast<double>(length)) : std::nullopt;
}

double mean_frequency(const RawLayout& layout, std::span<const std::byte> frame) {
  Complex sum;
  for (int channel = 0; channel < layout.channels; ++channel) {
    const std::size_t start = layout.trace_start(channel, channel % layout.events);
    for (std::size_t index = start + 1; index < start + layout.samples; ++index)
      sum += load_sample(layout, frame, index) * std::conj(load_sample(layout, frame, index - 1));
  }
  return std::arg(sum) / (2 * pi);
}

bool is_inverted(std::span<const double> pulse, std::span<const double> other) {
  return product_sum(pulse, other) < -0.7 * std::sqrt(product_sum(pulse, pulse) * product_sum(other, other));
}

bool is_coded(std::span<const double> pulse) {
  // The matched filter shortens a code, and lengthens any other pulse.
  pulse = pulse.first(std::min(pulse.size(), spectrum_longest_pulse));
  std::vector<double> compressed;
  for (std::size_t lag = 0; lag < pulse.size(); ++lag)
    compressed.push_back(product_sum(pulse, pulse.subspan(lag)));
  return 2 * effective_length(compressed) < 0.6 * effective_length(pulse);
}

double envelope_peak(std::span<const double> pulse, double frequency) {
  // A running sum over one period is a low-pass that stops the mixer's double frequency; it lags by half its
  // length.
  const auto period = static_cast<std::size_t>(std::clamp(std::round(1 / frequency), 1.0, 1e6));
  std::vector<Complex> mixed(pulse.size() + 2 * period);
  for (std::size_t index = 0; index < pulse.size(); ++index) {
    mixed[index] = pulse[index] * phasor(-frequency * static_cast<double>(index));
  }
  std::vector<double> envelope(mixed.size());
  Complex sum;
  for (std::size_t index = 0; index < mixed.size(); ++index) {
    sum += mixed[index] - (index >= period ? mixed[index - period] : Complex());
    envelope[index] = std::abs(sum);
  }
  // The middle of the top, since the peak of a long burst is flat.
  const auto middle = centroid_of_top(envelope, 0.9);
  return middle ? *middle - static_cast<double>(period - 1) / 2 : 0;
}

}  // namespace glbeam::io
