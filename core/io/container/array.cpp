#include "core/io/container/array.hpp"

#include <array>
#include <cstring>

#include "core/model/error.hpp"
#include "core/model/parallel.hpp"

namespace glbeam::io {
namespace {

struct NumberInfo {
  std::string_view name;
  std::size_t bytes;
};

constexpr std::array<NumberInfo, 11> number_infos{{{"int8", 1},
                                                   {"uint8", 1},
                                                   {"int16", 2},
                                                   {"uint16", 2},
                                                   {"int32", 4},
                                                   {"uint32", 4},
                                                   {"int64", 8},
                                                   {"uint64", 8},
                                                   {"float16", 2},
                                                   {"float32", 4},
                                                   {"float64", 8}}};

ArrayFormat complex_format(const ArrayFormat& real, const ArrayFormat& imaginary) {
  if (real.shape != imaginary.shape || real.complex || imaginary.complex) {
    throw InputError("the real part is {} and the imaginary part {}; expected one shape", real.text(),
                     imaginary.text());
  }
  return {real.shape, real.number == imaginary.number ? real.number : Number::float64, true,
          real.reversed_axes};
}

class ComplexArray : public Array {
 public:
  ComplexArray(ArrayPtr real, ArrayPtr imaginary)
      : Array(complex_format(real->format(), imaginary->format())),
        parts_{std::move(real), std::move(imaginary)} {}

  void read(const Box& box, Number as, std::span<std::byte> out) override {
    const std::size_t half = out.size() / 2;
    scratch_.resize(out.size());
    parts_[0]->read(box, as, std::span(scratch_).first(half));
    parts_[1]->read(box, as, std::span(scratch_).last(half));
    if (as == Number::int16) interleave<2>(out);
    if (as == Number::float32) interleave<4>(out);
    if (as == Number::float64) interleave<8>(out);
  }

  [[nodiscard]] std::size_t grain(std::size_t axis) const override { return parts_[0]->grain(axis); }
  [[nodiscard]] bool is_packed() const override { return parts_[0]->is_packed(); }

  std::string gap(const Box& box) override {
    const std::string cause = parts_[0]->gap(box);
    return cause.empty() ? parts_[1]->gap(box) : cause;
  }

  [[nodiscard]] std::vector<BytesPtr> unverified() const override {
    std::vector<BytesPtr> both = parts_[0]->unverified();
    for (BytesPtr& bytes : parts_[1]->unverified()) both.push_back(std::move(bytes));
    return both;
  }

 private:
  template <std::size_t size>
  void interleave(std::span<std::byte> out) const {
    const std::size_t half = out.size() / 2;
    parallel_runs(half / size, 2 * size,
                  [from = scratch_.data(), to = out.data(), half](std::size_t first, std::size_t count) {
                    for (std::size_t at = first * size; at < (first + count) * size; at += size) {
                      std::memcpy(to + 2 * at, from + at, size);
                      std::memcpy(to + 2 * at + size, from + half + at, size);
                    }
                  });
  }

  std::array<ArrayPtr, 2> parts_;
  std::vector<std::byte> scratch_;
};

}  // namespace

std::size_t bytes_of(Number number) { return number_infos.at(static_cast<std::size_t>(number)).bytes; }

std::string_view number_name(Number number) { return number_infos.at(static_cast<std::size_t>(number)).name; }

std::optional<Number> number_named(std::string_view name) {
  const auto* found = std::ranges::find(number_infos, name, &NumberInfo::name);
  if (found == number_infos.end()) return std::nullopt;
  return static_cast<Number>(found - number_infos.begin());
}

std::size_t count_of(const Shape& shape) {
  // Leaves room to multiply by the size of a complex double.
  constexpr std::size_t most = std::size_t{1} << 56;
  std::size_t count = 1;
  for (const std::size_t length : shape) {
    if (length != 0 && count > most / length) throw InputError("an array claims over 2^56 numbers");
    count *= length;
  }
  return count;
}

std::string ArrayFormat::text() const {
  std::string text;
  for (const std::size_t length : reordered(shape))
    text += fmt::format("{}{}", text.empty() ? "" : " x ", length);
  return fmt::format("{} {}{}", text.empty() ? "scalar" : text, complex ? "complex " : "",
                     number_name(number));
}

ArrayPtr complex_array(ArrayPtr real, ArrayPtr imaginary) {
  return std::make_shared<ComplexArray>(std::move(real), std::move(imaginary));
}

}  // namespace glbeam::io
