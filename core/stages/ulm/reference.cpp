#include "core/stages/ulm/reference.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/model/arithmetic.hpp"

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

/// The amplitudes round a maximum, as parts of it. Along each index it reaches to where the spot has fallen
/// to 45 %.
struct SpotPatch {
  SpotPatch(const SpotSearch& of, const std::vector<double>& frame, const glm::ivec3& maximum)
      : search(of), amplitudes(frame), centre(maximum), apart(of.spacing) {
    for (int index = 0; index < search.dimensions(); ++index) {
      const int room = std::min(centre[index], search.counts[index] - 1 - centre[index]) / apart[index];
      glm::ivec3 edge(0);
      edge[index] = 1;
      while (edge[index] < std::min(room, 4 * search.reach[index]) && (at(edge) + at(-edge)) / 2 > 0.45)
        ++edge[index];
      const int thinning = divide_up(edge[index], search.reach[index]);
      sides[index] = edge[index] / thinning;
      apart[index] *= thinning;
    }
  }

  [[nodiscard]] double at(const glm::ivec3& sample) const {
    const VoxelBox grid{.counts = search.counts};
    return std::max(amplitudes[grid.voxel(centre + sample * apart)] / amplitudes[grid.voxel(centre)],
                    1.0 / 128);
  }

  const SpotSearch& search;
  const std::vector<double>& amplitudes;
  glm::ivec3 centre;
  glm::ivec3 apart;
  glm::ivec3 sides{0};
};

/// The log of a Gaussian: its constant, its slopes and then the factors of the indices' products. Without an
/// `earlier` one it fits the logs, and otherwise takes a Gauss-Newton step on the amplitudes.
Eigen::VectorXd fitted_quadric(const SpotPatch& patch, const VoxelBox& samples,
                               const Eigen::VectorXd& earlier) {
  const int dimensions = patch.search.dimensions();
  const int terms = (dimensions + 1) * (dimensions + 2) / 2;
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(terms, terms);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(terms);
  for (std::size_t sample = 0; sample < samples.voxels(); ++sample) {
    const glm::ivec3 at = samples.index(sample);
    Eigen::VectorXd row = Eigen::VectorXd::Ones(terms);
    for (int i = 0, term = dimensions + 1; i < dimensions; ++i) {
      row[i + 1] = at[i];
      for (int j = 0; j <= i; ++j) row[term++] = at[i] * at[j];
    }
    const double expected =
        earlier.size() == 0 ? patch.at(at) : std::clamp(std::exp(row.dot(earlier)), 1.0 / 128, 2.0);
    const double weight = std::pow(expected, 2.5);
    for (int i = 0; i < terms; ++i) {
      for (int j = 0; j < terms; ++j) normal(i, j) += weight * row[i] * row[j];
      right[i] += weight * row[i] * (std::log(expected) + patch.at(at) / expected - 1);
    }
  }
  return normal.llt().solve(right);
}

/// From the maximum to the centre of the Gaussian that fits its patch; nothing if none does.
std::optional<Vec3> spot_shift(const SpotPatch& patch) {
  const glm::ivec3 sides = patch.sides;
  const VoxelBox samples{-sides, 2 * sides + 1};
  for (std::size_t sample = 0; sample < samples.voxels(); ++sample) {
    if (patch.at(samples.index(sample)) > 1) return std::nullopt;
  }
  Eigen::VectorXd quadric;
  for (int round = 0; round < 3; ++round) quadric = fitted_quadric(patch, samples, quadric);

  const int dimensions = patch.search.dimensions();
  Eigen::MatrixXd curvature(dimensions, dimensions);
  for (int i = 0, term = dimensions + 1; i < dimensions; ++i) {
    for (int j = 0; j <= i; ++j) curvature(i, j) = curvature(j, i) = -quadric[term++] * (i == j ? 2 : 1);
  }
  const Eigen::LLT<Eigen::MatrixXd> definite(curvature);
  if (definite.info() != Eigen::Success) return std::nullopt;
  const Eigen::VectorXd shift = definite.solve(Eigen::VectorXd(quadric.segment(1, dimensions)));
  const Vec3 in_samples(shift[0], shift[1], dimensions == 3 ? shift[2] : 0);
  if (glm::any(glm::greaterThan(glm::abs(in_samples), Vec3(sides)))) return std::nullopt;
  return in_samples * Vec3(patch.apart);
}

}  // namespace

std::vector<Vec3> find_spots(const SpotSearch& search, const std::vector<double>& amplitudes) {
  const double threshold = spot_threshold(search, amplitudes);
  const VoxelBox grid{.counts = search.counts};
  const glm::ivec3 margin = glm::min(search.reach, 1) * search.spacing;
  const VoxelBox inner{margin, search.counts - 2 * margin};
  std::vector<Vec3> spots;
  for (std::size_t place = 0; place < inner.voxels(); ++place) {
    const std::size_t voxel = grid.voxel(inner.index(place));
    if (amplitudes[voxel] <= threshold || !is_spot_maximum(search, amplitudes, voxel)) continue;
    if (const std::optional<Vec3> shift = spot_shift({search, amplitudes, inner.index(place)}))
      spots.push_back(Vec3(inner.index(place)) + *shift);
  }
  return spots;
}

}  // namespace glbeam::reference
