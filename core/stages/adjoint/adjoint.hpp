#pragma once

#include <complex>

#include "core/graph/executor.hpp"
#include "core/model/recipe.hpp"
#include "core/settings/settings.hpp"

namespace glbeam {

/// Throws an InputError that names what makes these settings other than a linear map of one frame.
void check_linear(const Settings& settings, const Recipe& recipe);

/// The conjugate transpose of the front end and the direct sum. Its buffers stay from call to call, and share
/// their names with the sum's, so it needs an executor of its own.
class Adjoint {
 public:
  explicit Adjoint(Executor& executor) : executor_(executor), image_buffers_(executor), buffers_(executor) {}

  /// Fills `frame` as [event][channel][firing][sample], with two floats for a complex sample. For real
  /// samples it is the real part. False if cancelled.
  bool run(const Recipe& recipe, std::span<const std::complex<float>> image, std::span<float> frame,
           const Progress& progress = {});

 private:
  void upload(const Recipe& recipe, std::span<const std::complex<float>> image);

  Executor& executor_;
  BufferSet image_buffers_;
  BufferSet buffers_;
};

}  // namespace glbeam
