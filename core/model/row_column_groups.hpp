#pragma once

#include "core/model/row_column.hpp"

namespace glbeam {

/// The transmits and receivers of a scheme, in world coordinates.
std::vector<Group> row_column_groups(const RowColumn& description, double wavelength);

}  // namespace glbeam
