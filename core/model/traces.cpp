#include "core/model/traces.hpp"

#include <algorithm>

namespace glbeam {

RawLayout trace_layout(const RawLayout& like, SampleKind kind) {
  RawLayout layout = RawLayout::by_event(kind, like.complex, like.events, like.channels,
                                         like.samples * like.firings_per_event());
  layout.samples = like.samples;
  layout.contrast = like.contrast;
  return layout;
}

RawLayout trace_layout(const RawLayout& stored) {
  return trace_layout(stored, stored.complex ? SampleKind::float32 : stored.kind);
}

void copy_traces(const RawLayout& stored, std::span<const std::byte> frame, std::span<std::byte> traces) {
  const RawLayout dense = trace_layout(stored);
  const std::size_t length = dense.channel_stride;
  for (int event = 0; event < stored.events; ++event) {
    for (int channel = 0; channel < stored.channels; ++channel) {
      const std::size_t from = stored.trace_start(channel, event);
      const std::size_t to = dense.trace_start(channel, event);
      if (dense.kind == stored.kind) {
        const std::size_t size = stored.sample_bytes();
        std::copy_n(&frame[from * size], length * size, &traces[to * size]);
        continue;
      }
      for (std::size_t sample = 0; sample < length; ++sample) {
        store_sample(dense, traces, to + sample, load_sample(stored, frame, from + sample));
      }
    }
  }
}

void read_traces(Source& source, std::size_t frame, std::span<std::byte> traces) {
  const RawLayout& stored = source.acquisition().raw;
  const RawLayout dense = trace_layout(stored);
  if (traces.size() != dense.frame_bytes()) throw std::logic_error("the array does not fit a frame");
  if (dense == stored) return source.read(frame, traces);
  std::vector<std::byte> bytes(stored.frame_bytes());
  source.read(frame, bytes);
  copy_traces(stored, bytes, traces);
}

}  // namespace glbeam
