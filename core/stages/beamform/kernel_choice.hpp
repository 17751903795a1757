#pragma once

#include "core/stages/front_end/request.hpp"

namespace glbeam {

/// The fastest kernel that can do all of `groups`, with its block, tile and other baked values.
BeamformShader choose_kernel(const PlanRequest& request, const std::vector<Group>& groups);

}  // namespace glbeam
