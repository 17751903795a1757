#pragma once

#include <algorithm>
#include <functional>

namespace glbeam {

/// Called between submissions with the part that is done. Returning false cancels the work. It may use GL.
using Progress = std::function<bool(double done)>;

/// The `index`th of `count` equal parts of some work's progress.
inline Progress part_of(const Progress& progress, double index, double count) {
  if (!progress) return {};
  return [progress, index, count](double done) { return progress(std::min((index + done) / count, 1.0)); };
}

/// For work that can be cancelled, but does not move the progress on from `done`.
inline Progress held_at(const Progress& progress, double done) {
  if (!progress) return {};
  return [progress, done](double /*part*/) { return progress(done); };
}

}  // namespace glbeam
