#include "core/viewer/channel_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stages/beamform/reference.hpp"

namespace glbeam {

ChannelData channel_data(const Acquisition& acquisition, Decode decode, std::span<const std::byte> frame,
                         int event) {
  const RawLayout& layout = acquisition.raw;
  // A code may have more events than it decodes to.
  const bool decodes =
      decode == Decode::matrix ? event < std::ssize(acquisition.decode_matrix) : decode != Decode::none;
  const std::vector<double> weights =
      decodes ? decoding_weights(decode, acquisition.decode_matrix, layout.events, event)
              : std::vector<double>();
  ChannelData data;
  for (int channel = 0; channel < layout.channels; ++channel) {
    const std::vector<reference::Trace> events =
        reference::decode_channel(layout, Decode::none, frame, channel);
    data.recorded.push_back(events.at(event));
    if (!decodes) continue;
    // One row of the transform: all of them would take as many times longer as there are events.
    std::vector<Complex>& decoded = data.decoded.emplace_back(layout.samples);
    for (int fired = 0; fired < layout.events; ++fired) {
      for (int sample = 0; sample < layout.samples; ++sample)
        decoded[sample] += weights[fired] * events[fired][sample];
    }
  }
  return data;
}

std::vector<double> spectrum_db(std::span<const Complex> trace, double first, double last, int bins) {
  const std::size_t length = std::min<std::size_t>(trace.size(), 128);
  const std::size_t hop = std::max<std::size_t>(length / 2, 1);
  std::vector<double> levels;
  std::vector<Complex> kernel(length);
  for (int bin = 0; bin < bins; ++bin) {
    const double frequency = first + (last - first) * bin / (bins - 1);
    for (std::size_t i = 0; i < length; ++i) {
      const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(length);
      kernel[i] = (1 - std::cos(2 * pi * place)) / static_cast<double>(length) *
                  phasor(-frequency * static_cast<double>(i));
    }
    double power = 0;
    int windows = 0;
    for (std::size_t start = 0; start + length <= trace.size(); start += hop, ++windows) {
      power += std::norm(std::inner_product(kernel.begin(), kernel.end(), &trace[start], Complex()));
    }
    levels.push_back(10 * std::log10(power / windows));
  }
  return levels;
}

}  // namespace glbeam
