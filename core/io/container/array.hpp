#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/container/bytes.hpp"

namespace glbeam::io {

enum class Number { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };

std::size_t bytes_of(Number number);
std::string_view number_name(Number number);
std::optional<Number> number_named(std::string_view name);
/// `as` is int16, float32 or float64.
void convert_numbers(Number number, std::span<const std::byte> from, Number as, std::byte* to);

using Shape = std::vector<std::size_t>;

/// The product of the lengths. Throws an InputError if no file could hold so many.
std::size_t count_of(const Shape& shape);

/// A block of an array: where it starts, and its length, along each axis.
struct Box {
  Shape first;
  Shape count;

  /// Steps `index` through the block along its first so many axes. False when it is back at the start.
  bool advance(Shape& index, std::size_t axes) const {
    while (axes-- > 0) {
      if (++index[axes] < first[axes] + count[axes]) return true;
      index[axes] = first[axes];
    }
    return false;
  }
};

struct ArrayFormat {
  Shape shape;  ///< As stored: the last axis runs fastest.
  Number number = Number::float32;
  bool complex = false;
  /// How many of the last axes the array's owner sees in reverse order: all of them in MATLAB.
  std::size_t reversed_axes = 0;

  /// Turns one value for each axis from the stored order to the owner's, or back.
  template <class Value>
  [[nodiscard]] std::vector<Value> reordered(std::vector<Value> values) const {
    std::reverse(values.end() - static_cast<std::ptrdiff_t>(std::min(reversed_axes, values.size())),
                 values.end());
    return values;
  }

  /// Such as "334 x 128 x 32 float64", in the owner's order.
  [[nodiscard]] std::string text() const;

  bool operator==(const ArrayFormat&) const = default;
};

/// Numbers in a file, read a block at a time.
class Array {
 public:
  explicit Array(ArrayFormat format) : format_(std::move(format)) {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  virtual ~Array() = default;

  [[nodiscard]] const ArrayFormat& format() const { return format_; }
  [[nodiscard]] const Shape& shape() const { return format_.shape; }

  /// Fills `out` with the box, dense and in stored order, real parts first. `as` is float32, float64, or
  /// int16 if that holds every value. `out` is only written.
  virtual void read(const Box& box, Number as, std::span<std::byte> out) = 0;

  /// Throws an InputError if no part of it can be read within the limits, before memory is set aside for
  /// that.
  virtual void require_readable() const {}

  /// How many successive steps along `axis` lie intermixed in the file, and are best read together.
  [[nodiscard]] virtual std::size_t grain(std::size_t axis) const = 0;
  /// As `Source::is_packed`.
  [[nodiscard]] virtual bool is_packed() const = 0;

  /// Why some numbers of the box are not in the file, in words that follow "they", such as "were never
  /// written". Empty if all are.
  virtual std::string gap(const Box& /*box*/) { return {}; }

  /// The bytes that hold the numbers, as far as they have a checksum that has not been reached.
  [[nodiscard]] virtual std::vector<BytesPtr> unverified() const { return {}; }

 protected:
  /// Whether every axis before `axis` has length 1.
  [[nodiscard]] bool slowest_axis(std::size_t axis) const {
    return count_of({shape().begin(), shape().begin() + static_cast<std::ptrdiff_t>(axis)}) == 1;
  }

 private:
  ArrayFormat format_;
};

using ArrayPtr = std::shared_ptr<Array>;

/// Where and how the numbers of a flat array lie.
struct FlatStorage {
  BytesPtr bytes;
  std::uint64_t offset = 0;
  Number number = Number::float32;  ///< May be narrower than the format's, as MATLAB stores whole doubles.
  bool big_endian = false;
};

/// Numbers back to back. Throws an InputError if the bytes are too few.
ArrayPtr flat_array(ArrayFormat format, FlatStorage storage);

/// Two real arrays of one shape, as one complex array.
ArrayPtr complex_array(ArrayPtr real, ArrayPtr imaginary);

}  // namespace glbeam::io
