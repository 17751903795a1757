#include "core/schemes/principal_axes.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace glbeam {

PrincipalAxes::PrincipalAxes(std::span<const Vec3> points) {
  const auto count = static_cast<double>(points.size());
  for (const Vec3& point : points) mean += point / count;
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (const Vec3& point : points) {
    const Eigen::Vector3d offset(point.x - mean.x, point.y - mean.y, point.z - mean.z);
    covariance += offset * offset.transpose() / count;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(covariance);
  for (int index = 0; index < 3; ++index) {
    const Eigen::Vector3d axis = solver.eigenvectors().col(2 - index);
    axes[index] = {axis.x(), axis.y(), axis.z()};
    spreads[index] = std::sqrt(std::max(solver.eigenvalues()[2 - index], 0.0));
  }
}

}  // namespace glbeam
