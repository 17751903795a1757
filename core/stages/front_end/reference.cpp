#include <algorithm>
#include <cmath>

#include "core/stages/beamform/reference.hpp"

namespace glbeam::reference {
namespace {

Trace recorded_trace(const RawLayout& layout, std::span<const std::byte> frame, int channel, int event) {
  const auto finite = [](double number) { return std::isfinite(number) ? number : 0.0; };
  Trace trace(layout.samples);
  std::size_t index = layout.trace_start(channel, event);
  for (int firing = 0; firing < layout.firings_per_event(); ++firing) {
    for (Complex& sum : trace) {
      const Complex sample = load_sample(layout, frame, index++);
      sum += layout.firing_sign(firing) * Complex(finite(sample.real()), finite(sample.imag()));
    }
  }
  return trace;
}

}  // namespace

std::vector<Trace> decode_channel(const RawLayout& layout, Decode decode, std::span<const std::byte> frame,
                                  int channel, const DecodeMatrix& matrix) {
  std::vector<Trace> recorded(layout.events);
  for (int event = 0; event < layout.events; ++event)
    recorded[event] = recorded_trace(layout, frame, channel, event);
  if (decode == Decode::none) return recorded;

  std::vector<Trace> decoded(decoded_events(matrix, layout.events), Trace(layout.samples));
  for (int line = 0; line < std::ssize(decoded); ++line) {
    const std::vector<double> weights = decoding_weights(decode, matrix, layout.events, line);
    for (int event = 0; event < layout.events; ++event) {
      for (int n = 0; n < layout.samples; ++n) decoded[line][n] += weights[event] * recorded[event][n];
    }
  }
  return decoded;
}

Trace apply_filter(const Filter& filter, const Sampling& sampling, const Trace& trace) {
  const int samples = static_cast<int>(trace.size());
  Trace filtered(filter.output_samples(samples));
  int centre = 0;
  for (Complex& output : filtered) {
    int n = centre - filter.lead;
    for (const Complex& tap : filter.taps) output += tap * trace[std::clamp(n++, 0, samples - 1)];
    output *= phasor(-filter.shift * (sampling.start_time + centre / sampling.rate));
    centre += filter.decimation;
  }
  return filtered;
}

std::vector<Trace> front_end(const Recipe& recipe, std::span<const std::byte> frame, int channel) {
  std::vector<Trace> traces = decode_channel(recipe.raw, recipe.decode, frame, channel, recipe.decode_matrix);
  for (int event = 0; event < std::ssize(traces); ++event) {
    traces[event] = apply_filter(recipe.filter, recipe.sampling, traces[event]);
    for (Complex& sample : traces[event]) sample *= recipe.trace_weight(event, channel);
  }
  return traces;
}

Traces front_end(const Recipe& recipe, std::span<const std::byte> frame) {
  Traces traces(recipe.raw.channels);
  for (int channel = 0; channel < recipe.raw.channels; ++channel)
    traces[channel] = front_end(recipe, frame, channel);
  return traces;
}

}  // namespace glbeam::reference
