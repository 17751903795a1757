// Adds a page's runs to the Gram matrix, with twice a float's digits and in a fixed order, so that results repeat.

#include "doppler/page.glsl"

vec2 partial(int run, ivec2 at) { return partials[(run * FRAMES + at.y) * FRAMES + at.x]; }

#if FLOATS_ONLY
GRAM_BUFFER { SplitSum gram[]; };

// For exponents up to 0; it is 0 once it is too small for a float.
float power_of_four(int exponent) { return intBitsToFloat(max(127 + 2 * exponent, 0) << 23); }

// Knuth's two-sum: what rounding takes from `high` is found exactly, and gathered in `low`.
void add(inout SplitSum sum, vec2 term) {
  precise vec2 high = sum.high + term;
  precise vec2 taken = high - sum.high;
  precise vec2 lost = (sum.high - (high - taken)) + (term - taken);
  sum.high = high;
  sum.low += lost;
}

void fold(ivec2 at) {
  // Pages differ in scale, and the sum takes that of the strongest so far.
  SplitSum sum = gram[at.y * FRAMES + at.x];
  int exponent = max(sum.exponent, page_exponent());
  float shrink = power_of_four(sum.exponent - exponent);
  sum = SplitSum(sum.high * shrink, sum.low * shrink, exponent);
  for (int run = 0; run < runs; ++run) add(sum, partial(run, at) * power_of_four(page_exponent() - exponent));
  gram[at.y * FRAMES + at.x] = sum;
}
#else
GRAM_BUFFER { dvec2 gram[]; };

void fold(ivec2 at) {
  dvec2 sum = dvec2(0.0);
  for (int run = 0; run < runs; ++run) sum += dvec2(partial(run, at));
  double scale = double(page_scale());
  gram[at.y * FRAMES + at.x] += sum / (scale * scale);
}
#endif

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x <= at.y && at.y < FRAMES) fold(at);
}
