#pragma once

#include "core/plan/request.hpp"

namespace glbeam {

/// Adds the delay-and-sum of `groups` to the chunk, with its tables, and returns the traces that it will
/// read.
WantedRows plan_slices(const PlanRequest& request, const std::vector<Group>& groups, Chunk& chunk,
                       Plan& plan);

}  // namespace glbeam
