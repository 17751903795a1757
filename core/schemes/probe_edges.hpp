#pragma once

#include "core/model/acquisition.hpp"

namespace glbeam {

/// Gives each group the edges of the whole probe, so that its window is fitted to them. Throws an InputError
/// for a concave probe, or one that bends right round.
void fit_windows(std::vector<Group>& groups);

}  // namespace glbeam
