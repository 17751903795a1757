#pragma once

#include <optional>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam::python {

/// An ordinary probe and its transmits, as `glbeam.from_arrays` takes them. Optional tables are empty if not
/// given.
struct ArrayDescription {
  using Rows = std::vector<std::vector<double>>;

  Rows elements;  ///< [element][x, y, z]
  Rows normals;
  Rows delays;  ///< [event][element]
  Rows weights;
  Rows receive_elements;            ///< [event][channel]
  std::vector<double> start_times;  ///< One, or one for each event.
  RawLayout raw;
  Sampling sampling;
  Pulse pulse;
  double sound_speed = 0;
  std::optional<double> frame_rate;
  bool hadamard = false;
};

/// Throws an InputError if the description is inconsistent.
Acquisition describe_arrays(ArrayDescription description);

}  // namespace glbeam::python
