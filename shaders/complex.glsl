// Complex numbers as vec2, real part first.

const float PI = 3.14159265359;

vec2 complex_product(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// exp(j 2 pi cycles). Whole cycles go first: GLSL promises sin and cos only near zero.
vec2 phasor(float cycles) {
  float angle = 2.0 * PI * (cycles - round(cycles));
  return vec2(cos(angle), sin(angle));
}
