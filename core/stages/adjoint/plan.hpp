// From an image back to some channels' traces. A pure function: it needs no context.
#pragma once

#include "core/stages/front_end/request.hpp"

namespace glbeam {

/// The image, with its depths running fastest and each run of voxels times 2 to the power of its scale.
inline const BufferRange spread_image{"image to spread"};
inline const BufferRange spread_scales{"scales of the image"};

struct AdjointPlan {
  Graph graph;
  BufferRange traces;  ///< [channel][recorded event][sample], as floats.
};

/// With its depths running fastest.
glm::ivec3 spreading_order(const Grid& grid);

/// How many voxels share a scale.
int run_voxels(const Recipe& recipe, const DeviceLimits& limits);

/// The bytes that one channel takes in the largest buffer, and at most a third of what it takes in all.
std::size_t adjoint_channel_bytes(const Recipe& recipe);

/// `channels` ascend.
AdjointPlan plan_adjoint(const PlanRequest& request, std::span<const int> channels);

}  // namespace glbeam
