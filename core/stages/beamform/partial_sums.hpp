#pragma once

#include "core/stages/beamform/plan.hpp"
#include "core/stages/beamform/records.hpp"

namespace glbeam {

/// Adds the delay-and-sum of `groups`, with its records, and returns the traces that it will read.
WantedRows plan_partial_sums(const PlanRequest& request, const std::vector<Group>& groups,
                             std::size_t image_stride, std::vector<PartialSum>& sums, Records& records);

}  // namespace glbeam
