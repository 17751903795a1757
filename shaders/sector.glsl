// The geometry of a sector grid, as in core/model/grid.cpp.

// The cosine and sine of up to half a turn either way. A built-in sine may err by 5e-4, a wavelength at 600 of depth.
vec2 exact_phasor(float angle) {
  float x = 0.25 * angle;
  float square = x * x;
  vec2 value = vec2(1.0 - square / 2.0 * (1.0 - square / 12.0 * (1.0 - square / 30.0 * (1.0 - square / 56.0))),
                    x * (1.0 - square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0 * (1.0 - square / 72.0)))));
  for (int i = 0; i < 2; ++i) value = vec2((value.x - value.y) * (value.x + value.y), 2.0 * value.x * value.y);
  return value;
}

// From the apex to the point that has this azimuth, elevation and distance.
vec3 sector_offset(vec3 coordinates) {
  vec2 azimuth = exact_phasor(coordinates.x);
  vec2 elevation = exact_phasor(coordinates.y);
  return coordinates.z * vec3(azimuth.y * elevation.x, elevation.y, azimuth.x * elevation.x);
}
