// The geometry of core/model/transmit.cpp and receiver.cpp.
#include "across.glsl"

float beam_side_weight(vec3 offset, float ahead, vec3 side, vec4 sides, float margin) {
  vec2 edges = sides.xy + sides.zw * ahead;
  float aside = dot(offset, side);
  float outside = max(max(min(edges.x, edges.y) - aside, aside - max(edges.x, edges.y)), 0.0);
  return outside < margin ? 0.5 + 0.5 * cos(PI * outside / margin) : 0.0;
}

// At `offset` from the transmit's origin.
float beam_weight(int t, vec3 offset) {
  float ahead = dot(offset, transmits[t].direction);
  return beam_side_weight(offset, ahead, transmits[t].beam_across_0.xyz, transmits[t].beam_sides_0, transmits[t].margin) *
         beam_side_weight(offset, ahead, transmits[t].beam_across_1.xyz, transmits[t].beam_sides_1, transmits[t].margin);
}

// `inside` is 1 less the squared radius within the aperture, clamped to 0 at the rim.
// cos(pi/2 radius) is `inside` times this polynomial, within 1e-5: no root and no cosine.
float hann_slope(float inside) { return 0.7856871 + inside * (0.1950382 + inside * 0.0192747); }

float hann(float inside) {
  float cosine = inside * hann_slope(inside);
  return cosine * cosine;
}

float window(float inside) {
#if WINDOW == Window_hann
  return hann(inside);
#elif WINDOW == Window_hamming
  return inside > 0.0 ? 0.08 + 0.92 * hann(inside) : 0.0;
#elif WINDOW == Window_tukey
  return inside > 0.0 ? 0.5 + 0.5 * cos(4.0 * PI * max(sqrt(1.0 - inside) - 0.75, 0.0)) : 0.0;
#else
  return inside > 0.0 ? 1.0 : 0.0;
#endif
}

// What turns a squared lateral distance into a squared radius. `aperture` is (2 f-number)^2, and 0 takes all.
float radius_factor(float depth) { return aperture / (depth * depth + 1e-20); }
bool faces(float depth) { return depth > 0.0 || aperture == 0.0; }

#ifndef FIT_WINDOW
#define FIT_WINDOW 0
#endif
#if FIT_WINDOW
#include "beamform/fitted_window.glsl"
#else
void fit_window(vec3 point) {}
#endif

#ifndef LAYERS
#define LAYERS 0
#endif
#if LAYERS
#include "beamform/refracted_paths.glsl"
#else
#include "beamform/straight_paths.glsl"
#endif

float receive_path(int r, vec3 point, out float weight) { return receive_path(r, receivers[r].position, point, weight); }
