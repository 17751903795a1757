// Verasonics workspaces. Time zero is the zero of TX.Delay; a trace starts at twice Receive.startDepth, and
// an echo is late by TW.peak and twice the lens correction. All of those count periods of Trans.frequency.
#include "core/io/read/verasonics_events.hpp"

namespace glbeam::io {
namespace {

using verasonics::Kind;
using verasonics::Sequence;
using verasonics::Shot;
using verasonics::Transducer;

Sampling verasonics_sampling(const Kind& kind) {
  if (kind.sample_mode == "BS100BW" || kind.sample_mode == "BS50BW") {
    // Of four samples a period, two are kept in every period, or in every other.
    const double periods = kind.sample_mode == "BS100BW" ? 1 : 2;
    const double frequency =
        kind.demodulation_frequency > 0 ? kind.demodulation_frequency : kind.rate * periods / 2;
    return {.rate = 2 * frequency / periods, .pair_gap = 0.25 / frequency};
  }
  for (const char* uniform : {"NS200BW", "BS67BW", "custom", ""}) {
    if (kind.sample_mode == uniform) return {.rate = kind.rate};
  }
  throw InputError("Receive/sampleMode is '{}'; expected NS200BW, BS100BW, BS67BW, BS50BW or custom",
                   kind.sample_mode);
}

std::string verasonics_label(const Sequence& sequence) {
  return fmt::format("buffer {}, {} x {} samples{}{}", sequence.kind.buffer, sequence.shots.size(),
                     sequence.kind.samples,
                     sequence.kind.sample_mode.empty() ? "" : " " + sequence.kind.sample_mode,
                     sequence.kind.passive ? ", no transmit" : "");
}

Samples verasonics_buffer(const Request& request, std::size_t buffer) {
  if (request.samples) return *request.samples;
  const NodePtr all = request.root->find("RcvData");
  if (!all)
    throw MissingField(
        "RcvData is missing (a description can take these parameters, and the samples from elsewhere)");
  // A bare array stands for whichever buffer was saved.
  const std::string path = all->array() ? "" : std::to_string(buffer);
  return request.samples_or(all, path, {Role::frame, Role::channel, Role::sample});
}

// The buffer is a ring, and its oldest frame follows the last that was filled.
void unwind_verasonics_ring(const NodePtr& root, std::size_t buffer_number, Frames& frames) {
  const NodePtr buffers = root->find("Resource/RcvBuffer");
  const NodePtr buffer =
      buffers && buffer_number - 1 < buffers->item_count() ? buffers->item(buffer_number - 1) : nullptr;
  if (!buffer || !buffer->find("lastFrame")) return;
  if (buffer->find("numFrames") && buffer->whole("numFrames") != frames.count)
    return;  // Only some were saved.
  frames.read = [read = frames.read, oldest = buffer->whole("lastFrame"), count = frames.count,
                 bytes = frames.layout.frame_bytes()](std::size_t first, std::span<std::byte> destination) {
    first = (oldest + first) % count;
    const std::size_t before_wrap = std::min(destination.size(), (count - first) * bytes);
    read(first, destination.first(before_wrap));
    if (before_wrap < destination.size()) read(0, destination.subspan(before_wrap));
  };
}

Frames verasonics_frames(const NodePtr& root, Samples samples, const Sequence& sequence,
                         const Transducer& probe) {
  std::size_t first_row = sequence.shots.front().first_row;
  const std::size_t end_row = sequence.shots.back().first_row + sequence.kind.samples;
  if (samples.length(Role::event) == 1) {
    samples.narrow(Role::sample, first_row, end_row - first_row);
  } else {
    samples.expect(Role::sample, sequence.kind.samples, "Receive");
    samples.narrow(Role::event, 0, (end_row + sequence.kind.samples - 1) / sequence.kind.samples);
    first_row = 0;
  }
  Frames stored = array_frames(samples, TraceOrder::by_channel);
  if (stored.layout.complex)
    throw InputError("{} is complex; expected the real samples that the scanner stores", samples.name());
  if (!samples.in_order) unwind_verasonics_ring(root, sequence.kind.buffer, stored);

  check_frame_size({sequence.shots.size(), probe.size()}, sizeof(TraceStart));
  std::vector<std::vector<std::optional<std::size_t>>> columns;
  for (const Shot& shot : std::span(sequence.shots).first(sequence.period))
    columns.push_back(probe.columns(shot.listeners(), shot.aperture, stored.layout.channels));
  std::vector<TraceStart> starts;
  for (std::size_t shot = 0; shot < sequence.shots.size(); ++shot) {
    const std::size_t row = sequence.shots[shot].first_row - first_row;
    for (const auto& column : columns[shot % sequence.period]) {
      starts.push_back(column ? TraceStart(*column * stored.layout.channel_stride + row) : std::nullopt);
    }
  }
  return picked_frames(std::move(stored), static_cast<int>(sequence.period), static_cast<int>(probe.size()),
                       static_cast<int>(sequence.kind.samples), std::move(starts));
}

void note_verasonics_gaps(const NodePtr& root, const Sequence& sequence, Recording& recording) {
  if (!root->find("Event")) recording.note("Event is missing, so TX and Receive are paired in their order");
  const auto& emission = sequence.shots.front().emission;
  if (emission && (!emission->waveform || emission->waveform->peaks.empty())) {
    recording.note(
        "TW/peak is missing, so the pulse is taken to peak as it is fired; correct that with --time-offset");
  }
  if (sequence.period < sequence.shots.size()) {
    recording.note("each frame of the buffer repeats its transmits {} times, and gives that many frames",
                   sequence.shots.size() / sequence.period);
  }
}

}  // namespace

std::optional<Recording> read_verasonics(const Request& request) {
  const NodePtr& root = request.root;
  if (!root->find("Trans") || !(root->find("Receive") || root->find("RcvData"))) return std::nullopt;
  const std::vector<Sequence> sequences = verasonics::read_sequences(root);
  std::vector<std::string> labels(sequences.size());
  std::ranges::transform(sequences, labels.begin(), verasonics_label);
  const Choice choice(labels, request.settings);
  const Sequence& sequence = sequences[choice.index];
  if (sequence.unlike_frame) {
    throw InputError(
        "frame {} of buffer {} has other transmits or receivers than its first frame; expected the same in "
        "each",
        *sequence.unlike_frame, sequence.kind.buffer);
  }

  const Stated speed = Stated::in(root, "Resource/Parameters/speedOfSound");
  const Transducer probe(root->require("Trans"), sound_speed_of(speed, request.settings));
  const Samples samples = verasonics_buffer(request, sequence.kind.buffer);
  Recording recording(verasonics_frames(root, samples, sequence, probe), verasonics_sampling(sequence.kind),
                      speed, {probe.frequency()}, request.settings);
  verasonics::set_events(sequence, probe, request.settings, recording);
  if (probe.in_element_order(sequence.shots.front().aperture, samples.length(Role::channel))) {
    recording.note("{} has too few columns for the connector, so they are taken to be in the elements' order",
                   samples.name());
  }
  if (const auto period = verasonics::repetition_period(root, sequence))
    recording.acquisition.frame_rate = 1 / *period;
  note_verasonics_gaps(root, sequence, recording);
  choice.report(recording);
  return recording;
}

}  // namespace glbeam::io
