#include "core/model/raw_layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace glbeam {
namespace {

template <class Number>
Number load(std::span<const std::byte> frame, std::size_t index) {
  Number number;
  std::memcpy(&number, &frame[index * sizeof number], sizeof number);
  return number;
}

template <class Number>
void store(std::span<std::byte> frame, std::size_t index, Number number) {
  std::memcpy(&frame[index * sizeof number], &number, sizeof number);
}

double load_number(SampleKind kind, std::span<const std::byte> frame, std::size_t index) {
  if (kind == SampleKind::int16) return load<std::int16_t>(frame, index);
  if (kind == SampleKind::float16) return glm::unpackHalf1x16(load<std::uint16_t>(frame, index));
  return load<float>(frame, index);
}

void store_number(SampleKind kind, std::span<std::byte> frame, std::size_t index, double value) {
  if (kind == SampleKind::int16) {
    store(frame, index, static_cast<std::int16_t>(std::clamp(std::rint(value), -32768.0, 32767.0)));
  } else if (kind == SampleKind::float16) {
    store(frame, index, glm::packHalf1x16(static_cast<float>(value)));
  } else {
    store(frame, index, static_cast<float>(value));
  }
}

}  // namespace

RawLayout RawLayout::by_event(SampleKind kind, bool complex, int events, int channels, int samples) {
  const auto trace = static_cast<std::size_t>(samples);
  return {kind, complex, samples, channels, events, trace, trace * channels, trace * channels * events};
}

RawLayout RawLayout::by_channel(SampleKind kind, bool complex, int channels, int events, int samples) {
  const auto trace = static_cast<std::size_t>(samples);
  return {kind, complex, samples, channels, events, trace * events, trace, trace * channels * events};
}

Complex load_sample(const RawLayout& layout, std::span<const std::byte> frame, std::size_t index) {
  if (!layout.complex) return load_number(layout.kind, frame, index);
  return {load_number(layout.kind, frame, 2 * index), load_number(layout.kind, frame, 2 * index + 1)};
}

void store_sample(const RawLayout& layout, std::span<std::byte> frame, std::size_t index, Complex value) {
  store_number(layout.kind, frame, layout.complex ? 2 * index : index, value.real());
  if (layout.complex) store_number(layout.kind, frame, 2 * index + 1, value.imag());
}

}  // namespace glbeam
