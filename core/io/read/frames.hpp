// From an array of any axis order and number type to frames that the beamformer takes.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "core/io/container/array.hpp"
#include "core/io/read/gaps.hpp"
#include "core/model/raw_layout.hpp"

namespace glbeam::io {

/// What an axis counts. `iq` has length 2: the real part, then the imaginary.
enum class Role { acquisition, frame, event, channel, sample, iq };

/// An array of channel data, and what its axes count.
class Samples {
 public:
  /// `roles` is in stored order. Slowest axes that the array lacks have length 1, as MATLAB leaves them out.
  Samples(ArrayPtr array, std::string name, std::vector<Role> roles);

  [[nodiscard]] const ArrayPtr& array() const { return array_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::optional<std::size_t> axis(Role role) const;
  /// 1 where there is no such axis.
  [[nodiscard]] std::size_t length(Role role) const;
  /// Throws an InputError unless the length is `expected`, which `because` gives the reason for.
  void expect(Role role, std::size_t expected, std::string_view because) const;

  /// Keeps only `count` steps along an axis, from `first`.
  void narrow(Role role, std::size_t first, std::size_t count);
  [[nodiscard]] const Box& box() const { return box_; }

  bool in_order = false;  ///< Its frames are known not to lie as in a scanner's ring.

 private:
  ArrayPtr array_;
  std::string name_;
  std::vector<Role> roles_;
  Box box_;
};

std::string_view role_name(Role role);

struct Frames {
  RawLayout layout;
  std::size_t count = 0;
  /// As `Source::read`.
  std::function<void(std::size_t first, std::span<std::byte> destination)> read;
  /// As `Source::verify`; may be empty.
  std::function<bool(std::chrono::milliseconds patience)> verify;
  std::vector<std::string> warnings;  ///< Such as frames that were never written.
  FrameGaps gaps;  ///< What those warnings were made from, for whatever numbers the frames anew.
  bool is_one_stream = false;
  bool is_packed = false;
};

enum class TraceOrder { as_stored, by_channel };

/// Samples of 8 and signed 16 bits become int16, and all others float32.
Frames array_frames(const Samples& samples, TraceOrder order = TraceOrder::as_stored);

/// Where a trace starts in a stored frame, in samples; nothing for a trace that was not recorded.
using TraceStart = std::optional<std::size_t>;

/// Frames of `events` x `channels` traces, picked from `stored`; absent traces are silent. `starts` is
/// indexed (repeat, event, channel), and each stored frame gives as many frames as it has repeats.
Frames picked_frames(Frames stored, int events, int channels, int samples, std::vector<TraceStart> starts);

/// Throws an InputError if a frame of that many traces is past the limit.
void check_frame_size(const Shape& lengths, std::size_t sample_bytes);

}  // namespace glbeam::io
