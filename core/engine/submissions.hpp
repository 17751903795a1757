#pragma once

#include <functional>
#include <utility>

#include "core/gl/fence.hpp"

namespace glbeam {

/// Called between submissions with the part that is done. Returning false cancels the work. It may use GL.
using Progress = std::function<bool(double done)>;

/// Ends a submission whenever enough work has gathered, so that no driver takes the GPU for hung. If someone
/// watches the progress, it also stays only one submission ahead, so that cancelling is prompt.
class Submissions {
 public:
  Submissions(double total_terms, double submission_terms, const Progress& progress)
      : total_terms_(total_terms), submission_terms_(submission_terms), progress_(progress) {}

  /// Announces work that is about to be issued. False if cancelled. GL's bindings may change in this call.
  bool admit(double terms) {
    bool go_on = true;
    if (gathered_terms_ > 0 && gathered_terms_ + terms > submission_terms_) {
      const gl::Fence earlier = std::exchange(latest_, gl::Fence::insert());
      gathered_terms_ = 0;
      if (progress_) {
        earlier.wait();
        go_on = progress_(issued_terms_ / total_terms_);
      }
    }
    gathered_terms_ += terms;
    issued_terms_ += terms;
    return go_on;
  }

 private:
  double total_terms_;
  double submission_terms_;
  const Progress& progress_;
  gl::Fence latest_;
  double gathered_terms_ = 0;
  double issued_terms_ = 0;
};

}  // namespace glbeam
