#include "core/io/read/frames.hpp"

#include <array>
#include <cstring>

#include "core/io/container/limits.hpp"
#include "core/io/container/unverified.hpp"
#include "core/model/arithmetic.hpp"
#include "core/model/error.hpp"
#include "core/model/parallel.hpp"

namespace glbeam::io {
namespace {

class FrameReader {
 public:
  FrameReader(Samples samples, TraceOrder order) : samples_(std::move(samples)) {
    const ArrayFormat& format = samples_.array()->format();
    if (samples_.length(Role::iq) > (format.complex ? 1 : 2)) {
      throw InputError("{} is {}; expected its axis of I and Q to have length 2, and real numbers",
                       samples_.name(), format.text());
    }
    const bool small =
        format.number == Number::int8 || format.number == Number::uint8 || format.number == Number::int16;
    number_ = small ? Number::int16 : Number::float32;
    parts_ = format.complex ? 2 : samples_.length(Role::iq);
    check_frame_size(
        {samples_.length(Role::event), samples_.length(Role::channel), samples_.length(Role::sample)},
        parts_ * bytes_of(number_));

    const auto length = [&](Role role) { return static_cast<int>(samples_.length(role)); };
    const SampleKind kind = small ? SampleKind::int16 : SampleKind::float32;
    by_channel_ = order == TraceOrder::by_channel ||
                  (samples_.axis(Role::channel) && samples_.axis(Role::channel) < samples_.axis(Role::event));
    layout_ = by_channel_ ? RawLayout::by_channel(kind, parts_ == 2, length(Role::channel),
                                                  length(Role::event), length(Role::sample))
                          : RawLayout::by_event(kind, parts_ == 2, length(Role::event), length(Role::channel),
                                                length(Role::sample));

    most_frames_ = std::max<std::size_t>(limits::batch_bytes / layout_.frame_bytes(), 1);
    if (const auto axis = samples_.axis(Role::frame))
      grain_ = std::clamp<std::size_t>(samples_.array()->grain(*axis), 1, most_frames_);
  }

  [[nodiscard]] const RawLayout& layout() const { return layout_; }

  void read(std::size_t first, std::span<std::byte> destination) {
    const std::size_t bytes = layout_.frame_bytes();
    const std::size_t end = first + destination.size() / bytes;
    if (const Samples wanted = frames(first, end); grain_ == 1 && in_layout_order(wanted))
      return wanted.array()->read(wanted.box(), number_, destination);
    for (std::byte* to = destination.data(); first < end;) {
      if (first < held_first_ || first >= held_end_) hold(first, end);
      const Samples batch = frames(held_first_, held_end_);
      const std::size_t count = std::min(end, held_end_) - first;
      const std::byte* from = &batch_[(first - held_first_) * stride(batch, Role::frame) * bytes_of(number_)];
      if (in_layout_order(batch)) {
        parallel_copy({from, count * bytes}, {to, count * bytes});
      } else if (number_ == Number::int16) {
        rearrange<2>(batch, count, from, to);
      } else {
        rearrange<4>(batch, count, from, to);
      }
      first += count;
      to += count * bytes;
    }
    if (grain_ == 1) held_end_ = 0;  // No later read needs them, and a borrowed array may be filled anew.
  }

 private:
  [[nodiscard]] Samples frames(std::size_t first, std::size_t end) const {
    Samples some = samples_;
    some.narrow(Role::frame, first, end - first);
    return some;
  }

  // As many of those frames as there is room for, with all that lie among them.
  void hold(std::size_t first, std::size_t end) {
    held_end_ = 0;
    held_first_ = first / grain_ * grain_;
    end = std::min(
        {round_up(end, grain_), held_first_ + most_frames_ / grain_ * grain_, samples_.length(Role::frame)});
    batch_.resize((end - held_first_) * layout_.frame_bytes());
    samples_.array()->read(frames(held_first_, end).box(), number_, batch_);
    held_end_ = end;
  }

  // In numbers, within the dense copy of the box.
  static std::size_t stride(const Samples& batch, Role role) {
    const auto axis = batch.axis(role);
    const bool complex = batch.array()->format().complex;
    if (!axis || (role == Role::iq && complex)) return 1;
    const Shape& count = batch.box().count;
    return count_of({count.begin() + static_cast<std::ptrdiff_t>(*axis) + 1, count.end()}) *
           (complex ? 2 : 1);
  }

