#include <cstdint>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "core/io/container/array.hpp"

namespace glbeam::io {
namespace {

// Short runs of numbers are cut from windows of this size, and long ones converted in pieces of it.
constexpr std::size_t flat_window_bytes = std::size_t{1} << 18;
constexpr std::size_t flat_short_run_bytes = 4096;

struct StoredHalf {
  std::uint16_t bits;
  explicit operator float() const { return glm::unpackHalf1x16(bits); }
};

template <class From, class To, class Through = From>
void cast_numbers(std::span<const std::byte> from, std::byte* to) {
  for (std::size_t index = 0; index < from.size() / sizeof(From); ++index) {
    From stored;
    std::memcpy(&stored, &from[index * sizeof stored], sizeof stored);
    const auto value = static_cast<To>(static_cast<Through>(stored));  // NOLINT(bugprone-signed-char-misuse)
    std::memcpy(to + index * sizeof value, &value, sizeof value);
  }
}

template <class To>
void convert_numbers(Number number, std::span<const std::byte> from, std::byte* to) {
  switch (number) {
    case Number::int8:
      return cast_numbers<std::int8_t, To>(from, to);
    case Number::uint8:
      return cast_numbers<std::uint8_t, To>(from, to);
    case Number::int16:
      return cast_numbers<std::int16_t, To>(from, to);
    case Number::uint16:
      return cast_numbers<std::uint16_t, To>(from, to);
    case Number::int32:
      return cast_numbers<std::int32_t, To>(from, to);
    case Number::uint32:
      return cast_numbers<std::uint32_t, To>(from, to);
    case Number::int64:
      return cast_numbers<std::int64_t, To>(from, to);
    case Number::uint64:
      return cast_numbers<std::uint64_t, To>(from, to);
    case Number::float16:
      return cast_numbers<StoredHalf, To, float>(from, to);
    case Number::float32:
      return cast_numbers<float, To>(from, to);
    case Number::float64:
      return cast_numbers<double, To>(from, to);
  }
}

class FlatArray : public Array {
 public:
  FlatArray(ArrayFormat format, FlatStorage storage)
      : Array(std::move(format)),
        storage_(std::move(storage)),
        stored_size_(bytes_of(storage_.number)),
        parts_(this->format().complex ? 2 : 1),
        total_bytes_(count_of(shape()) * parts_ * stored_size_) {
    storage_.bytes->require(storage_.offset, total_bytes_);
  }

  void read(const Box& box, Number as, std::span<std::byte> out) override {
    // A run takes in the axes that the box covers whole, and one more.
    std::size_t outer_axes = shape().size();
    std::size_t run = parts_;
    while (outer_axes > 0) {
      run *= box.count[--outer_axes];
      if (box.count[outer_axes] != shape()[outer_axes]) break;
    }
    window_.clear();
    Shape index = box.first;
    for (; !out.empty(); out = out.subspan(run * bytes_of(as))) {
      std::size_t start = 0;
      for (std::size_t axis = 0; axis < index.size(); ++axis) start = start * shape()[axis] + index[axis];
      read_run(start * parts_ * stored_size_, run, as, out.data());
      for (std::size_t axis = outer_axes; axis-- > 0;) {
        if (++index[axis] < box.first[axis] + box.count[axis]) break;
        index[axis] = box.first[axis];
      }
    }
  }

  [[nodiscard]] std::size_t grain(std::size_t axis) const override {
    return slowest_axis(axis) ? 1 : shape()[axis];
  }

  [[nodiscard]] std::vector<BytesPtr> unverified() const override {
    if (storage_.bytes->verified()) return {};
    return {storage_.bytes};
  }

 private:
  void read_run(std::size_t start, std::size_t numbers, Number as, std::byte* out) {
    const std::size_t end = start + numbers * stored_size_;
    const bool is_short = end - start < flat_short_run_bytes;
    if (as == storage_.number && !storage_.big_endian && !is_short) {
      return storage_.bytes->read(storage_.offset + start, {out, end - start});
    }
    while (start < end) {
      if (start >= window_start_ + window_.size() || window_.empty())
        fill_window(start, is_short ? total_bytes_ : end);
      const auto piece = std::span(window_).subspan(start - window_start_,
                                                    std::min(end, window_start_ + window_.size()) - start);
      if (as == Number::int16) convert_numbers<std::int16_t>(storage_.number, piece, out);
      if (as == Number::float32) convert_numbers<float>(storage_.number, piece, out);
      if (as == Number::float64) convert_numbers<double>(storage_.number, piece, out);
      start += piece.size();
      out += piece.size() / stored_size_ * bytes_of(as);
    }
  }

  void fill_window(std::size_t start, std::size_t end) {
    window_start_ = start;
    window_.resize(std::min(flat_window_bytes, end - start));
    storage_.bytes->read(storage_.offset + start, window_);
    if (!storage_.big_endian) return;
    for (std::size_t at = 0; at < window_.size(); at += stored_size_) {
      std::ranges::reverse(std::span(window_).subspan(at, stored_size_));
    }
  }

  FlatStorage storage_;
  std::size_t stored_size_;
  std::size_t parts_;
  std::size_t total_bytes_;
  std::vector<std::byte> window_;
  std::size_t window_start_ = 0;
};

}  // namespace

ArrayPtr flat_array(ArrayFormat format, FlatStorage storage) {
  return std::make_shared<FlatArray>(std::move(format), std::move(storage));
}

}  // namespace glbeam::io
