#pragma once

#include <string>
#include <vector>

#include "core/model/region.hpp"

namespace glbeam {

/// Something that was measured through a series: a picture whose columns follow each other in time, or
/// curves.
struct TimePlot {
  enum class Values { level_db, velocity, plain };

  /// Evenly spaced, in seconds from the source's first frame; or in frames if their rate is unknown.
  std::vector<double> times;
  bool has_seconds = true;

  /// Of a picture: "velocity" or "distance", and evenly spaced values of that in SI units. Empty for curves.
  std::string row_name;
  std::vector<double> rows;

  Values kind = Values::plain;
  std::vector<std::string> names;  ///< Of a picture's values, or of each curve.
  std::vector<float> values;  ///< In SI units, by time and then by row or curve. NaN where there is none.
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t width() const { return rows.empty() ? names.size() : rows.size(); }
};

}  // namespace glbeam
