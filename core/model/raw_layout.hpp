#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/model/geometry.hpp"
#include "generated/model.hpp"

namespace glbeam {

/// Where the samples of one frame lie. Strides count samples; a complex pair, real part first, is one.
struct RawLayout {
  SampleKind kind = SampleKind::float32;
  bool complex = false;
  int samples = 0;  ///< In each trace, and adjacent.
  int channels = 0;
  int events = 0;
  std::size_t channel_stride = 0;
  std::size_t event_stride = 0;
  std::size_t frame_samples = 0;  ///< Padding and unused channels included.
  std::vector<int> channel_map;   ///< The stored channel of each channel; empty for the identity.
  /// An event is then several traces back to back: the first less the other two (A1S2), or the sum of two
  /// (A2).
  Contrast contrast = Contrast::none;

  /// No padding; in C order (event, channel, sample).
  static RawLayout by_event(SampleKind kind, bool complex, int events, int channels, int samples);
  /// No padding; in C order (channel, event, sample).
  static RawLayout by_channel(SampleKind kind, bool complex, int channels, int events, int samples);

  [[nodiscard]] std::size_t sample_bytes() const {
    return (kind == SampleKind::float32 ? 4UL : 2UL) * (complex ? 2 : 1);
  }
  [[nodiscard]] std::size_t frame_bytes() const { return frame_samples * sample_bytes(); }
  [[nodiscard]] int firings_per_event() const {
    if (contrast == Contrast::none) return 1;
    return contrast == Contrast::a1s2 ? 3 : 2;
  }
  [[nodiscard]] double firing_sign(int firing) const {
    return contrast == Contrast::a1s2 && firing > 0 ? -1 : 1;
  }
  [[nodiscard]] std::size_t trace_start(int channel, int event) const {
    return (channel_map.empty() ? channel : channel_map[channel]) * channel_stride + event * event_stride;
  }

  bool operator==(const RawLayout&) const = default;
};

/// The stored sample at `index` of a frame.
Complex load_sample(const RawLayout& layout, std::span<const std::byte> frame, std::size_t index);

/// Stores a sample, rounded to the layout's kind; integers saturate.
void store_sample(const RawLayout& layout, std::span<std::byte> frame, std::size_t index, Complex value);

}  // namespace glbeam
