// A wedge or a water path, as files of industrial inspection state it.
#pragma once

#include "core/io/read/reader.hpp"

namespace glbeam::io {

struct Wedge {
  Vec3 point{0};  ///< On the specimen's surface.
  Vec3 normal{0};
  double sound_speed = 0;
  Layer specimen;
  std::optional<double> thickness;  ///< Of the specimen.
};

/// Makes it the medium of a recording that has its groups. False if layers cannot describe it.
bool set_wedge(Recording& recording, Wedge wedge);

/// Unless the user has given a medium.
void warn_of_unused_wedge(Recording& recording, const std::string& field, const Settings& settings);

}  // namespace glbeam::io
