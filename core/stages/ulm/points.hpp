// The table of localized points, as users get it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/model/geometry.hpp"

namespace glbeam {

struct TrackPoint {
  std::size_t frame = 0;       ///< From the first that is selected.
  std::optional<double> time;  ///< From the source's first frame, if the frame rate is known.
  int track = -1;              ///< -1 if it is in none that is long enough.
  Vec3 position{0};            ///< Not smoothed.
  double level_db = 0;
};

std::string tracks_csv(std::span<const TrackPoint> points);

}  // namespace glbeam
