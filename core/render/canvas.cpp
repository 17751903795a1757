#include "core/render/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/render/font.hpp"

namespace glbeam::render {

Canvas::Canvas(glm::ivec2 size, Color color)
    : size_(size), pixels_(static_cast<std::size_t>(size.x) * size.y, color) {}

void Canvas::blend(glm::ivec2 pixel, Color color, double coverage) {
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size_.x || pixel.y >= size_.y || coverage <= 0) return;
  const double weight = std::min(coverage, 1.0) * color.alpha / 255;
  const auto mixed = [&](int under, int over) {
    return static_cast<std::uint8_t>(std::lround(under + (over - under) * weight));
  };
  Color& under = pixels_[static_cast<std::size_t>(pixel.y) * size_.x + pixel.x];
  under = {mixed(under.red, color.red), mixed(under.green, color.green), mixed(under.blue, color.blue)};
}

void Canvas::fill(glm::ivec2 corner, glm::ivec2 size, Color color) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) blend(corner + glm::ivec2(x, y), color, 1);
  }
}

void Canvas::paste(const Canvas& other, glm::ivec2 corner) {
  auto color = other.pixels_.begin();
  for (int y = 0; y < other.size_.y; ++y) {
    for (int x = 0; x < other.size_.x; ++x) blend(corner + glm::ivec2(x, y), *color++, 1);
  }
}

void Canvas::line(glm::dvec2 from, glm::dvec2 to, double width, Color color) {
  const double reach = (width + 1) / 2;
  const glm::ivec2 low(glm::clamp(glm::min(from, to) - reach, glm::dvec2(0), glm::dvec2(size_)));
  const glm::ivec2 high(glm::clamp(glm::max(from, to) + reach, glm::dvec2(0), glm::dvec2(size_)));
  const glm::dvec2 span = to - from;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
      const double along =
          std::clamp(glm::dot(offset, span) / std::max(glm::dot(span, span), 1e-12), 0.0, 1.0);
      blend({x, y}, color, reach - glm::distance(offset, span * along));
    }
  }
}

void Canvas::ring(glm::dvec2 centre, double radius, double width, Color color) {
  const double reach = (width + 1) / 2;
  const glm::ivec2 low(glm::clamp(centre - radius - reach, glm::dvec2(0), glm::dvec2(size_)));
  const glm::ivec2 high(glm::clamp(centre + radius + reach, glm::dvec2(0), glm::dvec2(size_)));
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x)
      blend({x, y}, color, reach - std::abs(glm::distance(glm::dvec2(x, y) + 0.5, centre) - radius));
  }
}

void Canvas::text(std::string_view text, glm::dvec2 at, const TextStyle& style) {
  const TextMask mask = set_text(text, style.size);
  const glm::ivec2 box =
      style.upwards ? glm::ivec2(mask.height, mask.width) : glm::ivec2(mask.width, mask.height);
  const glm::ivec2 corner(glm::round(at - style.anchor * glm::dvec2(box)));
  auto coverage = mask.coverage.begin();
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      blend(corner + (style.upwards ? glm::ivec2(y, mask.width - 1 - x) : glm::ivec2(x, y)), style.color,
            *coverage++ / 255.0);
    }
  }
}

}  // namespace glbeam::render
