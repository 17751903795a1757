#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/render/canvas.hpp"

namespace glbeam::render {

/// A picture as a list of parts, so that it can become pixels or vector graphics. Positions are in pixels,
/// and each part is drawn as the Canvas draws it.
struct Figure {
  struct Box {
    glm::ivec2 corner;
    glm::ivec2 size;
    Color color;
  };
  struct Bitmap {
    glm::ivec2 corner;
    Canvas pixels;
  };
  struct Line {
    glm::dvec2 from;
    glm::dvec2 to;
    double width;
    Color color;
  };
  struct Ring {
    glm::dvec2 centre;
    double radius;
    double width;
    Color color;
  };
  struct Text {
    std::string text;
    glm::dvec2 at;
    TextStyle style;
  };
  /// Cut off at its own edges.
  struct Inset {
    glm::ivec2 corner;
    std::shared_ptr<const Figure> figure;
  };
  using Part = std::variant<Box, Bitmap, Line, Ring, Text, Inset>;

  Figure(glm::ivec2 its_size, Color color);
  explicit Figure(Canvas pixels);

  void add(Part part) { parts.push_back(std::move(part)); }
  [[nodiscard]] Canvas rasterized() const;

  glm::ivec2 size;
  std::vector<Part> parts;  ///< From the bottom up. The first covers the figure.
};

}  // namespace glbeam::render
