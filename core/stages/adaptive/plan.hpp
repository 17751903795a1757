#pragma once

#include "core/stages/channels/plan.hpp"

namespace glbeam {

/// Adds the passes that turn a tile's delayed channels into its voxels, by the recipe's beamformer.
void plan_adaptive(const PlanRequest& request, const ChannelTile& tile, Graph& graph);

}  // namespace glbeam
