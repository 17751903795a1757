// The search for the sound speed that focuses a region best. Who beamforms is left to the caller.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/recipe.hpp"

namespace glbeam {

struct FocusCurve {
  struct Point {
    double sound_speed = 0;
    double level_db = 0;  ///< Of the sharpness, against the best; no lower than -120.
  };

  std::vector<Point> points;      ///< By rising speed.
  std::optional<double> optimum;  ///< Nothing if there is no clear one.
  bool is_broad = false;          ///< Then the optimum may be a percent or two off.
};

/// Over the same region, half a wavelength apart, so that no target hides between voxels, unless that is more
/// than `most` of them.
Grid focus_grid(Grid grid, double wavelength, double most);

/// The mean fourth power of the envelope of a trial's image; nothing to cancel. `done` runs from 0 to 1.
using SharpnessMeter = std::function<std::optional<double>(const Recipe& trial, double done)>;

/// Searches round the recipe's sound speed, over the region that its grid covers. Nothing if cancelled.
std::optional<FocusCurve> search_focus(const Recipe& recipe, double center_frequency,
                                       const SharpnessMeter& meter);

/// One line if the optimum is missing or broad. `sound_speed` is the one in use.
std::optional<std::string> focus_note(const FocusCurve& curve, double sound_speed);

}  // namespace glbeam