  [[nodiscard]] bool in_layout_order(const Samples& batch) const {
    const auto has = [&](Role role, std::size_t wanted) {
      return batch.length(role) == 1 || stride(batch, role) == wanted;
    };
    return has(Role::iq, 1) && has(Role::sample, parts_) &&
           has(Role::channel, layout_.channel_stride * parts_) &&
           has(Role::event, layout_.event_stride * parts_) &&
           has(Role::frame, layout_.frame_samples * parts_);
  }

  // Writes in order, since the destination may be mapped GPU memory.
  template <std::size_t size>
  void rearrange(const Samples& batch, std::size_t count, const std::byte* from, std::byte* to) const {
    const Role outer = by_channel_ ? Role::channel : Role::event;
    const Role inner = by_channel_ ? Role::event : Role::channel;
    const std::size_t frame_step = stride(batch, Role::frame) * size;
    const std::size_t outer_step = stride(batch, outer) * size;
    const std::size_t inner_step = stride(batch, inner) * size;
    const std::size_t sample_step = stride(batch, Role::sample) * size;
    const std::size_t part_step = stride(batch, Role::iq) * size;
    const std::size_t inner_count = batch.length(inner);
    const std::size_t traces = batch.length(outer) * inner_count;
    const std::size_t samples = batch.length(Role::sample);
    const bool complex = parts_ == 2;
    const std::size_t trace_bytes = samples * parts_ * size;
    parallel_runs(count * traces, trace_bytes, [=](std::size_t first, std::size_t run) {
      std::byte* next = to + first * trace_bytes;
      for (std::size_t trace = first; trace < first + run; ++trace) {
        const std::byte* start = from + trace / traces * frame_step +
                                 trace % traces / inner_count * outer_step + trace % inner_count * inner_step;
        for (std::size_t sample = 0; sample < samples; ++sample, next += complex ? 2 * size : size) {
          std::memcpy(next, start + sample * sample_step, size);
          if (complex) std::memcpy(next + size, start + sample * sample_step + part_step, size);
        }
      }
    });
  }

  Samples samples_;
  Number number_ = Number::float32;
  std::size_t parts_ = 1;
  bool by_channel_ = false;
  RawLayout layout_;
  std::size_t most_frames_ = 1;  ///< In `batch_`.
  std::size_t grain_ = 1;
  std::size_t held_first_ = 0;
  std::size_t held_end_ = 0;
  std::vector<std::byte> batch_;
};

struct TracePicker {
  void operator()(std::size_t first, std::span<std::byte> destination) {
    const std::size_t repeats = starts.size() / traces;
    const std::size_t stored_bytes = stored.layout.frame_bytes();
    for (const std::size_t end = first + destination.size() / trace_bytes / traces; first < end;) {
      if (first / repeats < held_first || first / repeats >= held_end)
        hold(first / repeats, divide_up(end, repeats));
      const std::size_t count = std::min(end, held_end * repeats) - first;
      parallel_runs(count * traces, trace_bytes, [&](std::size_t first_trace, std::size_t run) {
        for (std::size_t trace = first_trace; trace < first_trace + run; ++trace) {
          const std::size_t place = (first - held_first * repeats) * traces + trace;
          std::byte* to = &destination[trace * trace_bytes];
          if (const TraceStart& start = starts[place % starts.size()]) {
            std::memcpy(to,
                        &buffer[place / starts.size() * stored_bytes + *start * stored.layout.sample_bytes()],
                        trace_bytes);
          } else {
            std::memset(to, 0, trace_bytes);
          }
        }
      });
      first += count;
      destination = destination.subspan(count * traces * trace_bytes);
    }
    if (first % repeats == 0) held_end = 0;  // As in FrameReader.
  }

  void hold(std::size_t first, std::size_t end) {
    const std::size_t count =
        std::clamp<std::size_t>(limits::batch_bytes / 4 / stored.layout.frame_bytes(), 1, end - first);
    held_end = 0;
    buffer.resize(count * stored.layout.frame_bytes());
    stored.read(first, buffer);
    held_first = first;
    held_end = first + count;
  }

