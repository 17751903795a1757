// Adds a page's runs to the Gram matrix, in double precision and in a fixed order, so that results repeat.

#include "doppler/page.glsl"

GRAM_BUFFER { dvec2 gram[]; };

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x > at.y || at.y >= FRAMES) return;
  dvec2 sum = dvec2(0.0);
  for (int run = 0; run < runs; ++run) sum += dvec2(partials[(run * FRAMES + at.y) * FRAMES + at.x]);
  double scale = double(page_scale());
  gram[at.y * FRAMES + at.x] += sum / (scale * scale);
}
