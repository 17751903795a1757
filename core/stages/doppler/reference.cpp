#include "core/stages/doppler/reference.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace glbeam::reference {
namespace {

using Series = std::vector<Complex>;

/// The sum of a times the conjugate of b.
Complex inner_product_of(const Series& a, const Series& b) {
  Complex sum;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * std::conj(b[i]);
  return sum;
}

void add_multiple(Series& sum, Complex factor, const Series& term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

std::vector<Series> orthonormal_polynomials(std::size_t frames, int count) {
  std::vector<Series> polynomials;
  Series next(frames, 1.0);
  for (int degree = 0; degree < count; ++degree) {
    for (int pass = 0; pass < 2; ++pass) {
      for (const Series& lower : polynomials) add_multiple(next, -inner_product_of(next, lower), lower);
    }
    const double length = std::sqrt(inner_product_of(next, next).real());
    for (Complex& value : next) value /= length;
    polynomials.push_back(next);
    for (std::size_t n = 0; n < frames; ++n)
      next[n] *= static_cast<double>(2 * n + 1) / static_cast<double>(frames) - 1;
  }
  return polynomials;
}

struct SingularPair {
  double value = 0;
  Series vector;
};

/// By Jacobi's rotations of the Gram matrix, strongest first.
std::vector<SingularPair> singular_pairs(const Frames& frames) {
  const std::size_t size = frames.size();
  // Each entry of `columns` is a column of the Gram matrix times the rotations so far, and `vectors` are
  // theirs.
  std::vector<Series> columns(size, Series(size));
  std::vector<Series> vectors(size, Series(size));
  double trace = 0;
  for (std::size_t j = 0; j < size; ++j) {
    vectors[j][j] = 1;
    for (std::size_t i = j; i < size; ++i) {
      columns[j][i] = inner_product_of(frames[i], frames[j]);
      columns[i][j] = std::conj(columns[j][i]);
    }
    trace += columns[j][j].real();
  }
  const auto entry = [&](std::size_t i, std::size_t j) { return inner_product_of(columns[j], vectors[i]); };

  for (bool rotated = true; rotated;) {
    rotated = false;
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = i + 1; j < size; ++j) {
        const Complex across = entry(i, j);
        if (std::abs(across) <= 1e-14 * trace) continue;
        const double angle = std::atan(2 * std::abs(across) / (entry(j, j) - entry(i, i)).real()) / 2;
        const Complex sine = std::sin(angle) * across / std::abs(across);
        for (std::vector<Series>* set : {&columns, &vectors}) {
          for (std::size_t n = 0; n < size; ++n) {
            Complex& a = (*set)[i][n];
            Complex& b = (*set)[j][n];
            std::tie(a, b) =
                std::pair(std::cos(angle) * a - std::conj(sine) * b, sine * a + std::cos(angle) * b);
          }
        }
        rotated = true;
      }
    }
  }

  std::vector<SingularPair> pairs;
  for (std::size_t i = 0; i < size; ++i)
    pairs.push_back({std::sqrt(std::max(entry(i, i).real(), 0.0)), vectors[i]});
  std::ranges::sort(pairs, std::greater(), &SingularPair::value);
  return pairs;
}

/// By the Fourier transform of the series, less the line through its ends, and mirrored into one period.
Frames high_passed(const DopplerRecipe& recipe, const Frames& frames) {
  const int last = recipe.frames - 1;
  Frames passed(frames.size(), Series(frames.front().size()));
  for (int bin = 1 - last; bin < last; ++bin) {
    if (bin == 0) continue;
    Series part(frames.front().size());
    for (int n = 1 - last; n < last; ++n) {
      const Complex factor = (n < 0 ? -1.0 : 1.0) * phasor(-0.5 * bin * n / last);
      const double along = static_cast<double>(std::abs(n)) / last;
      add_multiple(part, factor, frames[std::abs(n)]);
      add_multiple(part, factor * (along - 1), frames.front());
      add_multiple(part, factor * -along, frames.back());
    }
    const double gain = 1 / (1 + std::pow(std::tan(pi * recipe.high_pass) / std::tan(pi * bin / (2 * last)),
                                          2 * recipe.order));
    for (int n = 0; n <= last; ++n)
      add_multiple(passed[n], gain / (2 * last) * phasor(0.5 * bin * n / last), part);
  }
  return passed;
}

}  // namespace

Frames filter_clutter(const DopplerRecipe& recipe, Frames frames, const Frames* like) {
  if (recipe.filter == ClutterFilter::none) return frames;
  if (recipe.filter == ClutterFilter::butterworth) return high_passed(recipe, frames);
  std::vector<Series> clutter;
  if (recipe.filter == ClutterFilter::polynomial) {
    clutter = orthonormal_polynomials(frames.size(), recipe.upper_cutoff ? recipe.frames : recipe.cutoff);
  } else {
    for (const SingularPair& pair : singular_pairs(like != nullptr ? *like : frames))
      clutter.push_back(pair.vector);
  }
  clutter.erase(clutter.begin() + recipe.cutoff,
                recipe.upper_cutoff ? clutter.begin() + *recipe.upper_cutoff : clutter.end());
  for (const Series& component : clutter) {
    Series image(frames.front().size());
    for (std::size_t n = 0; n < frames.size(); ++n) add_multiple(image, std::conj(component[n]), frames[n]);
    for (std::size_t n = 0; n < frames.size(); ++n) add_multiple(frames[n], -component[n], image);
  }
  return frames;
}

std::vector<Complex> correlation(const Frames& a, const Frames& b, std::size_t lag) {
  std::vector<Complex> means(a.front().size());
  for (std::size_t n = 0; n + lag < a.size(); ++n) {
    for (std::size_t voxel = 0; voxel < means.size(); ++voxel)
      means[voxel] += a[n + lag][voxel] * std::conj(b[n][voxel]) / static_cast<double>(a.size());
  }
  return means;
}

std::vector<double> singular_values(const Frames& frames) {
  std::vector<double> values;
  for (const SingularPair& pair : singular_pairs(frames)) values.push_back(pair.value);
  return values;
}

std::vector<double> doppler_power(const Frames& frames) {
  std::vector<double> power(frames.front().size());
  for (std::size_t voxel = 0; voxel < power.size(); ++voxel) {
    for (const Series& frame : frames)
      power[voxel] += std::norm(frame[voxel]) / static_cast<double>(frames.size());
  }
  return power;
}

std::vector<double> doppler_velocity(const DopplerRecipe& recipe, const Frames& frames) {
  std::vector<double> velocity(frames.front().size());
  for (std::size_t voxel = 0; voxel < velocity.size(); ++voxel) {
    Complex lag_one;
    for (std::size_t n = 1; n < frames.size(); ++n)
      lag_one += frames[n][voxel] * std::conj(frames[n - 1][voxel]);
    velocity[voxel] = recipe.velocity_per_radian * std::arg(lag_one);
  }
  return velocity;
}

double sharpness(const std::vector<Complex>& image) {
  double sum = 0;
  for (const Complex& value : image) sum += std::norm(value) * std::norm(value);
  return sum / static_cast<double>(image.size());
}

}  // namespace glbeam::reference