  Frames stored;
  std::size_t traces = 0;  ///< Of a picked frame.
  std::size_t trace_bytes = 0;
  std::vector<TraceStart> starts;
  std::size_t held_first = 0;
  std::size_t held_end = 0;
  std::vector<std::byte> buffer;
};

}  // namespace

std::string_view role_name(Role role) {
  constexpr std::array names{"acquisition", "frame", "event", "channel", "sample", "iq"};
  return names.at(static_cast<std::size_t>(role));
}

Samples::Samples(ArrayPtr array, std::string name, std::vector<Role> roles)
    : array_(std::move(array)),
      name_(std::move(name)),
      roles_(std::move(roles)),
      box_{Shape(array_->shape().size()), array_->shape()} {
  array_->require_readable();
  if (roles_.size() < box_.count.size()) {
    throw InputError("{} is {}; expected at most {} axes", name_, array_->format().text(), roles_.size());
  }
  roles_.erase(roles_.begin(), roles_.end() - static_cast<std::ptrdiff_t>(box_.count.size()));
}

std::optional<std::size_t> Samples::axis(Role role) const {
  const auto found = std::ranges::find(roles_, role);
  if (found == roles_.end()) return std::nullopt;
  return found - roles_.begin();
}

std::size_t Samples::length(Role role) const {
  const auto found = axis(role);
  return found ? box_.count[*found] : 1;
}

void Samples::expect(Role role, std::size_t expected, std::string_view because) const {
  if (length(role) == expected) return;
  throw InputError("{} is {}, which has {} {}(s); expected {}, as in {}", name_, array_->format().text(),
                   length(role), role_name(role), expected, because);
}

void Samples::narrow(Role role, std::size_t first, std::size_t count) {
  if (first > length(role) || count > length(role) - first) {
    throw InputError("{} is {}, which has {} {}(s); expected at least {}", name_, array_->format().text(),
                     length(role), role_name(role), first + count);
  }
  if (const auto found = axis(role)) {
    box_.first[*found] += first;
    box_.count[*found] = count;
  }
}

void check_frame_size(const Shape& lengths, std::size_t sample_bytes) {
  const std::size_t bytes = count_of(lengths) * sample_bytes;
  if (bytes > limits::frame_bytes) {
    throw InputError("a frame would take {} MB; the limit is {} MB", bytes / 1000000,
                     limits::frame_bytes / 1000000);
  }
}

Frames array_frames(const Samples& samples, TraceOrder order) {
  const auto reader = std::make_shared<FrameReader>(samples, order);
  Frames frames{reader->layout(), samples.length(Role::frame)};
  frames.read = [reader](std::size_t first, std::span<std::byte> destination) {
    reader->read(first, destination);
  };
  frames.is_one_stream = !samples.array()->unverified().empty();
  frames.is_packed = samples.array()->is_packed();
  frames.verify = [array = samples.array()](std::chrono::milliseconds patience) {
    Unverified<Bytes> unverified;
    for (const BytesPtr& bytes : array->unverified()) unverified.add(bytes);
    return unverified.verify(patience);
  };
  frames.gaps = find_gaps(samples);
  frames.warnings = frames.gaps.warnings();
  return frames;
}

Frames picked_frames(Frames stored, int events, int channels, int samples, std::vector<TraceStart> starts) {
  const RawLayout layout =
      RawLayout::by_event(stored.layout.kind, stored.layout.complex, events, channels, samples);
  check_frame_size({layout.frame_samples}, layout.sample_bytes());
  const std::size_t repeats = starts.size() / events / channels;
  Frames picked{layout,
                stored.count * repeats,
                {},
                stored.verify,
                stored.warnings,
                stored.gaps,
                stored.is_one_stream,
                stored.is_packed};
  for (const std::string& outdated : stored.gaps.warnings()) std::erase(picked.warnings, outdated);
  for (FrameGaps::Run& run : picked.gaps.runs) {
    run.first *= repeats;
    run.end *= repeats;
  }
  for (std::string& warning : picked.gaps.warnings()) picked.warnings.push_back(std::move(warning));
  picked.read = TracePicker{std::move(stored), starts.size() / repeats, samples * layout.sample_bytes(),
                            std::move(starts)};
  return picked;
}

}  // namespace glbeam::io
