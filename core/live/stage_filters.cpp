#include "core/live/stage_filters.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/filter_design.hpp"

namespace glbeam::live {
namespace {

// The mean square of a chirp's taper, which is a raised cosine over a tenth at each end.
constexpr double taper_mean_square = 0.875;

// Where a client's filter runs. It describes one for a Demodulate stage as running on pairs of samples.
struct Stage {
  FilterInput input;
  int samples_a_tap = 1;

  [[nodiscard]] double tap_rate() const { return input.sampling.rate / samples_a_tap; }
};

Filter amplified(Filter filter, double gain) {
  for (Complex& tap : filter.taps) tap *= gain;
  return filter;
}

// ogl_beamforming does not normalise its taps, so a short filter has a gain well below 1.
double kaiser_tap_sum(double cycles_a_tap, double beta, int length) {
  double sum = 0;
  for (int index = 0; index < length; ++index) {
    const double offset = index - length / 2.0;
    const double position = 2 * offset / length;
    const double low_pass =
        offset == 0 ? 2 * cycles_a_tap : std::sin(2 * pi * cycles_a_tap * offset) / (pi * offset);
    sum += low_pass * bessel_i0(beta * std::sqrt(1 - position * position));
  }
  return sum / bessel_i0(beta);
}

Filter client_kaiser(const BeamformerFilterParameters& given, const Stage& stage) {
  const auto [cutoff, beta, taps] = given.kaiser;
  const std::uint32_t most_taps = max_filter_taps / stage.samples_a_tap;
  if (taps < 1 || taps > most_taps)
    throw InputError("a Kaiser filter has 1 to {} taps, not {}", most_taps, taps);
  const int length = static_cast<int>(taps);
  const double cycles_a_tap = static_cast<double>(cutoff) / given.sampling_frequency;
  Filter filter =
      kaiser_filter(stage.input, {cycles_a_tap * stage.tap_rate(), beta, length * stage.samples_a_tap});
  const double mixer_gain = stage.samples_a_tap == 2 ? std::sqrt(2) : 1;
  return amplified(std::move(filter), mixer_gain * kaiser_tap_sum(cycles_a_tap, beta, length));
}

Chirp radio_chirp(const BeamformerFilterParameters& given, const Stage& stage) {
  const auto [duration, start, end] = given.matched_chirp;
  return {duration, start + stage.input.center_frequency, end + stage.input.center_frequency};
}

// Complex taps have half the chirp's amplitude, and so has the part of real ones that matches.
Filter client_matched(const BeamformerFilterParameters& given, const Stage& stage) {
  const double taps = std::floor(given.matched_chirp.duration * static_cast<float>(stage.tap_rate()));
  if (!(taps >= 1))
    throw InputError("a chirp of {:g} s is shorter than a sample", given.matched_chirp.duration);
  Filter filter = matched_filter(stage.input, radio_chirp(given, stage));
  double gain = taper_mean_square * taps / 2;
  if (stage.samples_a_tap == 2) {
    if (given.complex == 0) gain *= std::sqrt(2);
  } else if (!stage.input.complex) {
    for (Complex& tap : filter.taps) tap = tap.real();
    if (given.complex == 0) gain *= 2;
  }
  return amplified(std::move(filter), gain);
}

const BeamformerFilterParameters& filter_of_stage(const Block& block, std::uint32_t stage) {
  const std::int32_t slot = block.parameters.compute_stage_parameters[stage];
  if (slot < 0 || slot >= BeamformerFilterSlots || block.filter_created[slot] == 0) {
    throw InputError("stage {} takes its filter from slot {}, where none was created", stage, slot);
  }
  const BeamformerFilterParameters& given = block.filters[slot];
  if (given.kind >= BeamformerFilterKind_Count) throw InputError("filter kind {} is unknown", +given.kind);
  if (!std::isnormal(given.sampling_frequency) || given.sampling_frequency < 0) {
    throw InputError("the filter in slot {} has a sampling_frequency of {:g}", slot,
                     given.sampling_frequency);
  }
  return given;
}

// `rate` is that of the first one's input.
Filter in_series(const Filter& first, const Filter& second, double rate) {
  const std::size_t taps = first.taps.size() + (second.taps.size() - 1) * first.decimation;
  if (taps > max_filter_taps) {
    throw InputError("the filters together have {} taps, more than the limit of {}", taps, max_filter_taps);
  }
  Filter both{std::vector<Complex>(taps), first.lead + second.lead * first.decimation,
              first.decimation * second.decimation, first.shift + second.shift};
  for (int outer = 0; outer < std::ssize(second.taps); ++outer) {
    const Complex weight =
        second.taps[outer] * phasor(-first.shift * (outer - second.lead) * first.decimation / rate);
    for (int inner = 0; inner < std::ssize(first.taps); ++inner) {
      both.taps[outer * first.decimation + inner] += weight * first.taps[inner];
    }
  }
  return both;
}

int demodulation_decimation(const BeamformerSimpleParameters& parameters) {
  const std::uint32_t pairs = std::max(parameters.decimation_rate, 1U);
  if (pairs > std::min(parameters.sample_count / 4, 128U)) {
    throw InputError("a decimation_rate of {} is too high for {} samples", pairs, parameters.sample_count);
  }
  return 2 * static_cast<int>(pairs);
}

}  // namespace

StageFilters stage_filters(const Block& block, const Acquisition& acquisition) {
  const BeamformerSimpleParameters& parameters = block.parameters;
  StageFilters result;
  Sampling sampling = acquisition.sampling;
  bool complex = acquisition.raw.complex;
  // What the client's frequencies count from. To it, a Hilbert stage gives RF, though here it mixes down too.
  double client_mixing = sampling.mixing_frequency;
  const auto append = [&](const Filter& filter) {
    result.combined = in_series(result.combined, filter, acquisition.sampling.rate);
    sampling = filter.output_sampling(sampling);
  };
  for (std::uint32_t index = 0; index < parameters.compute_stages_count; ++index) {
    const auto kind = static_cast<BeamformerShaderKind>(parameters.compute_stages[index]);
    if (kind == BeamformerShaderKind_Hilbert && !complex) {
      append(hilbert_filter({sampling, false, acquisition.pulse.center_frequency}));
      complex = true;
    }
    const bool demodulates = kind == BeamformerShaderKind_Demodulate;
    if (!demodulates && kind != BeamformerShaderKind_Filter) continue;
    const Stage stage =
        demodulates
            ? Stage{{sampling, false, parameters.demodulation_frequency, demodulation_decimation(parameters)},
                    2}
            : Stage{{sampling, complex, client_mixing}};
    const BeamformerFilterParameters& given = filter_of_stage(block, index);
    const bool matched = given.kind == BeamformerFilterKind_MatchedChirp;
    Filter filter = matched ? client_matched(given, stage) : client_kaiser(given, stage);
    if (!demodulates) filter.shift = 0;
    append(filter);
    if (matched) result.pulse = chirp_pulse(radio_chirp(given, stage));
    complex = complex || demodulates;
    client_mixing = stage.input.center_frequency;
  }
  if (!std::ranges::all_of(result.combined.taps, [](const Complex& tap) { return std::abs(tap) < 1e30; })) {
    throw InputError("the filters' parameters give taps that are not finite numbers");
  }
  return result;
}

}  // namespace glbeam::live
