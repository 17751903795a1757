// A TimePlot as a table and as a figure. Needs no GL.
#pragma once

#include "core/model/time_plot.hpp"
#include "core/render/canvas.hpp"
#include "core/render/picture.hpp"

namespace glbeam::render {

/// With a line for each time, and for a picture each row.
std::string time_plot_csv(const TimePlot& plot);

/// Where a plot's numbers lie in a figure, in the units that people read.
struct TimeScales {
  TimeScales(const TimePlot& plot, const DisplaySettings& display);

  Ruler horizontal;
  Ruler vertical;
  std::optional<ColorBar> bar;  ///< Of a picture.
  double white_db = 0;
};

inline constexpr std::array<Color, 3> curve_colors{{{255, 200, 92}, {104, 204, 128}, {100, 164, 250}}};

/// Without its scales.
Canvas paint_time_plot(const TimePlot& plot, const DisplaySettings& display, glm::ivec2 size);

/// With them. It obeys the size, the dynamic range, gain, gamma, the colours and the range of velocity.
Picture time_figure(const TimePlot& plot, const DisplaySettings& display);

}  // namespace glbeam::render
