#include <cstdint>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "core/io/container/array.hpp"

namespace glbeam::io {
namespace {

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
void convert_to(Number number, std::span<const std::byte> from, std::byte* to) {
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

}  // namespace

void convert_numbers(Number number, std::span<const std::byte> from, Number as, std::byte* to) {
  if (as == number) {
    std::memcpy(to, from.data(), from.size());
  } else if (as == Number::int16) {
    convert_to<std::int16_t>(number, from, to);
  } else if (as == Number::float32) {
    convert_to<float>(number, from, to);
  } else {
    convert_to<double>(number, from, to);
  }
}

}  // namespace glbeam::io
