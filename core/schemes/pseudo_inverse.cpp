#include "core/schemes/pseudo_inverse.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

namespace glbeam {

// Through the smaller Gram matrix. That squares the condition number, which doubles have room for: a code is
// refused long before it matters.
PseudoInverse pseudo_inverse(const std::vector<std::vector<double>>& rows) {
  const bool tall = rows.size() >= rows.front().size();
  Eigen::MatrixXd matrix(rows.size(), rows.front().size());
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    for (Eigen::Index column = 0; column < matrix.cols(); ++column) matrix(row, column) = rows[row][column];
  }
  if (!tall) matrix.transposeInPlace();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> gram(matrix.transpose() * matrix);
  const Eigen::VectorXd& squares = gram.eigenvalues();
  if (!(squares.minCoeff() > 1e-14 * squares.maxCoeff())) return {.condition = HUGE_VAL};

  const Eigen::MatrixXd scaled = gram.eigenvectors() * squares.cwiseInverse().asDiagonal();
  const Eigen::MatrixXd projected = matrix * gram.eigenvectors();
  Eigen::MatrixXd transposed = projected * scaled.transpose();
  if (!tall) transposed.transposeInPlace();
  PseudoInverse inverse{.condition = std::sqrt(squares.maxCoeff() / squares.minCoeff())};
  for (const auto& column : transposed.colwise()) inverse.rows.emplace_back(column.begin(), column.end());
  return inverse;
}

}  // namespace glbeam
