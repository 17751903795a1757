#include "bindings/python/recording.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "core/model/doubts.hpp"
#include "core/model/error.hpp"
#include "core/model/waves.hpp"

namespace glbeam::python {
namespace {

std::mutex readers_turn;

}  // namespace

SharedSource::SharedSource(const SourceSpec& spec, const Settings& settings) {
  const std::scoped_lock lock(readers_turn);
  source_ = open_source(spec, settings);
}

SharedSource::~SharedSource() {
  const std::scoped_lock lock(readers_turn);
  source_.reset();
}

void SharedSource::read(std::size_t frame, std::span<std::byte> destination) {
  const std::scoped_lock lock(readers_turn);
  source_->read(frame, destination);
}

bool SharedSource::verify(std::chrono::milliseconds patience) {
  // The check has its own thread. Waiting for it with the lock held would stop all reading.
  constexpr std::chrono::milliseconds pause(2);
  for (;; patience -= pause) {
    if (const std::scoped_lock lock(readers_turn); source_->verify({})) return true;
    if (patience < pause) return false;
    std::this_thread::sleep_for(pause);
  }
}

Acquisition describe_arrays(const ArrayDescription& description) {
  validate(description.raw);
  const std::size_t channels = description.raw.channels;
  std::vector<Vec3> positions;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const auto xyz = description.elements.subspan(3 * channel, 3);
    positions.emplace_back(xyz[0], xyz[1], xyz[2]);
  }
  const Probe probe = probe_from_positions(positions);

  std::vector<Transmit> transmits;
  for (int event = 0; event < description.raw.events; ++event) {
    transmits.push_back(wave_from_delays(probe, description.delays.subspan(event * channels, channels),
                                         description.sound_speed, description.pulse.center_frequency));
  }
  Acquisition acquisition{.scheme = "arrays",
                          .raw = description.raw,
                          .sampling = description.sampling,
                          .pulse = description.pulse,
                          .code = description.hadamard ? Decode::hadamard : Decode::none,
                          .groups = probe_groups(probe, std::move(transmits)),
                          .sound_speed = description.sound_speed,
                          .frame_rate = description.frame_rate};
  validate(acquisition);
  acquisition.notes = unit_doubts(acquisition);
  return acquisition;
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
