#pragma once

#include "core/stages/front_end/placement.hpp"
#include "core/stages/front_end/request.hpp"

namespace glbeam {

/// Adds the passes that filter `input`, which holds `channels`, run any user's stages, and pack `rows`.
void plan_packing(const PlanRequest& request, const std::vector<int>& channels, const Placement& input,
                  const WantedRows& rows, Graph& graph);

/// 2 to this power bounds a packed value over the largest raw one.
int gain_exponent(const Recipe& recipe);

}  // namespace glbeam
