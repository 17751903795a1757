#include "core/model/hadamard.hpp"

#include <bit>

#include "generated/model.hpp"

namespace glbeam {
namespace {

int quadratic_character(int n, int prime) {
  const int residue = (n % prime + prime) % prime;
  for (int root = 1; root < prime; ++root) {
    if (root * root % prime == residue) return 1;
  }
  return -1;
}

// Paley's construction, arranged as scanners fire it: circulant for 12, back-circulant for 20.
int base_sign(int base, int row, int column) {
  if (row == 0 || column == 0) return 1;
  return base == 12 ? quadratic_character(column - row, 11) : quadratic_character(2 - row - column, 19);
}

}  // namespace

int hadamard_base(int order) {
  if (order % 12 == 0) return 12;
  return order % 20 == 0 ? 20 : 1;
}

bool is_hadamard_order(int order) {
  return order >= 1 && order <= max_hadamard_order &&
         std::has_single_bit(static_cast<unsigned>(order / hadamard_base(order)));
}

int hadamard_sign(int order, int event, int line) {
  const int base = hadamard_base(order);
  const bool odd = std::popcount(static_cast<unsigned>((event / base) & (line / base))) % 2 == 1;
  return (odd ? -1 : 1) * base_sign(base, event % base, line % base);
}

}  // namespace glbeam
