#include "core/pipeline/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/io/write/png.hpp"
#include "core/render/font.hpp"
#include "core/render/page.hpp"

namespace glbeam {
namespace {

using render::Figure;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned bits = 0;
    for (std::size_t byte = 0; byte < count; ++byte)
      bits |= static_cast<unsigned char>(bytes[at + byte]) << (16 - 8 * byte);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit <= count ? digits[(bits >> (18 - 6 * digit)) & 63] : '=';
  }
  return text;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
                               : std::string(1, letter);
  return escaped;
}

/// `property` is fill or stroke.
std::string svg_paint(std::string_view property, render::Color color) {
  std::string text = fmt::format(R"({}="#{:02x}{:02x}{:02x}")", property, color.red, color.green, color.blue);
  if (color.alpha < 255) text += fmt::format(R"( {}-opacity="{:.2f}")", property, color.alpha / 255.0);
  return text;
}

class SvgWriter {
 public:
  std::string elements(const Figure& figure) {
    std::string text;
    for (const Figure::Part& part : figure.parts) text += std::visit(*this, part);
    return text;
  }

  std::string operator()(const Figure::Box& box) const {
    return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" {}/>)"
                       "\n",
                       box.corner.x, box.corner.y, box.size.x, box.size.y, svg_paint("fill", box.color));
  }

  std::string operator()(const Figure::Bitmap& bitmap) const {
    const glm::ivec2 size = bitmap.pixels.size();
    return fmt::format(
        R"(<image x="{}" y="{}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>)"
        "\n",
        bitmap.corner.x, bitmap.corner.y, size.x, size.y,
        base64(io::png_bytes(size.x, size.y, std::as_bytes(bitmap.pixels.pixels()))));
  }

  std::string operator()(const Figure::Line& line) const {
    return fmt::format(
        R"(<line x1="{:.2f}" y1="{:.2f}" x2="{:.2f}" y2="{:.2f}" stroke-width="{:.2f}" stroke-linecap="round" {}/>)"
        "\n",
        line.from.x, line.from.y, line.to.x, line.to.y, line.width, svg_paint("stroke", line.color));
  }

  std::string operator()(const Figure::Ring& ring) const {
    return fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}" stroke-width="{:.2f}" fill="none" {}/>)"
                       "\n",
                       ring.centre.x, ring.centre.y, ring.radius, ring.width,
                       svg_paint("stroke", ring.color));
  }

  /// Held by its start, middle or end, so that it stays in place in another font.
  std::string operator()(const Figure::Text& text) const {
    if (text.text.empty()) return "";
    const render::TextStyle& style = text.style;
    const glm::dvec2 anchor = style.upwards ? glm::dvec2(1 - style.anchor.y, style.anchor.x) : style.anchor;
    constexpr std::array holds{"start", "middle", "end"};
    const double hold = std::round(2 * anchor.x);
    return fmt::format(
        R"svg(<text transform="translate({:.2f} {:.2f}){}" x="{:.2f}" y="{:.2f}" font-size="{:.3f}" text-anchor="{}" {}>{}</text>)svg"
        "\n",
        text.at.x, text.at.y, style.upwards ? " rotate(-90)" : "",
        (hold / 2 - anchor.x) * render::text_width(text.text, style.size),
        (render::ascent_in_lines - anchor.y) * style.size, style.size * render::font_size_in_lines,
        holds.at(static_cast<std::size_t>(hold)), svg_paint("fill", style.color), xml_text(text.text));
  }

  std::string operator()(const Figure::Inset& inset) {
    const int number = ++insets_;
    return fmt::format(R"svg(<clipPath id="view{0}"><rect width="{1}" height="{2}"/></clipPath>)svg"
                       "\n"
                       R"svg(<g transform="translate({3} {4})" clip-path="url(#view{0})">)svg"
                       "\n{5}</g>\n",
                       number, inset.figure->size.x, inset.figure->size.y, inset.corner.x, inset.corner.y,
                       elements(*inset.figure));
  }

 private:
  int insets_ = 0;
};

}  // namespace

std::string svg_text(const Figure& figure, double dpi, std::string_view description) {
  const glm::dvec2 mm = glm::dvec2(figure.size) * (1e3 * render::metres_per_inch / dpi);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1"
 width="{:.2f}mm" height="{:.2f}mm" viewBox="0 0 {} {}" font-family="DejaVu Sans, Verdana, sans-serif" xml:space="preserve">
<desc>{}</desc>
{}</svg>
)",
                     mm.x, mm.y, figure.size.x, figure.size.y, xml_text(description),
                     SvgWriter().elements(figure));
}

}  // namespace glbeam
