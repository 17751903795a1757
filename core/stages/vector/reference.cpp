#include "core/stages/vector/reference.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "core/model/arithmetic.hpp"
#include "generated/vector_doppler.hpp"

namespace glbeam::reference {
namespace {

struct VoxelLook {
  Vec3 wave{0};
  double phase = 0;
  double weight = 0;
  Vec3 envelope{0};  ///< Ahead, behind and at the same time.
};

/// The mean of `values` round each voxel, under a triangle of at most nine taps along each index.
std::vector<Complex> smoothed(const std::vector<Complex>& values, const VoxelBox& box, glm::ivec3 reach) {
  const glm::ivec3 stride = glm::max((reach + smoothing_taps - 1) / smoothing_taps, 1);
  const VoxelBox taps{-(reach / stride), 2 * (reach / stride) + 1};
  std::vector<Complex> means(values.size());
  for (std::size_t voxel = 0; voxel < values.size(); ++voxel) {
    double total = 0;
    for (std::size_t tap = 0; tap < taps.voxels(); ++tap) {
      const glm::ivec3 offset = taps.index(tap) * stride;
      const glm::ivec3 index = box.index(voxel) + offset;
      if (index != glm::clamp(index, glm::ivec3(0), box.counts - 1)) continue;
      const Vec3 triangle = 1.0 - Vec3(glm::abs(offset)) / Vec3(reach + 1);
      means[voxel] += triangle.x * triangle.y * triangle.z * values[box.voxel(index)];
      total += triangle.x * triangle.y * triangle.z;
    }
    means[voxel] /= total;
  }
  return means;
}

Vec3 fitted_displacement(const std::vector<VoxelLook>& looks) {
  glm::dmat3 normal(0);
  Vec3 envelope(0);
  double total = 0;
  for (const VoxelLook& look : looks) {
    normal += look.weight * glm::outerProduct(look.wave, look.wave);
    envelope += look.weight * look.envelope;
    total += look.weight;
  }
  if (total == 0) return Vec3(0);
  const glm::dmat3 inverse =
      glm::inverse(normal + glm::dmat3(1e-5 * (normal[0][0] + normal[1][1] + normal[2][2])));
  const double fall = std::max(-std::log(envelope.z / total), 1e-4);
  Vec3 displacement(0, 0, std::clamp(std::log(envelope.x / envelope.y) / (4 * fall), -5.0, 5.0));
  for (int pass = 0; pass < 2; ++pass) {
    Vec3 right(0);
    for (const VoxelLook& look : looks) {
      const double expected = -glm::dot(look.wave, displacement);
      right -= look.weight * look.wave * (expected + std::remainder(look.phase - expected, 2 * pi));
    }
    displacement = inverse * right;
  }
  return displacement;
}

}  // namespace

std::vector<Vec3> velocity_vectors(const DopplerRecipe& recipe, const Looks& looks,
                                   glm::ivec3 smoothing_reach,
                                   const std::function<Frames(const Recipe&)>& beamform) {
  const VoxelBox box = looks.recipes.front().grid.box();
  const auto mean = [&](const Frames& a, const Frames& b, std::size_t lag) {
    return smoothed(correlation(a, b, lag), box, smoothing_reach);
  };
  std::vector<std::vector<VoxelLook>> voxels(box.voxels(), std::vector<VoxelLook>(looks.recipes.size()));
  for (std::size_t look = 0; look < looks.recipes.size(); ++look) {
    const std::vector<Recipe> layers = looks.layers(look);
    const Frames unfiltered = beamform(layers.front());
    const auto filtered = [&](std::size_t layer) {
      return filter_clutter(recipe, beamform(layers.at(layer)), &unfiltered);
    };
    const Frames own = filter_clutter(recipe, unfiltered);
    const Frames deeper = filtered(1);
    const std::vector<Complex> unseen(box.voxels());
    const std::array across{looks.sees_x ? mean(filtered(2), own, 0) : unseen,
                            looks.sees_y ? mean(filtered(layers.size() - 1), own, 0) : unseen,
                            mean(deeper, own, 0)};
    const std::array in_time{mean(own, own, 1), mean(deeper, own, 1), mean(own, deeper, 1)};
    const std::array energies{mean(own, own, 0), mean(deeper, deeper, 0)};
    for (std::size_t voxel = 0; voxel < box.voxels(); ++voxel) {
      const double both = std::sqrt(energies[0][voxel].real() * energies[1][voxel].real());
      if (both == 0) continue;
      voxels[voxel][look] = {
          {std::arg(across[0][voxel]), std::arg(across[1][voxel]), std::arg(across[2][voxel])},
          std::arg(in_time[0][voxel]),
          std::norm(in_time[0][voxel]) / energies[0][voxel].real(),
          Vec3(std::abs(in_time[1][voxel]), std::abs(in_time[2][voxel]), std::abs(across[2][voxel])) / both};
    }
  }
  std::vector<Vec3> velocities;
  velocities.reserve(voxels.size());
  for (const std::vector<VoxelLook>& voxel : voxels)
    velocities.push_back(fitted_displacement(voxel) * looks.shift * recipe.frame_rate);
  return velocities;
}

}  // namespace glbeam::reference
