// The only user of Eigen, which is slow to compile.
#include "core/stages/doppler/clutter_basis.hpp"

#include <Eigen/Eigenvalues>
#include <stdexcept>

namespace glbeam {

std::vector<Complex> ClutterBasis::leading(int count) const {
  return {vectors.begin(), vectors.begin() + std::ptrdiff_t{count} * frames};
}

std::vector<Complex> ClutterBasis::filters(int cutoff, int first, int count) const {
  std::vector<Complex> result(static_cast<std::size_t>(count) * frames);
  Eigen::Map<Eigen::MatrixXcd> columns(result.data(), frames, count);
  const Eigen::Map<const Eigen::MatrixXcd> removed(vectors.data(), frames, cutoff);
  for (int column = 0; column < count; ++column) {
    columns(first + column, column) = 1;
    for (int k = 0; k < cutoff; ++k)
      columns.col(column) -= removed.col(k) * std::conj(removed(first + column, k));
  }
  return result;
}

ClutterBasis polynomial_basis(int frames, int count) {
  // Each is the one before times time, less its parts along the others: plain powers would lose all digits.
  const Eigen::VectorXd time = Eigen::VectorXd::LinSpaced(frames, -1, 1);
  Eigen::MatrixXd polynomials(frames, count);
  Eigen::VectorXd next = Eigen::VectorXd::Ones(frames);
  for (int degree = 0; degree < count; ++degree) {
    for (int lower = degree - 1; lower >= 0; --lower)
      next -= polynomials.col(lower) * polynomials.col(lower).dot(next);
    polynomials.col(degree) = next.normalized();
    next = polynomials.col(degree).cwiseProduct(time);
  }
  return {frames, {polynomials.data(), polynomials.data() + polynomials.size()}};
}

ClutterBasis singular_basis(const std::vector<Complex>& gram, int frames, int count) {
  Eigen::MatrixXcd matrix = Eigen::Map<const Eigen::MatrixXcd>(gram.data(), frames, frames).transpose();
  const double scale = std::max(matrix.diagonal().real().maxCoeff(), 1e-300);
  matrix *= 1 / scale;

  // The tridiagonal problem is real, and only the wanted vectors need to be turned back.
  const Eigen::Tridiagonalization<Eigen::MatrixXcd> reduced(matrix);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(Eigen::VectorXd(reduced.diagonal()), Eigen::VectorXd(reduced.subDiagonal()));
  if (solver.info() != Eigen::Success)
    throw std::runtime_error("the ensemble has no singular values: its images overflow");
  Eigen::MatrixXcd vectors = solver.eigenvectors().rightCols(count).rowwise().reverse().cast<Complex>();
  if (count > 0) vectors.applyOnTheLeft(reduced.matrixQ());

  ClutterBasis basis{frames, {vectors.data(), vectors.data() + vectors.size()}};
  for (int index = frames - 1; index >= 0; --index) {
    basis.singular_values.push_back(std::sqrt(std::max(solver.eigenvalues()[index], 0.0) * scale));
  }
  return basis;
}

}  // namespace glbeam
