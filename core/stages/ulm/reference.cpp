#include "core/stages/ulm/reference.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace glbeam::reference {
namespace {

double spot_threshold(const SpotSearch& search, const std::vector<double>& amplitudes) {
  if (search.threshold_db) return std::pow(10.0, *search.threshold_db / 20);
  double sum_db = 0;
  double count = 0;
  for (const double amplitude : amplitudes) {
    if (amplitude == 0) continue;
    sum_db += 20 * std::log10(amplitude);
    ++count;
  }
  if (count == 0) return 0;
  return std::max(std::pow(10.0, (sum_db / count + threshold_over_noise_db) / 20),
                  std::ranges::max(amplitudes) * std::pow(10.0, -threshold_under_peak_db / 20));
}

bool is_spot_maximum(const SpotSearch& search, const std::vector<double>& amplitudes, std::size_t voxel) {
  const VoxelBox grid{.counts = search.counts};
  const glm::ivec3 around = search.spacing * glm::min(search.reach, 1);
  const VoxelBox neighbours{grid.index(voxel) - around, 2 * around + 1};
  for (std::size_t neighbour = 0; neighbour < neighbours.voxels(); ++neighbour) {
    const std::size_t other = grid.voxel(neighbours.index(neighbour));
    if (other < voxel ? amplitudes[other] >= amplitudes[voxel] : amplitudes[other] > amplitudes[voxel])
      return false;
  }
  return true;
}

/// From the maximum to the centre of the Gaussian that fits its patch; nothing if none does.
std::optional<Vec3> spot_shift(const SpotSearch& search, const std::vector<double>& amplitudes,
                               std::size_t voxel) {
  const VoxelBox grid{.counts = search.counts};
  const VoxelBox patch{-search.reach, 2 * search.reach + 1};
  const int dimensions = search.dimensions();
  const int terms = (dimensions + 1) * (dimensions + 2) / 2;
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(terms, terms);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(terms);
  for (std::size_t sample = 0; sample < patch.voxels(); ++sample) {
    const glm::ivec3 at = patch.index(sample);
    const double amplitude = std::max(
        amplitudes[grid.voxel(grid.index(voxel) + at * search.spacing)] / amplitudes[voxel], 1.0 / 128);
    std::vector<double> row{1};
    for (int i = 0; i < dimensions; ++i) row.push_back(at[i]);
    for (int i = 0; i < dimensions; ++i) {
      for (int j = 0; j <= i; ++j) row.push_back(at[i] * at[j]);
    }
    const double weight = std::pow(std::min(amplitude, 1.0), 2);
    for (int i = 0; i < terms; ++i) {
      for (int j = 0; j < terms; ++j) normal(i, j) += weight * row[i] * row[j];
      right[i] += weight * row[i] * std::log(amplitude);
    }
  }
  const Eigen::VectorXd quadric = normal.llt().solve(right);

  Eigen::MatrixXd curvature(dimensions, dimensions);
  for (int i = 0, term = dimensions + 1; i < dimensions; ++i) {
    for (int j = 0; j <= i; ++j) curvature(i, j) = curvature(j, i) = -quadric[term++] * (i == j ? 2 : 1);
  }
  const Eigen::LLT<Eigen::MatrixXd> definite(curvature);
  if (definite.info() != Eigen::Success) return std::nullopt;
  const Eigen::VectorXd shift = definite.solve(Eigen::VectorXd(quadric.segment(1, dimensions)));
  if (shift.cwiseAbs().maxCoeff() >= 1) return std::nullopt;
  return Vec3(shift[0], shift[1], dimensions == 3 ? shift[2] : 0) * Vec3(search.spacing);
}

}  // namespace

std::vector<Vec3> find_spots(const SpotSearch& search, const std::vector<double>& amplitudes) {
  const double threshold = spot_threshold(search, amplitudes);
  const VoxelBox grid{.counts = search.counts};
  const glm::ivec3 margin = search.reach * search.spacing;
  const VoxelBox inner{margin, search.counts - 2 * margin};
  std::vector<Vec3> spots;
  for (std::size_t place = 0; place < inner.voxels(); ++place) {
    const std::size_t voxel = grid.voxel(inner.index(place));
    if (amplitudes[voxel] <= threshold || !is_spot_maximum(search, amplitudes, voxel)) continue;
    if (const std::optional<Vec3> shift = spot_shift(search, amplitudes, voxel))
      spots.push_back(Vec3(inner.index(place)) + *shift);
  }
  return spots;
}

}  // namespace glbeam::reference
