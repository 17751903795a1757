#pragma once

#include "core/stages/channels/plan.hpp"

namespace glbeam {

inline const BufferRange channel_stage_faults{"faults of the stage on the channels"};

/// Adds the passes of the user's stage that turns a tile's delayed channels into its voxels.
void plan_channel_stage(const PlanRequest& request, const ChannelTile& tile, Graph& graph);

}  // namespace glbeam
