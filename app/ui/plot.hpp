#pragma once

#include <span>

#include "app/ui/widgets.hpp"
#include "core/render/ruler.hpp"

namespace glbeam::ui {

/// What rulers need to the left of a box and under it.
inline glm::vec2 ruler_margins() { return {std::round(em(3.7F)), std::round(em(1.5F))}; }

void draw_left_ruler(const render::Ruler& ruler, const Box& box);
/// Its title ends at `title_end`, and hides the labels that it would touch.
void draw_bottom_ruler(const render::Ruler& ruler, const Box& box, float title_end);

/// A graph with rulers, which takes the place of a widget. Draw into it while it lives.
class Plot {
 public:
  /// `y.first` is at the top.
  Plot(const char* id, glm::vec2 size, render::Ruler x, render::Ruler y);
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;
  ~Plot();

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] const render::Ruler& x() const { return x_; }
  [[nodiscard]] glm::vec2 screen(glm::dvec2 point) const;
  /// Where the mouse is, in the rulers' units, if it is over the graph.
  [[nodiscard]] std::optional<glm::dvec2> mouse() const;

  void grid() const;
  void line(std::span<const glm::dvec2> points, ImU32 colour) const;
  void level(double y, ImU32 colour) const;
  /// One more line of the legend, in the top right corner.
  void legend(std::string_view words, ImU32 colour);

 private:
  render::Ruler x_;
  render::Ruler y_;
  Box box_;
  bool hovered_ = false;
  int legend_lines_ = 0;
};

/// Of lines and outlines.
inline float stroke() { return std::max(1.F, std::round(em() / 15)); }

}  // namespace glbeam::ui
