#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "core/render/colors.hpp"

namespace glbeam::render {

struct TextStyle {
  double size = 14;  ///< The height of a line in pixels.
  Color color;
  glm::dvec2 anchor{
      0.5};  ///< The point of the text's box that is placed: (0, 0) is its top left on the canvas.
  bool upwards = false;
};

/// Draws on a picture in host memory. What falls outside it is dropped.
class Canvas {
 public:
  Canvas(glm::ivec2 size, Color color);

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] std::span<Color> pixels() { return pixels_; }
  [[nodiscard]] std::span<const Color> pixels() const { return pixels_; }

  void fill(glm::ivec2 corner, glm::ivec2 size, Color color);
  void paste(const Canvas& other, glm::ivec2 corner);
  /// Smooth, with round ends.
  void line(glm::dvec2 from, glm::dvec2 to, double width, Color color);
  void ring(glm::dvec2 centre, double radius, double width, Color color);
  /// Throws as `set_text` does.
  void text(std::string_view text, glm::dvec2 at, const TextStyle& style);

 private:
  void blend(glm::ivec2 pixel, Color color, double coverage);

  glm::ivec2 size_;
  std::vector<Color> pixels_;
};

}  // namespace glbeam::render
