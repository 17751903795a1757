#pragma once

#include "core/model/image.hpp"
#include "core/model/recipe.hpp"

namespace glbeam::bench {

/// The relative RMS error of an image against the float64 reference, over a sample of its voxels.
double image_error_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image);

/// The part of all terms that lies inside the receive aperture, from a sample of voxels.
double part_inside_aperture(const Recipe& recipe);

}  // namespace glbeam::bench
