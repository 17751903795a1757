#include "core/render/figure.hpp"

namespace glbeam::render {
namespace {

struct Rasterizer {
  void operator()(const Figure::Box& box) const { canvas.fill(box.corner, box.size, box.color); }
  void operator()(const Figure::Bitmap& bitmap) const { canvas.paste(bitmap.pixels, bitmap.corner); }
  void operator()(const Figure::Line& line) const { canvas.line(line.from, line.to, line.width, line.color); }
  void operator()(const Figure::Ring& ring) const {
    canvas.ring(ring.centre, ring.radius, ring.width, ring.color);
  }
  void operator()(const Figure::Text& text) const { canvas.text(text.text, text.at, text.style); }
  void operator()(const Figure::Inset& inset) const {
    canvas.paste(inset.figure->rasterized(), inset.corner);
  }

  Canvas& canvas;
};

}  // namespace

Figure::Figure(glm::ivec2 its_size, Color color) : size(its_size) { add(Box{{0, 0}, size, color}); }

Figure::Figure(Canvas pixels) : size(pixels.size()) { add(Bitmap{{0, 0}, std::move(pixels)}); }

Canvas Figure::rasterized() const {
  Canvas canvas(size, {});
  for (const Part& part : parts) std::visit(Rasterizer{canvas}, part);
  return canvas;
}

}  // namespace glbeam::render
