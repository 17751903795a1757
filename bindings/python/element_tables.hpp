#pragma once

#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam::python {

/// An acquisition's groups of waves and receivers, as tables over its elements, in C order. The events are
/// the decoded ones. Python's `Recording` says what each means.
struct ElementTables {
  std::vector<double> positions;      ///< [element][x, y, z]
  std::vector<double> normals;        ///< [element][x, y, z]
  std::vector<double> delays;         ///< [event][element]; empty for a row-column probe.
  std::vector<int> receive_elements;  ///< [event][channel]
};

ElementTables element_tables(const Acquisition& acquisition);

}  // namespace glbeam::python
