#pragma once

#include "core/graph/stage.hpp"
#include "core/stages/ulm/recipe.hpp"
#include "core/stages/ulm/spot.hpp"
#include "generated/ulm.hpp"

namespace glbeam {

/// Stacks frames on the GPU, and finds the bubbles of a whole stack at once.
class SpotFinder {
 public:
  struct Found {
    std::vector<Spot> spots;  ///< In the order of their voxels on the stack, whose frames count from 0.
    /// Along each index, how many of them are so narrow that their positions cling to the voxels.
    glm::ivec3 narrow{0};
    double threshold_db = 0;  ///< Of the last frame.
  };

  /// Allocates a stack of `capacity` frames.
  SpotFinder(Executor& executor, const SpotSearch& search, int capacity);

  /// How many frames are worth stacking within a part of that memory. Throws an InputError if not even one
  /// can be.
  static int capacity_for(const SpotSearch& search, const DeviceLimits& limits, std::size_t memory_bytes);
  static std::size_t bytes_for(const SpotSearch& search, int capacity);

  [[nodiscard]] int capacity() const { return capacity_; }
  [[nodiscard]] int stacked() const { return stacked_; }

  /// Stacks the batch's images from `first` on, and gives how many there was room for.
  int add(const Batch& batch, int first);
  /// Empties the stack, which must hold a frame. Waits for the GPU.
  Found find();
  void clear() { stacked_ = 0; }

 private:
  int detect();
  std::vector<SpotFit> localize(int count);

  Executor& executor_;
  SpotSearch search_;
  int capacity_;
  int stacked_ = 0;
  BufferSet buffers_;
};

}  // namespace glbeam
