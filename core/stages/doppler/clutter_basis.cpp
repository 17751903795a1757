// The only user of Eigen, which is slow to compile.
#include "core/stages/doppler/clutter_basis.hpp"

#include <Eigen/Eigenvalues>
#include <random>
#include <stdexcept>

namespace glbeam {

namespace {

// By inverse iteration, which for a few vectors takes a fraction of the time of finding all. Row exchanges
// keep the elimination stable, and give the upper factor a second diagonal.
Eigen::MatrixXd tridiagonal_eigenvectors(const Eigen::VectorXd& diagonal, const Eigen::VectorXd& beside,
                                         const Eigen::VectorXd& values) {
  const Eigen::Index size = diagonal.size();
  const double least_pivot = 1e-16 * std::max(diagonal.cwiseAbs().maxCoeff(), 1.0);
  Eigen::MatrixXd vectors(size, values.size());
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): results must repeat.
  for (Eigen::Index column = 0; column < values.size(); ++column) {
    Eigen::VectorXd x(size);
    for (double& entry : x) entry = static_cast<double>(random()) / std::minstd_rand::max() - 0.5;
    for (int round = 0; round < 3; ++round) {
      std::vector<Eigen::Vector3d> upper(size);
      Eigen::Vector3d row(diagonal[0] - values[column], size > 1 ? beside[0] : 0, 0);
      for (Eigen::Index i = 0; i < size; ++i) {
        Eigen::Vector3d next = Eigen::Vector3d::Zero();
        if (i + 1 < size)
          next = {beside[i], diagonal[i + 1] - values[column], i + 2 < size ? beside[i + 1] : 0};
        if (std::abs(next[0]) > std::abs(row[0])) {
          row.swap(next);
          std::swap(x[i], x[i + 1]);
        }
        if (std::abs(row[0]) < least_pivot) row[0] = least_pivot;
        upper[i] = row;
        const double factor = next[0] / row[0];
        if (i + 1 < size) x[i + 1] -= factor * x[i];
        row = {next[1] - factor * row[1], next[2] - factor * row[2], 0};
      }
      for (Eigen::Index i = size - 1; i >= 0; --i) {
        for (Eigen::Index j = 1; j <= 2 && i + j < size; ++j) x[i] -= upper[i][j] * x[i + j];
        x[i] /= upper[i][0];
      }
      // Values that lie close would otherwise give one vector twice.
      for (int pass = 0; pass < 2; ++pass) {
        x.stableNormalize();
        x -= vectors.leftCols(column) * (vectors.leftCols(column).transpose() * x);
      }
      x.normalize();
    }
    vectors.col(column) = x;
  }
  return vectors;
}

}  // namespace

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

ClutterBasis singular_basis(const std::vector<Complex>& gram, int frames,
                            const std::function<int(const std::vector<double>&)>& count) {
  Eigen::MatrixXcd matrix = Eigen::Map<const Eigen::MatrixXcd>(gram.data(), frames, frames).transpose();
  const double scale = std::max(matrix.diagonal().real().maxCoeff(), 1e-300);
  matrix *= 1 / scale;

  // The tridiagonal problem is real, and only the wanted vectors need to be turned back.
  const Eigen::Tridiagonalization<Eigen::MatrixXcd> reduced(matrix);
  const Eigen::VectorXd diagonal = reduced.diagonal();
  const Eigen::VectorXd beside = reduced.subDiagonal();
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal, beside, Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success)
    throw std::runtime_error("the ensemble has no singular values: its images overflow");
  const Eigen::VectorXd falling = solver.eigenvalues().reverse();
  ClutterBasis basis{frames};
  for (const double value : falling) basis.singular_values.push_back(std::sqrt(std::max(value, 0.0) * scale));

  const int wanted = count(basis.singular_values);
  if (wanted == 0) return basis;
  Eigen::MatrixXcd vectors = tridiagonal_eigenvectors(diagonal, beside, falling.head(wanted)).cast<Complex>();
  vectors.applyOnTheLeft(reduced.matrixQ());
  basis.vectors.assign(vectors.data(), vectors.data() + vectors.size());
  return basis;
}

int knee_of(const std::vector<double>& values) {
  // The last quarter is left out, since the noise falls away there when voxels are few.
  const int last = static_cast<int>(values.size() * 3 / 4);
  const auto level = [&](int index) { return std::log(std::max(values[index], 1e-6 * values[0] + 1e-300)); };
  int knee = 1;
  double deepest = 0;
  for (int index = 1; index < last; ++index) {
    const double depth = std::lerp(level(0), level(last), static_cast<double>(index) / last) - level(index);
    if (depth > deepest) knee = index;
    deepest = std::max(deepest, depth);
  }
  return knee;
}

}  // namespace glbeam
