#pragma once

#include "core/model/image.hpp"
#include "core/model/recipe.hpp"
#include "core/stages/doppler/recipe.hpp"

namespace glbeam::bench {

/// The float64 reference with the recipe's interpolation, or with a band-limited one.
enum class Yardstick { reference, ideal };

struct VoxelSample {
  VoxelBox box;
  int count = 1000;
};

/// The relative RMS error of an image, for each sample of its voxels.
std::vector<double> errors_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image,
                              const std::vector<VoxelSample>& samples, Yardstick yardstick);

/// Of the whole image, against the reference.
double image_error_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image);

/// The part of all terms that lies inside the receive aperture, from a sample of voxels.
double part_inside_aperture(const Recipe& recipe);

/// The reference starts from the GPU's images, which are checked apart.
double power_error_db(const DopplerRecipe& doppler, const std::vector<Image>& images,
                      const std::vector<float>& power);

}  // namespace glbeam::bench
