#pragma once

#include <algorithm>

#include "core/graph/stage.hpp"
#include "core/stages/doppler/recipe.hpp"

namespace glbeam {

/// Of the ensembles of the latest request, each falling.
struct SingularValues {
  void add(const std::vector<double>& of_ensemble, int cutoff) {
    values = of_ensemble;
    series.push_back(of_ensemble);
    cutoffs.push_back(cutoff);
  }

  void report(const DopplerRecipe& recipe, Report& report) const {
    if (recipe.filter != ClutterFilter::svd || cutoffs.empty()) return;
    report.details.emplace_back(*this);
    if (recipe.auto_cutoff) report.notes.push_back(cutoff_note(cutoffs));
  }

  static std::string cutoff_note(const std::vector<int>& cutoffs) {
    const auto [least, most] = std::ranges::minmax(cutoffs);
    return least == most
               ? fmt::format("the automatic cut-off is {}", least)
               : fmt::format("the automatic cut-off varies from {} to {}, which changes the power too", least,
                             most);
  }

  std::vector<double> values;  ///< The last one's.
  std::vector<std::vector<double>> series;
  std::vector<int> cutoffs;
};

}  // namespace glbeam
