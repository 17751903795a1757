// A TimePlot as a table and as a figure. Needs no GL.
#pragma once

#include "core/model/time_plot.hpp"
#include "core/render/figure.hpp"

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

/// Without its scales.
Figure paint_time_plot(const TimePlot& plot, const DisplaySettings& display, glm::ivec2 size);

/// With them. It obeys the settings of the page, the dynamic range, gain, gamma, the colours and the range of
/// velocity.
Figure time_figure(const TimePlot& plot, const DisplaySettings& display);

}  // namespace glbeam::render
