#include "core/stages/adaptive/reference.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/stages/channels/plan.hpp"

namespace glbeam {

// The small addition makes a whole number come out alike in float32.
int subarray_length(const Adaptive& adaptive, int receivers) {
  return std::max(std::min(static_cast<int>(adaptive.subarray * receivers + 1e-3), receivers - 1), 1);
}

int lag_count(const Recipe& recipe, int receivers) {
  if (recipe.beamformer == Beamformer::loc) return 1;
  return std::max(std::min(static_cast<int>(recipe.adaptive.max_lag * receivers + 0.501), receivers - 1), 1);
}

namespace reference {
namespace {

// `depths` has a column for each depth that is averaged, and `own` is the voxel's.
Complex minimum_variance(const Adaptive& adaptive, const Eigen::MatrixXcd& depths,
                         const Eigen::VectorXcd& own) {
  const auto receivers = static_cast<int>(own.size());
  const int length = subarray_length(adaptive, receivers);
  const int runs = receivers - length + 1;
  Eigen::MatrixXcd covariance = Eigen::MatrixXcd::Zero(length, length);
  Eigen::VectorXcd mean = Eigen::VectorXcd::Zero(length);
  for (int run = 0; run < runs; ++run) {
    covariance += depths.middleRows(run, length).lazyProduct(depths.middleRows(run, length).adjoint());
    mean += own.segment(run, length) / runs;
  }
  const double trace = covariance.trace().real();
  if (trace == 0) return 0;
  covariance.diagonal().array() += adaptive.loading * trace / length;
  const Eigen::VectorXcd solved = covariance.llt().solve(Eigen::VectorXcd::Ones(length));
  return static_cast<double>(receivers) * (solved / solved.sum()).dot(mean);
}

double spatial_coherence(const Eigen::MatrixXcd& depths, int lags) {
  const Eigen::Index receivers = depths.rows();
  double sum = 0;
  for (int lag = 1; lag <= lags; ++lag) {
    for (Eigen::Index i = 0; i + lag < receivers; ++i) {
      const double norms = depths.row(i).norm() * depths.row(i + lag).norm();
      if (norms > 0)
        sum += depths.row(i).dot(depths.row(i + lag)).real() / norms / static_cast<double>(receivers - lag);
    }
  }
  return sum / lags;
}

Complex generalized_coherence(const Eigen::VectorXcd& own, int cutoff) {
  const auto receivers = static_cast<int>(own.size());
  if (2 * cutoff + 1 >= receivers || own.isZero(0)) return own.sum();
  double low = 0;
  for (int frequency = -cutoff; frequency <= cutoff; ++frequency) {
    Complex sum;
    for (int i = 0; i < receivers; ++i) sum += own[i] * phasor(-1.0 * frequency * i / receivers);
    low += std::norm(sum);
  }
  return own.sum() * low / (receivers * own.squaredNorm());
}

}  // namespace

std::vector<Complex> adaptive_image(const Recipe& recipe, const Traces& traces) {
  const ReceiverList receivers = ReceiverList::in_row(recipe.groups, "the beamformer");
  const Adaptive& adaptive = recipe.adaptive;
  const VoxelBox all = recipe.grid.box();
  std::vector<std::vector<DelayedChannel>> channels;
  for (const Vec3& point : recipe.grid.positions())
    channels.push_back(delayed_channels(recipe, traces, point, receivers));

  std::vector<Complex> image(channels.size());
  for (std::size_t voxel = 0; voxel < image.size(); ++voxel) {
    int first = 0;
    int end = receivers.size();
    while (first < end && channels[voxel][first].weight == 0) ++first;
    while (first < end && channels[voxel][end - 1].weight == 0) --end;
    if (first == end) continue;
    const auto aperture_at = [&](std::size_t other) {
      Eigen::VectorXcd values(end - first);
      for (int i = first; i < end; ++i) values[i - first] = channels[other][i].value;
      return values;
    };
    const VoxelBox column = widened({all.index(voxel)}, adaptive.depth_index, adaptive.depth_reach, all);
    Eigen::MatrixXcd depths(end - first, column.voxels());
    for (Eigen::Index depth = 0; depth < depths.cols(); ++depth)
      depths.col(depth) = aperture_at(all.voxel(column.index(depth)));

    if (recipe.beamformer == Beamformer::mv) {
      image[voxel] = minimum_variance(adaptive, depths, aperture_at(voxel));
    } else if (recipe.beamformer == Beamformer::gcf) {
      image[voxel] = generalized_coherence(aperture_at(voxel), adaptive.gcf_cutoff);
    } else {
      image[voxel] = spatial_coherence(depths, lag_count(recipe, end - first));
    }
  }
  return image;
}

}  // namespace reference
}  // namespace glbeam
