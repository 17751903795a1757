#pragma once

#include <optional>
#include <vector>

#include "core/render/envelope.hpp"
#include "core/render/measurements.hpp"
#include "core/render/sorter.hpp"

namespace glbeam::render {

/// Builds the target table on the GPU, and reads only the finished rows back.
class TargetFinder {
 public:
  explicit TargetFinder(const Device& device) : device_(device) {}

  /// The maxima with the `count` brightest voxels, in order of their fitted levels and then of memory.
  std::vector<Target> find(const Envelope& envelope, int count);

 private:
  Device device_;
  std::optional<Sorter> sorter_;
};

}  // namespace glbeam::render
