// Stretches the window over the part of the aperture that the probe has, as core/model/receiver.cpp does. From
// `first_edge` on, `receivers` holds the two ends along each of two directions, with the direction as their axis.

// For each direction: the middle of that part, and 1 over half its width.
vec2 fits[2];
// The most that the plain window reaches on the probe, which is under 1 only beside it.
float fitted_height;

float place_in_aperture(int r, vec3 point, vec3 direction) {
  if (aperture == 0.0) return dot(receivers[r].position, direction);
  vec3 offset = point - receivers[r].position;
  vec3 normal = receivers[r].normal;
  return sqrt(aperture) * dot(offset, normalize(across(direction, normal))) / max(dot(offset, normal), 1e-12);
}

void fit_window(vec3 point) {
  float nearest_square = 0.0;
  for (int side = 0; side < 2; ++side) {
    int end = first_edge + 2 * side;
    vec3 direction = receivers[end].axis;
    if (direction == vec3(0.0)) continue;
    vec2 ends = vec2(place_in_aperture(end, point, direction), place_in_aperture(end + 1, point, direction));
    if (aperture > 0.0) ends = clamp(ends, -1.0, 1.0);
    fits[side] = vec2(0.5 * (ends.x + ends.y), 2.0 / max(abs(ends.y - ends.x), 1e-12));
    float nearest = aperture > 0.0 ? clamp(0.0, min(ends.x, ends.y), max(ends.x, ends.y)) : 0.0;
    nearest_square += nearest * nearest;
  }
  fitted_height = window(max(1.0 - nearest_square, 0.0));
}

// `square` is receiver r's squared radius within the cone.
float fitted_square(int r, vec3 point, float square) {
  if (square >= 2.0) return 2.0;
  for (int side = 0; side < 2; ++side) {
    vec3 direction = receivers[first_edge + 2 * side].axis;
    if (direction == vec3(0.0)) continue;
    float own = place_in_aperture(r, point, direction);
    float fitted = (own - fits[side].x) * fits[side].y;
    square += fitted * fitted - (aperture > 0.0 ? own * own : 0.0);
  }
  return max(square, 0.0);
}
