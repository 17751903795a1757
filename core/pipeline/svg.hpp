#pragma once

#include <string>

#include "core/render/figure.hpp"

namespace glbeam {

/// Its text stays text and its lines stay lines; its bitmaps are embedded as PNG. `description` may be empty.
std::string svg_text(const render::Figure& figure, double dpi, std::string_view description);

}  // namespace glbeam
