#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/viewer/live_frames.hpp"

namespace glbeam {

/// A map of tracks that grows with a scanner's frames, long after the ring has dropped the first. It has a
/// pipeline of its own, since any other use of that would empty it.
class LiveMap {
 public:
  /// It begins with the oldest of `frames`.
  LiveMap(gl::Programs& programs, const DeviceLimits& limits, const LiveFrames& frames);

  /// Whether they follow on from those that it has.
  [[nodiscard]] bool continues_with(const LiveFrames& frames) const;
  /// Takes them, and tells whether `compute` would give another map than it last did. Throws an InputError if
  /// the settings do not suit them.
  bool take(const LiveFrames& frames, const Settings& users);
  /// Nothing if cancelled.
  std::optional<PipelineImage> compute(const Progress& progress);
  /// Empties it, and goes on with the frames that are yet to come.
  void restart();

  [[nodiscard]] Pipeline& pipeline() { return pipeline_; }

 private:
  class Frames;

  Pipeline pipeline_;
  std::shared_ptr<Frames> frames_;
  std::size_t run_;
  std::optional<Settings> configured_;
  Span readable_;                     ///< Ensembles.
  std::optional<std::size_t> shown_;  ///< The end of those in the last map.
};

}  // namespace glbeam
