#include "bindings/python/recording.hpp"

#include <algorithm>
#include <thread>

#include "core/model/error.hpp"

namespace glbeam::python {

std::unique_lock<std::mutex> take_file_turn() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

SharedSource::SharedSource(const std::function<std::shared_ptr<Source>()>& open) {
  const auto turn = take_file_turn();
  source_ = open();
}

SharedSource::~SharedSource() {
  const auto turn = take_file_turn();
  source_.reset();
}

void SharedSource::read(std::size_t frame, std::span<std::byte> destination) {
  const auto turn = take_file_turn();
  source_->read(frame, destination);
}

bool SharedSource::verify(std::chrono::milliseconds patience) {
  // The check has its own thread. Waiting for it with the lock held would stop all reading.
  constexpr std::chrono::milliseconds pause(2);
  for (;; patience -= pause) {
    if (const auto turn = take_file_turn(); source_->verify({})) return true;
    if (patience < pause) return false;
    std::this_thread::sleep_for(pause);
  }
}

RawLayout trace_layout(const RawLayout& like, SampleKind kind) {
  RawLayout layout = RawLayout::by_event(kind, like.complex, like.events, like.channels,
                                         like.samples * like.firings_per_event());
  layout.samples = like.samples;
  layout.contrast = like.contrast;
  return layout;
}

void read_traces(Source& source, std::size_t frame, std::span<std::byte> traces) {
  const RawLayout& stored = source.acquisition().raw;
  const RawLayout dense = trace_layout(stored, stored.complex ? SampleKind::float32 : stored.kind);
  if (traces.size() != dense.frame_bytes()) throw std::logic_error("the array does not fit a frame");
  if (dense == stored) return source.read(frame, traces);

  std::vector<std::byte> bytes(stored.frame_bytes());
  source.read(frame, bytes);
  const std::size_t length = dense.channel_stride;
  for (int event = 0; event < stored.events; ++event) {
    for (int channel = 0; channel < stored.channels; ++channel) {
      const std::size_t from = stored.trace_start(channel, event);
      const std::size_t to = dense.trace_start(channel, event);
      if (dense.kind == stored.kind) {
        const std::size_t size = stored.sample_bytes();
        std::copy_n(&bytes[from * size], length * size, &traces[to * size]);
        continue;
      }
      for (std::size_t sample = 0; sample < length; ++sample) {
        store_sample(dense, traces, to + sample, load_sample(stored, bytes, from + sample));
      }
    }
  }
}

}  // namespace glbeam::python
