// From a design and a device's limits to the passes of the factorized sum.
#pragma once

#include "core/stages/beamform/plan.hpp"
#include "core/stages/beamform/records.hpp"

namespace glbeam {

/// Adds the front end and the sum of one chunk, by the request's `factorization`.
void plan_factorized_sum(const PlanRequest& request, const Chunk& chunk, Plan& plan, Records& records,
                         Steps& first_steps);

}  // namespace glbeam
