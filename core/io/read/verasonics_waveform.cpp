#include "core/io/read/verasonics_waveform.hpp"

#include <algorithm>

#include "core/io/read/spectrum.hpp"

namespace glbeam::io::verasonics {

Waveform::Waveform(const NodePtr& waveform) : path(waveform->path()) {
  const auto list = [&](const char* name) {
    return waveform->find(name) ? waveform->numbers(name) : std::vector<double>();
  };
  peaks = list("peak");
  const std::string type = waveform->text("type");
  if (const std::vector<double> table = list("Parameters"); type == "parametric" && !table.empty()) {
    // The columns are frequency, duty cycle, half cycles and polarity.
    frequency = table.front() * 1e6;
    for (std::size_t index = table.size() - table.size() / 4; index < table.size(); ++index)
      signs.push_back(table[index] < 0 ? -1 : 1);
  } else if (const std::vector<double> cycles = list("envFrequency"); type == "envelope" && !cycles.empty()) {
    const auto [low, high] = std::ranges::minmax(cycles);
    frequency = (low + high) / 2 * 1e6;
    coded = high > 1.1 * low;
    const std::vector<double> widths = list("envPulseWidth");
    const auto first = std::ranges::find_if(widths, [](double width) { return width != 0; });
    if (first != widths.end()) signs = {*first < 0 ? -1.0 : 1.0};
    coded = coded || std::ranges::any_of(widths, [&](double width) { return width * *first < 0; });
  } else {
    shape = list(waveform->find("Wvfm1Wy") ? "Wvfm1Wy" : "Wvfm2Wy");
    coded = is_coded(shape);
  }
  if (const std::vector<double> estimates = list("estimatedAvgFreq"); !estimates.empty() && !coded)
    estimated_frequency = estimates.front() * 1e6;
}

std::vector<double> Waveform::polarities(const Waveform& first, std::size_t count) const {
  std::vector<double> found(count, is_inverted(shape, first.shape) ? -1 : 1);
  if (signs.empty() || first.signs.empty()) return found;
  if (signs.size() != count && std::ranges::min(signs) != std::ranges::max(signs)) {
    throw InputError(
        "{}/Parameters has {} rows that differ in polarity; expected one for each of {} elements", path,
        signs.size(), count);
  }
  for (std::size_t element = 0; element < count; ++element)
    found[element] = signs[signs.size() == count ? element : 0] * first.signs.front();
  return found;
}

}  // namespace glbeam::io::verasonics
