#include "core/stages/doppler/clutter.hpp"

#include <cmath>

namespace glbeam {
namespace {

// Less of a sine than this is under the rounding of a float.
constexpr double least_removed_share = 1e-8;

Clutter projection_on(const ClutterBasis& basis, int lower, std::optional<int> upper) {
  const auto at = [&](int index) { return basis.vectors.begin() + std::ptrdiff_t{index} * basis.frames; };
  std::vector<Complex> vectors(at(0), at(lower));
  if (upper) vectors.insert(vectors.end(), at(*upper), at(basis.frames));
  return {basis.frames, vectors, vectors};
}

// Run forwards and backwards over a series that is mirrored through its two end points without end, the
// filter takes out the line through those, and a share of each sine that is 0 at both.
Clutter butterworth_clutter(const DopplerRecipe& recipe) {
  const int frames = recipe.frames;
  const double span = frames - 1;
  Clutter clutter{frames};
  for (const int end : {0, frames - 1}) {
    for (int frame = 0; frame < frames; ++frame) {
      clutter.vectors.emplace_back(1 - std::abs(frame - end) / span);
      clutter.duals.emplace_back(frame == end ? 1 : 0);
    }
  }
  for (int sine = 1; sine < frames - 1; ++sine) {
    const double ratio = std::tan(pi * sine / (2 * span)) / std::tan(pi * recipe.high_pass);
    const double share = 1 / (1 + std::pow(ratio, 2 * recipe.order));
    if (share < least_removed_share) break;
    std::vector<Complex> dual(frames);
    for (int frame = 0; frame < frames; ++frame) {
      const double value = std::sqrt(2 / span) * std::sin(pi * sine * frame / span);
      clutter.vectors.emplace_back(value);
      dual[frame] += share * value;
      dual.front() -= share * value * (1 - frame / span);
      dual.back() -= share * value * frame / span;
    }
    clutter.duals.insert(clutter.duals.end(), dual.begin(), dual.end());
  }
  return clutter;
}

int cutoff_for(const DopplerRecipe& recipe, const std::vector<double>& singular_values) {
  if (!recipe.auto_cutoff) return recipe.cutoff;
  return std::min(knee_of(singular_values), recipe.upper_cutoff.value_or(recipe.frames) - 1);
}

}  // namespace

std::vector<Complex> Clutter::filters(int first, int count) const {
  std::vector<Complex> result(static_cast<std::size_t>(count) * frames);
  for (int index = 0; index < count; ++index) {
    Complex* filter = &result[static_cast<std::size_t>(index) * frames];
    filter[first + index] = 1;
    for (std::size_t start = 0; start < vectors.size(); start += frames) {
      const Complex factor = std::conj(vectors[start + first + index]);
      for (int frame = 0; frame < frames; ++frame) filter[frame] -= factor * duals[start + frame];
    }
  }
  return result;
}

Clutter fixed_clutter(const DopplerRecipe& recipe) {
  if (recipe.filter == ClutterFilter::butterworth) return butterworth_clutter(recipe);
  return projection_on(polynomial_basis(recipe.frames, recipe.upper_cutoff ? recipe.frames : recipe.cutoff),
                       recipe.cutoff, recipe.upper_cutoff);
}

int lower_cutoff(const DopplerRecipe& recipe, const ClutterBasis& singular) {
  return cutoff_for(recipe, singular.singular_values);
}

ClutterBasis singular_basis_for(const DopplerRecipe& recipe, const std::vector<Complex>& gram,
                                bool may_change) {
  return singular_basis(gram, recipe.frames, [&](const std::vector<double>& values) {
    return may_change || recipe.upper_cutoff ? recipe.frames : cutoff_for(recipe, values);
  });
}

bool suffices(const ClutterBasis& singular, const DopplerRecipe& recipe) {
  return singular.size() >= (recipe.upper_cutoff ? recipe.frames : lower_cutoff(recipe, singular));
}

Clutter singular_clutter(const DopplerRecipe& recipe, const ClutterBasis& singular) {
  return projection_on(singular, lower_cutoff(recipe, singular), recipe.upper_cutoff);
}

}  // namespace glbeam
