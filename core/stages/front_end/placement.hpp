#pragma once

#include <algorithm>

#include "core/graph/graph.hpp"
#include "core/model/raw_layout.hpp"

namespace glbeam {

/// Where the traces of a chunk lie in the buffer that a pass reads, counted in numbers.
struct Placement {
  BufferRange buffer;
  SampleKind kind = SampleKind::float32;
  Contrast contrast = Contrast::none;
  int components = 1;
  int samples = 0;
  std::vector<int> starts;  ///< [frame][channel of the chunk]
  int event_stride = 0;
  std::size_t frame_stride = 0;

  [[nodiscard]] int numbers() const { return samples * components; }
  [[nodiscard]] bool is_aligned(int width) const {
    const auto aligned = [&](int count) { return count % width == 0; };
    return aligned(numbers()) && aligned(event_stride) && std::ranges::all_of(starts, aligned);
  }

  /// The same traces as floats in another buffer, with no gaps but for `stride`.
  [[nodiscard]] Placement packed_in(BufferRange other, int frames, int events, int stride) const {
    Placement result{std::move(other), SampleKind::float32,
                     Contrast::none,   components,
                     samples,          starts,
                     stride,           starts.size() / frames * events * stride};
    for (std::size_t i = 0; i < starts.size(); ++i) result.starts[i] = static_cast<int>(i) * events * stride;
    return result;
  }
};

}  // namespace glbeam
