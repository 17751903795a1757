#pragma once

#include <array>

#include "core/render/device.hpp"

namespace glbeam::render {

/// Sorts a list whose length only the GPU knows. Items are distinct pairs of words, ordered by the first word
/// and then the second. Each digit, most significant first, splits the long ranges; a bitonic sort finishes
/// the short.
class Sorter {
 public:
  /// Its indirect dispatches stay within 65,535 workgroups.
  static constexpr std::size_t greatest_capacity = std::size_t{1} << 22;

  /// The list starts undefined.
  Sorter(const Device& device, std::size_t capacity);

  [[nodiscard]] std::size_t capacity() const { return items_[0].size() / sizeof(glm::uvec2); }
  [[nodiscard]] gl::BufferView items() const { return items_[0].view(); }
  /// One word.
  [[nodiscard]] gl::BufferView count() const { return count_.view(); }

  /// Sorts, and then cuts the count to at most `keep`. It does not wait for the GPU.
  void sort(unsigned keep);

 private:
  template <class Shader>
  void bind_queue(int digit) const;
  /// With as many workgroups as the member at `queue_member` of the digit's SortQueue says.
  template <class Shader>
  void run_queued(const Shader& shader, int digit, std::size_t queue_member) const;
  void sort_runs_of(int digit) const;
  void pass_over_tiles(int digit, bool scatter) const;
  void split_segments(int digit) const;

  Device device_;
  // Each digit reads the one of a pair that its parity gives, and writes the other.
  std::array<gl::Buffer, 2> items_;
  std::array<gl::Buffer, 2> segments_;
  std::array<gl::Buffer, 2> tiles_;
  gl::Buffer count_;
  gl::Buffer queues_;
  gl::Buffer runs_;
  gl::Buffer histograms_;
};

}  // namespace glbeam::render
