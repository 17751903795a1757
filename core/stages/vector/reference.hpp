// Velocity vectors in float64 on the CPU.
#pragma once

#include <functional>

#include "core/stages/doppler/reference.hpp"
#include "core/stages/vector/looks.hpp"

namespace glbeam::reference {

/// Of each voxel. `beamform` gives the ensemble by one of the looks' recipes.
std::vector<Vec3> velocity_vectors(const DopplerRecipe& recipe, const Looks& looks,
                                   glm::ivec3 smoothing_reach,
                                   const std::function<Frames(const Recipe&)>& beamform);

}  // namespace glbeam::reference
