// Recipes that are just large enough to merge, and their images on the GPU.
#pragma once

#include <ostream>

#include "core/graph/device_image.hpp"
#include "core/schemes/probe.hpp"
#include "core/stages/beamform/stage.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {

constexpr double mm = 1e-3;

enum class Geometry {
  plane_waves,
  full_matrix,
  phased_diverging,
  convex_diverging,
  forces,
  hercules,
  matrix,
  row_column_planes,
  row_column_lines
};
std::ostream& operator<<(std::ostream& stream, Geometry geometry);

/// IQ, with its pitch, counts, band, rate, f-number and region drawn from the seed.
Recipe drawn_recipe(Geometry geometry, int seed);

/// Gaussian noise with the band of the recipe's pulse.
std::vector<std::byte> band_noise(const Recipe& recipe, int frames = 1);
/// The echoes of that band from points.
std::vector<std::byte> point_echoes(const Recipe& recipe, const std::vector<Vec3>& points);

struct Summing {
  Algorithm algorithm = Algorithm::factorized;
  DeviceLimits limits = gpu().limits();
  std::optional<VoxelBox> region;
};

struct Summed {
  std::vector<Image> images;
  Plan plan;
  factorized::Prediction prediction;
  std::vector<factorized::Design> designs;
  Report report;
};

Summed sum(const Recipe& recipe, const std::vector<std::byte>& frames, const Summing& how = {});

struct Errors {
  double whole_db = 0;
  double worst_depth_db =
      0;  ///< Of 12 equal parts along the grid's last index, and of each slab's first depth.
  /// The same, but a depth that is fainter than the image's mean is measured against that. Between targets
  /// there is next to nothing to be compared with.
  double worst_lit_depth_db = 0;
};

/// Against the ideal sum, over a sample of the voxels.
Errors errors_of(const Image& image, const Recipe& recipe, std::span<const std::byte> frame);

double difference_db(const Image& image, const Image& expected);

/// Whether any slab merges that index.
bool merges(const Summed& summed, factorized::Index index);

}  // namespace glbeam::test
