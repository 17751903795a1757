#pragma once

#include "core/model/image.hpp"
#include "core/render/canvas.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// The axes and colour bar round a view.
class Annotation {
 public:
  /// The lettering suits a picture of about `picture_size`.
  Annotation(const ImageShape& shape, const DisplaySettings& settings, glm::ivec2 picture_size);
  /// For a plot with scales of its own.
  Annotation(const DisplaySettings& settings, glm::ivec2 picture_size, bool has_color_bar);

  /// What it adds to the view's width and height.
  [[nodiscard]] glm::ivec2 margins() const { return top_left_ + bottom_right_; }
  [[nodiscard]] Canvas around(const Canvas& view) const;
  [[nodiscard]] Canvas around(const Canvas& view, const Ruler& horizontal, const Ruler& vertical,
                              const std::optional<ColorBar>& bar) const;

 private:
  enum class Side { left, bottom, right };

  [[nodiscard]] int ems(double count) const;
  void draw_frame(Canvas& canvas, glm::ivec2 corner, glm::ivec2 size) const;
  /// Along one side of a rectangle.
  void draw_ruler(Canvas& canvas, const Ruler& ruler, glm::ivec2 corner, glm::ivec2 size, Side side) const;
  void draw_color_bar(Canvas& canvas, const ColorBar& bar, glm::ivec2 view_size, bool floating) const;
  /// Along the edge of the 3-D box that runs with `index` and lies outermost, to the left or below.
  void draw_box_ruler(Canvas& canvas, glm::ivec2 view_size, int index) const;

  ImageShape shape_;
  DisplaySettings settings_;
  double em_;
  int stroke_;
  glm::ivec2 top_left_{0};
  glm::ivec2 bottom_right_{0};
};

}  // namespace glbeam::render
