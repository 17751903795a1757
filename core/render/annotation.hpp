#pragma once

#include "core/model/image.hpp"
#include "core/render/figure.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// The title, axes and colour bar round a view. Without the settings' `axes` it is only the title.
class Annotation {
 public:
  /// The lettering suits a picture of about `picture_size`.
  Annotation(const ImageShape& shape, const DisplaySettings& settings, glm::ivec2 picture_size);
  /// For a plot with scales of its own.
  Annotation(const DisplaySettings& settings, glm::ivec2 picture_size, bool has_color_bar);

  /// What it adds to the view's width and height.
  [[nodiscard]] glm::ivec2 margins() const { return top_left_ + bottom_right_; }
  /// The height of a line of its lettering.
  [[nodiscard]] double lettering() const { return em_; }
  [[nodiscard]] Figure around(Figure view) const;
  [[nodiscard]] Figure around(Figure view, const Ruler& horizontal, const Ruler& vertical,
                              const std::optional<ColorBar>& bar) const;

 private:
  enum class Side { left, bottom, right };

  [[nodiscard]] int ems(double count) const;
  /// Sets the margins, which are given in lines, with room for the title on top.
  void lay_out(glm::dvec2 top_left, glm::dvec2 bottom_right, int view_width);
  /// The background, the title and the view.
  [[nodiscard]] Figure page_with(Figure view, bool framed) const;
  void draw_frame(Figure& figure, glm::ivec2 corner, glm::ivec2 size) const;
  /// Along one side of a rectangle.
  void draw_ruler(Figure& figure, const Ruler& ruler, glm::ivec2 corner, glm::ivec2 size, Side side) const;
  void draw_color_bar(Figure& figure, const ColorBar& bar, glm::ivec2 view_size, bool floating) const;
  /// Along the edge of the 3-D box that runs with `index` and lies outermost, to the left or below.
  void draw_box_ruler(Figure& figure, glm::ivec2 view_size, int index) const;

  ImageShape shape_;
  DisplaySettings settings_;
  Theme theme_;
  double em_;
  int stroke_;
  std::vector<std::string> title_lines_;
  glm::ivec2 top_left_{0};
  glm::ivec2 bottom_right_{0};
};

}  // namespace glbeam::render
