// Hadamard codes of order 2^k, 12 * 2^k and 20 * 2^k: a Sylvester matrix (outer) times a base block (inner).
#pragma once

namespace glbeam {

bool is_hadamard_order(int order);

/// The order of the base block: 1, 12 or 20.
int hadamard_base(int order);

/// The sign, +1 or -1, with which `line` takes part in `event`. Decoding uses the transpose, over the order.
int hadamard_sign(int order, int event, int line);

}  // namespace glbeam
