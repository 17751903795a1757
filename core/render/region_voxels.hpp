#pragma once

#include <vector>

#include "core/render/measurements.hpp"
#include "core/render/scene.hpp"

namespace glbeam::render {

/// Their indices fill the smallest storage block that OpenGL allows.
inline constexpr int most_points = 1 << 20;

/// The envelope's indices of a region's voxels; of every second, third and so on if there are too many.
std::vector<glm::vec4> voxels_within(const Region& region, const Scene& scene);

}  // namespace glbeam::render
