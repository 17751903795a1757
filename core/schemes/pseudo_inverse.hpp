#pragma once

#include <vector>

namespace glbeam {

struct PseudoInverse {
  std::vector<std::vector<double>> rows;
  double condition = 0;  ///< The largest singular value over the smallest.
};

PseudoInverse pseudo_inverse(const std::vector<std::vector<double>>& rows);

}  // namespace glbeam
