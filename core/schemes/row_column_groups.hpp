#pragma once

#include "core/schemes/row_column.hpp"

namespace glbeam {

/// The transmits and receivers of a scheme, in world coordinates.
std::vector<Group> row_column_groups(const RowColumn& description, double wavelength);

/// Sets the code, and any matrix, that gives the decoded events of those groups.
void set_row_column_code(const RowColumn& description, Acquisition& acquisition);

}  // namespace glbeam
