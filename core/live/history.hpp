#pragma once

#include <deque>
#include <memory>

#include "core/graph/device_image.hpp"

namespace glbeam::live {

/// The latest images, on the GPU until a client asks for them.
class History {
 public:
  explicit History(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Unless `complex`, a client gets only its real part. The copy stays as it is while someone holds it.
  std::shared_ptr<const gl::Buffer> add(const DeviceImage& image, bool complex, std::size_t client);

  /// Both give the bytes written, and throw a Refusal if no image fits.
  [[nodiscard]] std::size_t copy_latest(std::size_t count, std::span<std::byte> out) const;
  [[nodiscard]] std::size_t copy_latest_from(std::size_t client, std::span<std::byte> out) const;

  /// Places count all images that were ever added.
  [[nodiscard]] std::size_t next_place() const { return dropped_ + entries_.size(); }
  [[nodiscard]] bool holds(std::size_t place) const { return place >= dropped_; }
  void copy(std::size_t place, std::span<std::byte> out) const {
    static_cast<void>(entries_.at(place - dropped_).copy_to(out));
  }

 private:
  struct Entry {
    std::shared_ptr<gl::Buffer> values;
    bool complex = true;
    std::size_t client = 0;

    [[nodiscard]] std::size_t client_bytes() const { return values->size() / (complex ? 1 : 2); }
    [[nodiscard]] std::size_t copy_to(std::span<std::byte> out) const;
  };

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::size_t dropped_ = 0;
  std::deque<Entry> entries_;
};

}  // namespace glbeam::live
