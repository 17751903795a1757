#include "core/stages/ulm/points.hpp"

#include <fmt/format.h>

#include <iterator>

namespace glbeam {

std::string tracks_csv(std::span<const TrackPoint> points) {
  std::string text = "frame,time_s,track,x_mm,y_mm,z_mm,level_db\n";
  for (const TrackPoint& point : points) {
    const Vec3 mm = point.position * 1e3;
    fmt::format_to(std::back_inserter(text), "{},{},{},{:.5f},{:.5f},{:.5f},{:.2f}\n", point.frame,
                   point.time ? fmt::format("{:.12g}", *point.time) : "", point.track, mm.x, mm.y, mm.z,
                   point.level_db);
  }
  return text;
}

}  // namespace glbeam
