#pragma once

#include "core/model/arithmetic.hpp"
#include "core/model/recipe.hpp"
#include "generated/front_end.hpp"

namespace glbeam {

/// The packed traces of shaders/packed_traces.glsl, and the unit of length that goes with them.
struct TraceFormat {
  /// With `single_samples`, an entry is one sample and the unit of length, and `trace_margin` zeros end each
  /// row.
  explicit TraceFormat(const Recipe& recipe, bool single_samples = false)
      : sampling(recipe.filter.output_sampling(recipe.sampling)),
        samples(recipe.filter.output_samples(recipe.raw.samples)),
        single(single_samples),
        row_entries(round_up(samples + (single ? trace_margin : 2), 4)),
        half_storage(recipe.precision == Precision::fast),
        entry_bytes((single                                         ? 1
                     : recipe.interpolation == Interpolation::cubic ? 4
                                                                    : 2) *
                    (half_storage ? 4 : 8)),
        units_per_second(single ? sampling.rate : sampling.rate / (row_entries - 1)),
        units_per_metre(units_per_second / recipe.sound_speed) {}

  /// The time, on the recording's clock, of position 0: the middle of the entry before the first sample.
  [[nodiscard]] double time_at_zero() const { return sampling.start_time - 0.5 / sampling.rate; }
  [[nodiscard]] double cycles_per_entry() const { return sampling.mixing_frequency / sampling.rate; }
  [[nodiscard]] std::size_t trace_bytes() const {
    return static_cast<std::size_t>(row_entries) * entry_bytes;
  }

  Sampling sampling;
  int samples;
  bool single;
  /// Single samples gain so much of their differences from those one and two away.
  glm::dvec2 sharpening{0};
  int row_entries;
  bool half_storage;
  int entry_bytes;
  double units_per_second;
  double units_per_metre;
};

}  // namespace glbeam
