#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/gl/object.hpp"

namespace glbeam::gl {

/// Part of a buffer. It owns nothing.
struct BufferView {
  unsigned name = 0;
  std::size_t offset = 0;
  std::size_t size = 0;

  [[nodiscard]] BufferView part(std::size_t from, std::size_t bytes) const {
    return {name, offset + from, bytes};
  }

  /// As a storage block. The offset must be a multiple of `binding_alignment`, and the size within the
  /// device's limit.
  void bind(int binding) const;
  void write(std::span<const std::byte> bytes) const;
  /// Waits for the shaders that write it.
  void read(std::span<std::byte> bytes) const;
  void clear() const;
  void copy_to(const BufferView& destination) const;

  template <class Element>
  [[nodiscard]] std::vector<Element> read() const {
    std::vector<Element> elements(size / sizeof(Element));
    read(std::as_writable_bytes(std::span(elements)));
    return elements;
  }
};

/// The strictest alignment of a storage block's offset that OpenGL allows a driver to ask for.
inline constexpr std::size_t binding_alignment = 256;

class Buffer {
 public:
  enum class Memory { device, upload, download };

  Buffer() = default;
  /// Contents are undefined. The host's buffers stay mapped, for writing or reading. Throws if memory runs
  /// out.
  Buffer(std::string_view label, std::size_t bytes, Memory memory = Memory::device);

  template <class Element>
  Buffer(std::string_view label, const std::vector<Element>& elements)
      : Buffer(label, elements.size() * sizeof(Element)) {
    view().write(std::as_bytes(std::span(elements)));
  }

  [[nodiscard]] BufferView view() const { return {object_.name(), 0, size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<std::byte> mapped() const { return {mapped_, size_}; }

 private:
  Object object_;
  std::size_t size_ = 0;
  std::byte* mapped_ = nullptr;
};

}  // namespace glbeam::gl
