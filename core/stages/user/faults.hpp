#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// What a user's stage did wrong on the GPU, since it was last told to forget.
class StageFaults {
 public:
  StageFaults(Executor& executor, std::string name)
      : executor_(executor), buffers_(executor), marks_{std::move(name)} {}

  /// For the shader: one for each StageFault.
  const BufferRange& marks();
  void forget() { is_cleared_ = false; }
  /// Waits for the GPU.
  void report(const UserStage& stage, Report& report) const;

 private:
  Executor& executor_;
  BufferSet buffers_;
  BufferRange marks_;
  bool is_cleared_ = false;
};

}  // namespace glbeam
