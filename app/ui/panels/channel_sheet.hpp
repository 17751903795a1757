#pragma once

#include <span>
#include <vector>

#include "app/ui/plot.hpp"
#include "core/gl/texture.hpp"
#include "core/viewer/channel_data.hpp"

namespace glbeam::ui {

/// One event's traces as a picture: a row for each channel, with time running rightwards.
class ChannelSheet {
 public:
  /// The slow part, which needs no GL.
  explicit ChannelSheet(EventTraces traces);

  [[nodiscard]] bool empty() const { return traces_.empty(); }
  [[nodiscard]] std::span<const Complex> trace(int channel) const { return traces_.at(channel); }

  /// Into a plot whose axes are time and channel; the traces last from `start` to `end` on the first.
  void draw(const Plot& plot, double start, double end);

 private:
  EventTraces traces_;
  glm::ivec2 size_{0};
  std::vector<ImU32> pixels_;
  gl::Texture texture_;
};

}  // namespace glbeam::ui
