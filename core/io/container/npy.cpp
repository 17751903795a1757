// NumPy's .npy: a signature, a Python dictionary with the type, order and shape, and then the numbers.
#include <charconv>

#include "core/io/container/container.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t npy_longest_header = 65535;

// The header from the value of `key` on.
std::string_view npy_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start =
      colon == std::string_view::npos ? colon : header.find_first_not_of(' ', colon + 1);
  if (start == std::string_view::npos) throw InputError("the .npy header has no '{}'", key);
  return header.substr(start);
}

Shape npy_shape(std::string_view value) {
  const std::size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos)
    throw InputError("the .npy shape is no tuple");
  Shape shape;
  // Python 2 put an L after each length.
  for (std::size_t at = 1; (at = value.find_first_not_of(", L", at)) < end;) {
    const auto [next, error] = std::from_chars(&value[at], &value[end], shape.emplace_back());
    if (error != std::errc() || shape.size() > limits::rank) {
      throw InputError("the .npy shape is damaged; expected up to {} whole numbers", limits::rank);
    }
    at = next - value.data();
  }
  return shape;
}

// `value` starts with a type such as '<i2'.
Number npy_number(std::string_view value) {
  int size = 0;
  if (value.size() > 4) std::from_chars(&value[3], value.data() + value.size(), size);
  std::optional<Number> number;
  if (size > 0 && size <= 16) {
    if (value[2] == 'i') number = number_named(fmt::format("int{}", 8 * size));
    if (value[2] == 'u') number = number_named(fmt::format("uint{}", 8 * size));
    if (value[2] == 'f') number = number_named(fmt::format("float{}", 8 * size));
    if (value[2] == 'c') number = number_named(fmt::format("float{}", 4 * size));
  }
  if (!number) {
    throw NoNumbers(
        "the .npy file holds objects, records, text or booleans; expected a plain array of numbers");
  }
  return *number;
}

}  // namespace

NodePtr open_npy(const BytesPtr& bytes) {
  if (bytes->peek(0, 6) != "\x93NUMPY") return nullptr;
  bytes->require(0, 12);
  const std::string lead = bytes->peek(0, 12);
  const int version = static_cast<unsigned char>(lead[6]);
  if (version < 1 || version > 3) throw InputError("the .npy version is {}; expected 1, 2 or 3", version);
  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at-- > 8;) length = length << 8U | static_cast<unsigned char>(lead[at]);
  if (length > npy_longest_header) {
    throw InputError("the .npy header has {} bytes; expected at most {}", length, npy_longest_header);
  }
  bytes->require(start, length);
  const std::string header = bytes->peek(start, length);

  const std::string_view type = npy_value(header, "descr");
  const Number number = npy_number(type);
  ArrayFormat format{npy_shape(npy_value(header, "shape")), number, type[2] == 'c'};
  if (count_of(format.shape) == 0) throw NoNumbers("the array is {}; expected some numbers", format.text());
  if (npy_value(header, "fortran_order").starts_with("True")) {
    format.reversed_axes = format.shape.size();
    format.shape = format.reordered(format.shape);
  }
  return array_node("", flat_array(std::move(format), {bytes, start + length, number, type[1] == '>'}));
}

}  // namespace glbeam::io
